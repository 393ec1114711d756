"""One table has one name: mapping its other spellings onto it."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from scheduler.core.definitions import Connection
from scheduler.core.dialects import default_schema_of, dialect_of_url
from scheduler.core.names import Name, is_uri, parse
from scheduler.datasets import connections as urls
from scheduler.datasets.addresses import WITHOUT_SCHEMAS, addresses_of

#: The start of a name, up to its partitions, if that is one plain table.
_TABLE = re.compile(r"db://[^/]+/[^/*{}]+(?=/|$)")
_DATABASE = re.compile(r"(?<=/)[^/.]+\.(?=[^/.]+\.[^/.]+$)")
_POSTGRES = ("postgresql", "postgres")


def proper_name(text: str, connections: Mapping[str, Connection]) -> str:
    """The name under its connection instead of an alias, and with the default schema."""
    if not is_uri(text):
        return text
    aliases = [(a.rstrip("/"), name) for name, each in connections.items() for a in each.aliases]
    for alias, called in sorted(aliases, key=lambda pair: -len(pair[0])):
        if f"{text}/".startswith(f"{alias}/"):
            text = f"db://{called}{text.removeprefix(alias)}"
            break
    else:
        text = text if text.startswith("db://") else _by_address(text, connections)
    origin, *path = parse(text, "/").base
    connection = connections.get(origin.removeprefix("db://"))
    if connection and connection.default_schema and path and "." not in path[0]:
        return f"{origin}/{connection.default_schema}.{text.removeprefix(f'{origin}/')}"
    return text


def origins_of(connections: Mapping[str, Connection]) -> set[str]:
    """Every name that `proper_name` puts under a connection begins with one of these."""
    settings = connections.values()
    aliased = {parse(alias, "/").base[0] for each in settings for alias in each.aliases}
    return aliased.union(*(address.origins for each in settings for address in addresses_of(each)))


def _by_address(text: str, connections: Mapping[str, Connection]) -> str:
    """A connection that names the table's database comes before one that names only its host."""
    known = (
        (address, name) for name, each in connections.items() for address in addresses_of(each)
    )
    for address, name in sorted(known, key=lambda pair: (not pair[0].database, pair[1])):
        if table := address.table_in(text):
            return f"db://{name}/{table}"
    return text


def table_links(names: Iterable[Name], connections: Mapping[str, Connection]) -> dict[str, Name]:
    """Where each name leads that was declared before its alias or default schema was, or that
    spells out more or less of where its table lies than an earlier name does.
    """
    links, first_spellings = {}, dict[str, str]()
    for name in names if connections else ():
        text = proper_name(name.text, connections)
        if table := _TABLE.match(text):
            first = first_spellings.setdefault(in_full(table[0], connections), table[0])
            text = first + text[table.end() :]
        if text != name.text:
            links[name.text] = name.rebased(parse(text, "/").base)
    return links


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

    def of_found(self, text: str) -> str:
        """Like `of`, for a name that no user chose. Its letter case does not matter, and a table
        that is not known yet is from now on.
        """
        if text in self._known or not is_uri(text):
            return text
        proper = proper_name(text, self._connections)
        if not (table := _TABLE.match(proper)):
            return self._by_proper_name.get(proper, proper)
        key = self._key(table[0])
        if key not in self._tables:
            key = self._twin_of(key, is_by_address=proper != text)
        spelling = self._tables.setdefault(key, table[0]) + proper[table.end() :]
        return self._by_proper_name.get(spelling, spelling)

    def _twin_of(self, key: str, *, is_by_address: bool) -> str:
        """A connection without a URL does not know its database. OpenLineage names it all the
        same, and PostgreSQL can name no other. So there, the table may be known with it or without.
        """
        if is_by_address or self._has_one_database(key):
            if (short := _without_database(key)) in self._tables:
                return short
            self._with_database.setdefault(short, key)
        return self._with_database.get(key, key)

    def _has_one_database(self, key: str) -> bool:
        return key.startswith(self._postgres_origins)

    @cached_property
    def _postgres_origins(self) -> tuple[str, ...]:
        named = self._connections.items()
        return tuple(f"db://{n}/".casefold() for n, each in named if _backend(each) in _POSTGRES)

    @cached_property
    def _with_database(self) -> dict[str, str]:
        return {_without_database(key): key for key in self._tables if self._has_one_database(key)}

    @cached_property
    def _tables(self) -> dict[str, str]:
        proper = (proper_name(text, self._connections) for text in sorted(self._known))
        tables = [table[0] for table in map(_TABLE.match, proper) if table]
        return {self._key(table): table for table in reversed(tables)}

    def _key(self, table: str) -> str:
        return in_full(table, self._connections).casefold()


def in_full(table: str, connections: Mapping[str, Connection]) -> str:
    """With the database and the schema that its connection implies."""
    origin, _, name = table.rpartition("/")
    connection = connections.get(origin.removeprefix("db://"))
    implied = _qualifiers(connection) if connection else ()
    return f"{origin}/{'.'.join([*implied[: max(0, len(implied) - name.count('.'))], name])}"


def _without_database(key: str) -> str:
    return _DATABASE.sub(".", key, count=1)


def _backend(connection: Connection) -> str:
    return connection.dialect or urls.backend_of(connection.url or "")


@cache
def _qualifiers(connection: Connection) -> tuple[str, ...]:
    backend = _backend(connection)
    database, schema = urls.database_of(connection.url or ""), connection.default_schema
    if schema and "." in schema:
        return tuple(schema.split("."))
    if backend in WITHOUT_SCHEMAS:
        return (schema or database or "default",)
    return database, schema or default_schema_of(dialect_of_url(backend) or "")
