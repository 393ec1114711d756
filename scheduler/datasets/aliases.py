"""One table has one name: mapping its other spellings onto it."""

from collections.abc import Iterable, Mapping

from scheduler.core.definitions import Connection
from scheduler.core.names import Name, parse


def table_links(names: Iterable[Name], connections: Mapping[str, Connection]) -> dict[str, Name]:
    """Where each name leads that uses an alias, or leaves the default schema out."""
    aliases = {
        parse(alias, "/").base: (f"db://{called}",)
        for called, connection in connections.items()
        for alias in connection.aliases
    }
    links = {}
    for name in names if connections else ():
        base = name.base
        for alias, origin in aliases.items():
            if not name.is_local and base[: len(alias)] == alias:
                base = (*origin, *base[len(alias) :])
        connection = connections.get(base[0].removeprefix("db://")) if base[0] else None
        if connection and connection.default_schema and len(base) > 1 and "." not in base[1]:
            base = (base[0], f"{connection.default_schema}.{base[1]}", *base[2:])
        if base != name.base:
            links[name.text] = name.rebased(base)
    return links
