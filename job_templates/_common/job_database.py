"""The job's connection, as one transaction on DuckDB or on anything that SQLAlchemy reaches."""

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import job_context as job

BATCH_ROWS = 5_000
LOCK_WAIT_S = 600

_DUCKDB = "duckdb:///"
_DUCKDB_COLUMNS = """
    SELECT column_name, data_type FROM duckdb_columns()
    WHERE database_name = current_database() AND lower(table_name) = lower(?)
    AND lower(coalesce(?, 'main'))
        IN (lower(schema_name), lower(database_name || '.' || schema_name))
    ORDER BY column_index
"""


@dataclass(frozen=True)
class Table:
    schema: str | None
    name: str
    #: The columns that select one partition, with their values.
    partition: dict[str, str]

    @classmethod
    def at(cls, uri: str) -> "Table":
        """From db://wh/public.pay or db://wh/public.pay/ymd=20270104."""
        dotted, *segments = uri.rstrip("/").split("/")[3:] or [""]
        if not dotted or not all("=" in segment for segment in segments):
            sys.exit(f"{uri} is not a table. Write it like db://wh/schema.table/column={{date}}.")
        schema, _, name = dotted.rpartition(".")
        pairs = (segment.partition("=") for segment in segments)
        return cls(schema or None, name, {column: value for column, _, value in pairs})


class Database:
    def __init__(self, connection: Any, dialect: str, paramstyle: str) -> None:
        #: DuckDB's own connection, or SQLAlchemy's.
        self.connection = connection
        self.dialect = dialect
        self._paramstyle = paramstyle

    def quote(self, name: str) -> str:
        mark = "`" if self.dialect in ("mysql", "mariadb") else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def name_of(self, table: Table) -> str:
        parts = table.schema.split(".") if table.schema else []
        return ".".join(map(self.quote, [*parts, table.name]))

    def where(self, start: str, equal: Mapping[str, str]) -> list[str]:
        """The pieces of a statement about the rows whose columns equal these values."""
        pieces = [start]
        for position, column in enumerate(equal):
            pieces[-1] += f" {'AND' if position else 'WHERE'} {self.quote(column)} = "
            pieces.append("")
        return pieces

    def execute(self, pieces: Sequence[str], values: Sequence[Any] = ()) -> int:
        """Run the text with a bound value between its pieces. Returns the rows that it changed."""
        if self.dialect == "duckdb":
            result = self.connection.execute(self._marked(pieces), values)
            is_count = [column[0] for column in result.description or ()] == ["Count"]
            return int((result.fetchone() or [0])[0]) if is_count else 0
        with self.connection.exec_driver_sql(self._marked(pieces), tuple(values)) as result:
            return 0 if result.returns_rows else max(int(result.rowcount), 0)

    def execute_many(self, pieces: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
        self.connection.exec_driver_sql(self._marked(pieces), rows)

    def stream(self, pieces: Sequence[str], values: Sequence[Any]) -> Iterator[Sequence[Any]]:
        """A query's rows, of which only a batch is in memory at a time."""
        options = {"stream_results": True}
        with self.connection.exec_driver_sql(self._marked(pieces), tuple(values), options) as rows:
            for batch in rows.partitions(BATCH_ROWS):
                yield from batch

    def columns(self, table: Table) -> dict[str, Any]:
        """Each column's type. Empty if there is no such table."""
        if self.dialect == "duckdb":
            # Not DESCRIBE, which would end the transaction if the table is missing.
            found = self.connection.execute(_DUCKDB_COLUMNS, [table.name, table.schema])
            return dict(found.fetchall())
        import sqlalchemy

        inspector = sqlalchemy.inspect(self.connection)
        if not inspector.has_table(table.name, table.schema):
            return {}
        return {c["name"]: c["type"] for c in inspector.get_columns(table.name, table.schema)}

    def _marked(self, pieces: Sequence[str]) -> str:
        if self._paramstyle in ("format", "pyformat"):
            return "%s".join(piece.replace("%", "%%") for piece in pieces)
        if self._paramstyle == "qmark":
            return "?".join(pieces)
        return pieces[0] + "".join(f":{n}{piece}" for n, piece in enumerate(pieces[1:], 1))


@contextmanager
def transaction(*, read_only: bool = False) -> Iterator[Database]:
    """Commits if the block ends well. What the database refuses ends the job, in its words."""
    if not (url := os.environ.get("SCHED_CONNECTION_URL")):
        sys.exit("This job has no database. Give it a --connection that has a URL.")
    begin = _on_duckdb if url.startswith(_DUCKDB) else _on_sqlalchemy
    with begin(url, read_only) as database:
        yield database


@contextmanager
def _on_duckdb(url: str, read_only: bool) -> Iterator[Database]:
    import duckdb

    path = unquote(url.removeprefix(_DUCKDB).partition("?")[0])
    try:
        with _open_duckdb(path, read_only) as connection:
            connection.begin()
            yield Database(connection, "duckdb", "qmark")
            connection.commit()
    except duckdb.Error as error:
        job.fail(error)


def _open_duckdb(path: str, read_only: bool) -> Any:
    import duckdb

    # One process at a time may write the file, and DuckDB does not wait for its turn.
    deadline = time.monotonic() + LOCK_WAIT_S
    while True:
        try:
            return duckdb.connect(path, read_only, {"autoinstall_known_extensions": False})
        except duckdb.IOException as error:
            if "Could not set lock" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@contextmanager
def _on_sqlalchemy(url: str, read_only: bool) -> Iterator[Database]:
    import sqlalchemy

    is_sqlite = url.startswith("sqlite")
    engine = sqlalchemy.create_engine(
        url,
        connect_args={"timeout": LOCK_WAIT_S} if is_sqlite else {},
        poolclass=sqlalchemy.NullPool,
    )
    try:
        with engine.begin() as connection:
            if is_sqlite:
                # Left to itself, the driver would commit each CREATE and DROP at once.
                connection.exec_driver_sql("BEGIN" if read_only else "BEGIN IMMEDIATE")
            yield Database(connection, engine.dialect.name, engine.dialect.paramstyle)
    except sqlalchemy.exc.DBAPIError as error:
        job.fail(error.orig)
