"""A job's session on a database: SQLite and DuckDB directly, any other through SQLAlchemy."""

import os
import re
import signal
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import TYPE_CHECKING, Protocol
from urllib.parse import parse_qs, quote

from scheduler.core.errors import RefusedError
from scheduler.datasets import connections as urls
from scheduler.datasets.tables import quoted
from scheduler.lineage.sql.parameters import Bound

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
#: Each spells its parameter as a constant.
_QUOTE_SQLITE = "SELECT quote(?)"
_QUOTE_POSTGRES = "SELECT quote_literal(%s::text)"
_QUOTE_DUCKDB = "SELECT '''' || replace(?, '''', '''''') || ''''"


class Session(Protocol):
    def committing(self, *, together: bool) -> AbstractContextManager[None]:
        """The statements inside take effect `together` at its end, or else each at once."""

    def execute(self, statement: Bound, opening: str) -> int | None:
        """Returns how many rows it changed, if the database says."""


class DatabaseError(Exception):
    """In the database's own words."""


def session_on(url: str) -> AbstractContextManager[Session]:
    if extra := urls.missing_extra(url):
        raise RefusedError(f"its driver is missing. Run: pip install 'sched-workflows[{extra}]'")
    backend = urls.backend_of(url)
    if backend == "sqlite" and url.partition("://")[2][:1] in ("", "/"):
        return _on_sqlite(url)
    return _on_duckdb(url) if backend == "duckdb" else _on_sqlalchemy(url)


def _as_sent(statement: Bound, opening: str, constant: Callable[[str], str]) -> Bound:
    """A view or a default has to keep the value itself, so no parameter can stand there."""
    is_table_from_query = _CREATES_TABLE.match(opening) and _FROM_QUERY.search(opening)
    if _QUERIES.match(opening) or is_table_from_query:
        return statement
    rest = zip(map(constant, statement.values), statement.pieces[1:], strict=True)
    return Bound([" ".join([statement.pieces[0], *(part for pair in rest for part in pair)])], [])


def _count(fetch: Callable[[int], Sequence[object]]) -> int:
    return sum(iter(lambda: len(fetch(_ROWS_PER_FETCH)), 0))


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
        statement = _as_sent(
            statement, opening, lambda v: execute(_QUOTE_DUCKDB, [v]).fetchall()[0][0]
        )
        result = execute("?".join(statement.pieces), statement.values)
        is_count = [column[0] for column in result.description or ()] == ["Count"]
        if is_count and (_WRITES.match(opening) or opening.startswith("WITH")):
            return next((int(count) for (count,) in result.fetchall()), None)
        rows = _count(result.fetchmany)
        return rows if _WRITES.match(opening) else None


@contextmanager
def _on_sqlite(url: str) -> Iterator[Session]:
    options = url.partition("?")[2]
    uri = f"file:{quote(os.fsencode(urls.file_of(url) or ':memory:'))}?{options}"
    try:
        wait_s = float(parse_qs(options).get("timeout", [LOCK_WAIT_S])[0])
        # With a level, the driver would begin and commit transactions by itself.
        connection = sqlite3.connect(uri, timeout=wait_s, isolation_level=None, uri=True)
        with closing(connection):
            connection.create_function("regexp", 2, _regexp, deterministic=True)
            yield _SQLite(connection)
    except (sqlite3.Error, ValueError) as error:
        raise DatabaseError(str(error)) from None


def _regexp(pattern: str | None, text: str | None) -> bool | None:
    """SQLite has the operator, and leaves its meaning to the client."""
    return None if pattern is None or text is None else bool(re.search(pattern, text))


class _SQLite:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @contextmanager
    def committing(self, *, together: bool) -> Iterator[None]:
        if together:
            self._connection.execute("BEGIN IMMEDIATE")
        yield  # closing the connection takes back what a failure leaves
        if together:
            self._connection.commit()

    def execute(self, statement: Bound, opening: str) -> int | None:
        """The driver counts no rows for CREATE TABLE AS, nor after a WITH."""
        execute = self._connection.execute
        statement = _as_sent(
            statement, opening, lambda v: execute(_QUOTE_SQLITE, [v]).fetchall()[0][0]
        )
        tables = self._tables() if _CREATES_TABLE.match(opening) else None
        changes = self._connection.total_changes
        result = execute("?".join(statement.pieces), statement.values)
        _count(result.fetchmany)  # it runs only as far as it is read
        if tables is not None:
            return sum(map(self._rows_in, self._tables() - tables)) or None
        if opening.startswith("WITH"):
            return self._connection.total_changes - changes or None
        return result.rowcount if result.rowcount >= 0 else None

    def _tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
        return {name for (name,) in self._connection.execute(query)}

    def _rows_in(self, table: str) -> int:
        query = f"SELECT count(*) FROM {quoted(table)}"
        return int(self._connection.execute(query).fetchall()[0][0])


@contextmanager
def _on_sqlalchemy(url: str) -> Iterator[Session]:
    from sqlalchemy.exc import DBAPIError, SQLAlchemyError

    from scheduler.datasets.databases.servers import engine_for

    if urls.backend_of(url) == "postgresql":
        # On an interrupt the driver cancels the statement, which would otherwise run on.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with engine_for(url, lambda _driver: {}).connect() as connection:
            yield _Server(connection)
    except SQLAlchemyError as error:
        raise DatabaseError(str(error.orig if isinstance(error, DBAPIError) else error)) from None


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
        if self._connection.dialect.name == "postgresql":
            statement = _as_sent(
                statement, opening, lambda v: execute(_QUOTE_POSTGRES, (v,)).scalar_one()
            )
        text, values = self._marked(statement.pieces), tuple(statement.values)
        # Without parameters, the driver leaves % alone.
        with execute(text, values, {"no_parameters": not values}) as result:
            if not result.returns_rows:
                may_write = _WRITES.match(opening) or _QUERIES.match(opening)
                return result.rowcount if may_write and result.rowcount >= 0 else None
            rows = _count(result.fetchmany)
        return rows if _WRITES.match(opening) else None

    def _marked(self, pieces: list[str]) -> str:
        style = self._connection.dialect.paramstyle
        if style in ("format", "pyformat") and len(pieces) > 1:
            return "%s".join(piece.replace("%", "%%") for piece in pieces)
        if style == "qmark":
            return "?".join(pieces)
        return pieces[0] + "".join(f":{n}{piece}" for n, piece in enumerate(pieces[1:], 1))
