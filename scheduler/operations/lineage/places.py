"""From the servers and paths that plans and workbooks name to datasets."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from urllib.parse import urlsplit

from scheduler.core import names
from scheduler.core.definitions import Connection
from scheduler.core.dialects import dialect_of_url
from scheduler.datasets import connections as urls
from scheduler.lineage.inputs import readable
from scheduler.lineage.openlineage.naming import location_name
from scheduler.lineage.sql.results import Relation
from scheduler.lineage.usage import Place, Server
from scheduler.operations.sql.relations import Relations
from scheduler.operations.workspace import Workspace
from scheduler.store.findings import sighted

#: On these, names are commonly written with their database.
_FULLY_NAMED = ("snowflake", "bigquery", "databricks", "trino", "presto")
_WITHOUT_AUTHORITY = re.compile(r"^(?!file:)([a-z][\w+.-]+):/(?!/)")


class Places:
    """`chosen` has the connections of some servers, and under None that of all that match none."""

    def __init__(self, workspace: Workspace, chosen: Mapping[Server | None, str | None]) -> None:
        #: The servers that no connection stands for.
        self.unknown: set[Server] = set()
        self._workspace = workspace
        self._connections = workspace.definitions().connections
        self._chosen = {server: name for server, name in chosen.items() if name}
        self._relations = {name: Relations(workspace, name) for name in self._chosen.values()}

    def dataset(self, place: Place, folder: str) -> str:
        """A relative path lies in `folder`."""
        name, server = readable(place.name), place.server
        if not server:
            return self._location(name, folder)
        matching = None if server in self._chosen else self._matching(server)
        connection = matching or self._chosen.get(server) or self._chosen.get(None)
        in_full = f"{server.database}.{name}" if server.database and name.count(".") == 1 else name
        if not connection:
            self.unknown.add(server)
            path = (
                in_full.removeprefix(f"{server.host}.") if server.scheme == "bigquery" else in_full
            )
            return names.canonical(f"{server.uri}/{names.escape(path)}", "/", "/")
        database = urls.database_of(self._connections[connection].url or "").lower()
        if matching and database not in ("", server.database):
            return self._table(connection, [in_full])
        is_fully_named = server.scheme in _FULLY_NAMED
        return self._table(connection, [in_full, name] if is_fully_named else [name, in_full])

    def _table(self, connection: str, spellings: list[str]) -> str:
        """The first spelling that the workspace knows, or else the first."""
        if connection not in self._relations:
            self._relations[connection] = Relations(self._workspace, connection)
        known = (each for each in spellings if f"db://{connection}/{each}".lower() in self._known)
        return self._relations[connection].dataset(Relation(next(known, spellings[0])))

    @cached_property
    def _known(self) -> set[str]:
        with self._workspace.store.read() as connection:
            found = [each.node.name for each in sighted(connection)]
        return {name.lower() for name in (*self._workspace.graph().names, *found)}

    def _location(self, path: str, folder: str) -> str:
        if not path.startswith("/") and ":/" not in path:
            path = f"{folder}/{path}"
        name = location_name(_WITHOUT_AUTHORITY.sub(r"\1://", path), str(self._workspace.root))
        return name.replace("{*}", "*")

    def _matching(self, server: Server) -> str | None:
        """An alias goes before a URL, and the server's own database before another."""
        ranked = [
            (rank, name)
            for name, connection in self._connections.items()
            if (rank := _rank(connection, server)) is not None
        ]
        return min(ranked)[1] if ranked else None


def _rank(connection: Connection, server: Server) -> tuple[bool, bool] | None:
    addresses = [*((alias, False) for alias in connection.aliases), (connection.url or "", True)]
    ranks = []
    for address, is_url in addresses:
        with suppress(ValueError):  # a port may be a ${VARIABLE}
            parts = urlsplit(address)
            kinds = {dialect_of_url(each) or each for each in (parts.scheme, server.scheme)}
            host = (parts.hostname or "").removesuffix(".snowflakecomputing.com")
            ports = {str(parts.port or ""), server.port} - {""}
            database = parts.path.strip("/").partition("/")[0].lower()
            is_other = bool(database and server.database) and database != server.database
            if (
                (len(kinds), host) == (1, server.host)
                and len(ports) < 2
                and (is_url or not is_other)
            ):
                ranks.append((is_other, is_url))
    return min(ranks, default=None)
