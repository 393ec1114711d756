"""Checksums and queries in a DuckDB file."""

import io
import os
from collections.abc import Iterator, Sequence
from threading import get_ident
from typing import Any

import duckdb
from fsspec.implementations.local import LocalFileSystem

from scheduler.datasets.digests import reading_of
from scheduler.datasets.readings import Reading
from scheduler.datasets.tables import Query, Table, quoted

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "memory_limit": "512MB",
    "temp_directory": "",
    "threads": 2,
}
_ROWS_PER_FETCH = 1000

# As text, since some types need further packages to become Python values.
_AS_TEXT = "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM query(?)"

_EXISTS = """
SELECT 1 FROM information_schema.tables
WHERE table_catalog = current_database()
  AND lower(table_schema) = lower(?) AND lower(table_name) = lower(?)
"""


class _SharedFile(io.RawIOBase):
    """A file with a position for each thread, since DuckDB's threads share one handle."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._positions: dict[int, int] = {}

    def tell(self) -> int:
        return self._positions.get(get_ident(), 0)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = (0, self.tell(), os.fstat(self._descriptor).st_size)
        self._positions[get_ident()] = origins[whence] + offset
        return self.tell()

    def read(self, size: int = -1) -> bytes:
        size = size if size >= 0 else os.fstat(self._descriptor).st_size
        data = os.pread(self._descriptor, size, self.tell())
        self.seek(len(data), os.SEEK_CUR)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if not self.closed:
            os.close(self._descriptor)
        super().close()


class _Unlocked(LocalFileSystem):  # type: ignore[misc]
    """Local files under another scheme: DuckDB locks only those that it opens by itself."""

    protocol = "unlocked"

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path.removeprefix("unlocked://")

    def _open(self, path: str, *_: object, **__: object) -> _SharedFile:
        return _SharedFile(os.open(path, os.O_RDONLY))


def read_duckdb(path: str, subject: Table | Query) -> Reading:
    with duckdb.connect(config=_SETTINGS) as database:
        attach(database, path)
        database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        if isinstance(subject, Query):
            return reading_of(_rows(database, _AS_TEXT, [subject.sql]), subject.key_columns)
        return _checksums(database, subject)


def attach(database: duckdb.DuckDBPyConnection, path: str) -> str:
    """Use the file without locking it. Returns its quoted name there."""
    if not database.filesystem_is_registered(_Unlocked.protocol):
        database.register_filesystem(_Unlocked())
    # The name that it has when opened directly, which its views may use.
    stem = os.path.basename(path).lstrip(".").partition(".")[0]
    catalog = quoted(f"{stem}_db" if stem in ("main", "temp", "system", "memory") else stem)
    literal = path.replace("'", "''")
    database.execute(f"ATTACH 'unlocked://{literal}' AS {catalog} (TYPE duckdb, READ_ONLY)")
    database.execute(f"USE {catalog}")
    return catalog


def _checksums(database: duckdb.DuckDBPyConnection, table: Table) -> Reading:
    schema = table.schema or "main"
    if not database.execute(_EXISTS, [schema, table.name]).fetchall():
        return {}
    keys = [f"CAST({quoted(column)} AS VARCHAR)" for column in table.partition_columns]
    tests = [f"CAST({quoted(column)} AS VARCHAR) = ?" for column, _ in table.fixed]
    # Not hash(), which differs between releases of DuckDB.
    sums = ["count(*)", "sum(md5_number_lower(to_json(sched_row)))"]
    groups = _rows(
        database,
        f"SELECT {', '.join([*keys, *sums])} FROM {quoted(schema, table.name)} AS sched_row "
        f"WHERE {' AND '.join(['true', *tests])} GROUP BY ALL",
        [value for _, value in table.fixed],
    )
    return reading_of(groups, len(keys))


def _rows(
    database: duckdb.DuckDBPyConnection, sql: str, values: list[str]
) -> Iterator[Sequence[object]]:
    result = database.execute(sql, values)
    while rows := result.fetchmany(_ROWS_PER_FETCH):
        yield from rows
