"""A job's session on a database: DuckDB through its own driver, any other through SQLAlchemy."""

import re
import signal
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Protocol

from scheduler.core.errors import RefusedError
from scheduler.core.sql_parameters import Bound
from scheduler.datasets import connections as urls
from scheduler.datasets.databases.servers import engine_for
from scheduler.datasets.tables import quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from sqlalchemy import Connection

#: For a database file that another program has open.
LOCK_WAIT_S = 600
_LOCK_RETRY_S = 0.1
_ROWS_PER_FETCH = 10_000

_WRITES = re.compile(r"(INSERT|UPDATE|DELETE|MERGE|REPLACE|CREATE|COPY|LOAD)\b")
_QUERIES = re.compile(r"(SELECT|WITH|VALUES|FROM|INSERT|UPDATE|DELETE|MERGE|REPLACE)\b")
_CREATES_TABLE = re.compile(r"CREATE (OR REPLACE )?((TEMP|TEMPORARY|UNLOGGED) )?TABLE\b")
_FROM_QUERY = re.compile(r" AS (SELECT|WITH|VALUES|FROM)\b")
#: A query that spells its parameter as a constant, where some statements take no parameters.
_QUOTING = {
    "sqlite": "SELECT quote(?)",
    "postgresql": "SELECT quote_literal(%s::text)",
    "duckdb": "SELECT '''' || replace(?, '''', '''''') || ''''",
}


class Session(Protocol):
    def committing(self, *, together: bool) -> AbstractContextManager[None]:
        """The statements inside take effect `together` at its end, or else each at once."""

    def execute(self, statement: Bound, opening: str) -> int | None:
        """Returns how many rows it changed, if the database says."""


class DatabaseError(Exception):
    """In the database's own words."""


def session_on(url: str) -> AbstractContextManager[Session]:
    backend = urls.backend_of(url)
    if "+" not in url.partition("://")[0] and (extra := urls.missing_extra(backend)):
        raise RefusedError(f"its driver is missing. Run: pip install 'sched-workflows[{extra}]'")
    return _on_duckdb(url) if backend == "duckdb" else _on_sqlalchemy(url)


def _needs_constants(statement: Bound, opening: str) -> bool:
    """A view or a default has to keep the value itself, so no parameter can stand there."""
    is_table_from_query = _CREATES_TABLE.match(opening) and _FROM_QUERY.search(opening)
    return bool(statement.values) and not (_QUERIES.match(opening) or is_table_from_query)


def _with_constants(statement: Bound, constants: list[str]) -> Bound:
    rest = zip(constants, statement.pieces[1:], strict=True)
    return Bound([" ".join([statement.pieces[0], *(part for pair in rest for part in pair)])], [])


@contextmanager
def _on_duckdb(url: str) -> Iterator[Session]:
    import duckdb

    try:
        with _open_duckdb(urls.file_of(url) or url.partition(":///")[2]) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield _DuckDB(connection)
    except duckdb.Error as error:
        raise DatabaseError(str(error)) from None


def _open_duckdb(path: str) -> "DuckDBPyConnection":
    import duckdb

    deadline, has_waited = time.monotonic() + LOCK_WAIT_S, False
    while True:
        try:
            return duckdb.connect(path, config={"autoinstall_known_extensions": False})
        except duckdb.IOException as error:
            if "Could not set lock" not in str(error) or time.monotonic() > deadline:
                raise
        if not has_waited:
            print(f"Waiting for another program to close {path}.")
        has_waited = True
        time.sleep(_LOCK_RETRY_S)


