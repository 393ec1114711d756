"""Which SQLite and DuckDB files a job opens. A writer locks everyone else out of those."""

import os
from collections.abc import Mapping

from scheduler.core.definitions import Connection, Job
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import family_of
from scheduler.datasets.connections import expanded, file_of
from scheduler.datasets.readings import SensorError
from scheduler.datasets.tables import connection_name


class DatabaseFiles:
    def __init__(self, connections: Mapping[str, Connection], graph: Graph, root: str) -> None:
        self._graph = graph
        self._root = root
        self._by_connection = {
            name: file
            for name, connection in connections.items()
            if (file := database_file(connection, root))
        }
        self._paths = set(self._by_connection.values())

    def opened_by(self, job: Job) -> frozenset[str]:
        """Those of its connection and of its tables, and those that it declares as files."""
        if not self._paths or job.streaming:
            return frozenset()
        texts = map(family_of, (*job.reads, *job.outputs))
        names = [self._graph.links.get(text) or parse(text, self._root) for text in texts]
        called = {job.connection, *map(connection_name, names)}
        files = {file for name, file in self._by_connection.items() if name in called}
        # An atomic job writes another file, and renames it into place.
        staged = job.outputs if job.atomic else ()
        declared = {name.base_path for name in names if name.text not in staged}
        return frozenset(files | (declared & self._paths))


def database_file(connection: Connection, root: str) -> str | None:
    """Its real path, so that two connections to one file give the same."""
    url = connection.url or ""
    try:
        path = file_of(expanded(url, os.environ, root))
    except SensorError:
        return file_of(url)  # as written, since a variable in it is not set here
    return path and os.path.realpath(path)
