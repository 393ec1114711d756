"""Read-only visits to the database that a table lies in."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Executable, NullPool, create_engine

from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.shapes import Consumer, T
from scheduler.catalog.data.source import DataError, MissingDataError, Source
from scheduler.core.units import format_duration
from scheduler.datasets import limits
from scheduler.datasets.connections import backend_of, expanded, file_of
from scheduler.datasets.databases.file_queries import undisturbed
from scheduler.datasets.databases.servers import visit
from scheduler.datasets.databases.sqlite_files import connect_sqlite

if TYPE_CHECKING:
    from scheduler.catalog.data.duck import Scratch

#: For one statement on a server.
TIMEOUT_S = 3600.0
_RETRY_S = 0.05


class Database:
    """Gives `work` a SQLAlchemy connection, or for a DuckDB file one of its own driver."""

    def __init__(self, source: Source, dialect: str, do: Callable[[Any], Any]) -> None:
        self.dialect = dialect
        self._source = source
        self._do = do

    def work(self, query: Callable[[Any], T]) -> T:
        try:
            result: T = self._do(query)
        except Exception as error:  # each driver has errors of its own
            raise failure(self._source, error) from None
        return result

    def run(self, statement: Executable, consume: Consumer[T]) -> T:
        if self.dialect == "duckdb":
            from scheduler.catalog.data import duck

            return self.work(lambda database: duck.run(database, statement, consume))
        return self.work(partial(_run, statement, consume))


@contextmanager
def database_of(source: Source) -> Iterator[Database]:
    assert source.connection
    url = source.connection.url or ""
    backend = backend_of(url, os.environ)
    if backend == "sqlite":
        path = _file_of(source, url)
        yield Database(source, backend, partial(_between_writes, backend, path, _sqlite))
    elif backend == "duckdb":
        from scheduler.catalog.data.duck import open_scratch

        path = _file_of(source, url)
        with open_scratch() as scratch:
            opener = partial(_duckdb, scratch)
            yield Database(source, backend, partial(_between_writes, backend, path, opener))
    else:
        with visit(url, source.root, TIMEOUT_S) as connection:
            dialect = "mysql" if backend == "mariadb" else connection.dialect.name
            yield Database(source, dialect, partial(_on_server, connection))


def _run(statement: Executable, consume: Consumer[T], connection: Connection) -> T:
    with connection.execute(statement, execution_options={"stream_results": True}) as result:
        return consume(list(result.keys()), result)


def _on_server(connection: Connection, query: Callable[[Connection], T]) -> T:
    if connection.dialect.name != "postgresql":
        return query(connection)
    with connection.begin_nested():  # or one failed query would fail all that follow
        return query(connection)


def _file_of(source: Source, url: str) -> str:
    path = file_of(expanded(url, os.environ, source.root))
    if path is None:
        raise DataError(f"cannot read {source.name}: its connection's URL names no file.")
    if not os.path.exists(path):
        raise MissingDataError(f"cannot read {source.name}: {path} does not exist.")
    return os.path.realpath(path)


def _between_writes(
    backend: str,
    path: str,
    opened: Callable[[str, bool], AbstractContextManager[Any]],
    query: Callable[[Any], T],
) -> T:
    """A lock would make a job's writer fail. So take none, and read again if anyone wrote."""

    def read(in_wal_mode: bool) -> list[T]:
        with opened(path, in_wal_mode) as connection:
            return [query(connection)]

    deadline, misses = time.monotonic() + limits.TIMEOUT_S, 0
    while not (result := undisturbed(backend, path, read, is_first=True, misses=misses)):
        if misses and time.monotonic() > deadline:
            raise DataError(
                f"{path} has been written to for over {format_duration(limits.TIMEOUT_S)}. "
                "Try again once that is over."
            )
        misses += 1
        time.sleep(_RETRY_S)
    return result[0]


def _sqlite(path: str, in_wal_mode: bool) -> Connection:
    creator = partial(connect_sqlite, path, in_wal_mode=in_wal_mode, patience_s=limits.TIMEOUT_S)
    return create_engine("sqlite://", creator=creator, poolclass=NullPool).connect()


@contextmanager
def _duckdb(scratch: "Scratch", path: str, _in_wal_mode: bool) -> Iterator[Any]:
    from scheduler.datasets.databases.duckdb_files import attach

    catalog = attach(scratch.database, path)
    try:
        yield scratch.database
    finally:
        scratch.database.execute(f"USE memory; DETACH {catalog}")
