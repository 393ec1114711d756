"""One table has one name: mapping its other spellings onto it."""

from collections.abc import Iterable, Mapping

from scheduler.core.definitions import Connection
from scheduler.core.names import Name, is_uri, parse


def proper_name(text: str, connections: Mapping[str, Connection]) -> str:
    """The name under its connection instead of an alias, and with the default schema."""
    if not is_uri(text):
        return text
    aliases = [(a.rstrip("/"), name) for name, each in connections.items() for a in each.aliases]
    for alias, called in sorted(aliases, key=lambda pair: -len(pair[0])):
        if f"{text}/".startswith(f"{alias}/"):
            text = f"db://{called}{text.removeprefix(alias)}"
            break
    origin, *path = parse(text, "/").base
    connection = connections.get(origin.removeprefix("db://"))
    if connection and connection.default_schema and path and "." not in path[0]:
        return f"{origin}/{connection.default_schema}.{text.removeprefix(f'{origin}/')}"
    return text


def table_links(names: Iterable[Name], connections: Mapping[str, Connection]) -> dict[str, Name]:
    """Where each name leads that was declared before its alias or default schema was."""
    proper = ((name, proper_name(name.text, connections)) for name in names if connections)
    return {
        name.text: name.rebased(parse(text, "/").base) for name, text in proper if text != name.text
    }


class Spellings:
    """Takes any spelling of a table to the one that the workspace knows it by."""

    def __init__(self, known: Iterable[str], connections: Mapping[str, Connection]) -> None:
        self._connections = connections
        self._known = set(known)
        # One that was declared before its connection keeps its name, and so its history.
        uris = sorted(filter(is_uri, self._known)) if connections else []
        self._by_proper_name = {proper_name(text, connections): text for text in uris}

    def __contains__(self, text: object) -> bool:
        return text in self._known

    def of(self, text: str) -> str:
        if text in self._known or not self._connections or not is_uri(text):
            return text
        from scheduler.datasets.sensors import is_remote_files  # slow to import

        # A command needs the real address of files, also where they hold a table.
        if is_remote_files(parse(text, "/")):
            return text
        proper = proper_name(text, self._connections)
        return self._by_proper_name.get(proper, proper)