class _DuckDB:
    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection

    @contextmanager
    def committing(self, *, together: bool) -> Iterator[None]:
        if together:
            self._connection.begin()
        yield  # closing the connection takes back what a failure leaves
        if together:
            self._connection.commit()

    def execute(self, statement: Bound, opening: str) -> int | None:
        execute = self._connection.execute
        if _needs_constants(statement, opening):
            spelled = [execute(_QUOTING["duckdb"], [v]).fetchall()[0][0] for v in statement.values]
            statement = _with_constants(statement, spelled)
        result = execute("?".join(statement.pieces), statement.values)
        is_count = [column[0] for column in result.description or ()] == ["Count"]
        if is_count and (_WRITES.match(opening) or opening.startswith("WITH")):
            return next((int(count) for (count,) in result.fetchall()), None)
        rows = sum(map(len, iter(lambda: result.fetchmany(_ROWS_PER_FETCH), [])))
        return rows if _WRITES.match(opening) else None


@contextmanager
def _on_sqlalchemy(url: str) -> Iterator[Session]:
    from sqlalchemy.exc import DBAPIError, SQLAlchemyError

    backend = urls.backend_of(url)
    if backend == "postgresql":
        # On an interrupt the driver cancels the statement, which would otherwise run on.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with engine_for(url, _patience).connect() as connection:
            yield (_SQLite if backend == "sqlite" else _Server)(connection)
    except SQLAlchemyError as error:
        raise DatabaseError(str(error.orig if isinstance(error, DBAPIError) else error)) from None


def _patience(driver: str) -> dict[str, int]:
    return {"timeout": LOCK_WAIT_S} if driver == "pysqlite" else {}


class _Server:
    def __init__(self, connection: "Connection") -> None:
        self._connection = connection

    @contextmanager
    def committing(self, *, together: bool) -> Iterator[None]:
        # Only when it is needed, since not every driver has levels.
        if not together:
            self._connection.execution_options(isolation_level="AUTOCOMMIT")
        with self._connection.begin():
            yield
        if not together and (level := self._connection.default_isolation_level):
            self._connection.execution_options(isolation_level=level)

    def execute(self, statement: Bound, opening: str) -> int | None:
        execute = self._connection.exec_driver_sql
        quoting = _QUOTING.get(self._connection.dialect.name)
        if quoting and _needs_constants(statement, opening):
            spelled = [execute(quoting, (value,)).scalar_one() for value in statement.values]
            statement = _with_constants(statement, spelled)
        text, values = self._marked(statement.pieces), tuple(statement.values)
        # Without parameters, the driver leaves % alone.
        with execute(text, values, {"no_parameters": not values}) as result:
            if not result.returns_rows:
                may_write = _WRITES.match(opening) or _QUERIES.match(opening)
                return result.rowcount if may_write and result.rowcount >= 0 else None
            rows = sum(map(len, result.partitions(_ROWS_PER_FETCH)))
        return rows if _WRITES.match(opening) else None

    def _marked(self, pieces: list[str]) -> str:
        style = self._connection.dialect.paramstyle
        if style in ("format", "pyformat") and len(pieces) > 1:
            return "%s".join(piece.replace("%", "%%") for piece in pieces)
        if style == "qmark":
            return "?".join(pieces)
        return pieces[0] + "".join(f":{n}{piece}" for n, piece in enumerate(pieces[1:], 1))


class _SQLite(_Server):
    @contextmanager
    def committing(self, *, together: bool) -> Iterator[None]:
        with super().committing(together=together):
            # Left to itself, the driver would commit each CREATE and DROP at once.
            if together:
                self._connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield

    def execute(self, statement: Bound, opening: str) -> int | None:
        """The driver counts no rows for CREATE TABLE AS, nor after a WITH."""
        if _CREATES_TABLE.match(opening):
            before = self._tables()
            super().execute(statement, opening)
            counts = [self._number(f"count(*) FROM {quoted(t)}") for t in self._tables() - before]
            return sum(counts) if any(counts) else None
        if opening.startswith("WITH"):
            changes = self._number("total_changes()")
            super().execute(statement, opening)
            return self._number("total_changes()") - changes or None
        return super().execute(statement, opening)

    def _tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
        return set(self._connection.exec_driver_sql(query).scalars())

    def _number(self, selected: str) -> int:
        return int(self._connection.exec_driver_sql(f"SELECT {selected}").scalar_one())
