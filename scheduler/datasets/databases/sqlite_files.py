"""Checksums and queries in a SQLite file."""

import os
import sqlite3
from contextlib import closing
from urllib.parse import quote

from scheduler.datasets.digests import reading_of, token_of
from scheduler.datasets.readings import Entry, Reading, SensorError
from scheduler.datasets.tables import Query, Table, quoted

_PATIENCE_S = 0.2


def read_sqlite(path: str, subject: Table | Query, *, in_wal_mode: bool) -> Reading | None:
    """None if a writer keeps the file to itself."""
    with closing(connect_sqlite(path, in_wal_mode=in_wal_mode)) as database:
        database.execute("BEGIN")
        try:
            if isinstance(subject, Query):
                return reading_of(database.execute(subject.sql), subject.key_columns)
            return _checksums(database, subject)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return None
            raise


def connect_sqlite(
    path: str, *, in_wal_mode: bool, patience_s: float = _PATIENCE_S
) -> sqlite3.Connection:
    # SQLite takes no lock on a file that it is told cannot change.
    options = "mode=ro" if in_wal_mode else "mode=ro&immutable=1"
    uri = f"file:{quote(os.fsencode(path))}?{options}"
    database = sqlite3.connect(uri, uri=True, timeout=patience_s)
    database.text_factory = lambda raw: raw.decode(errors="backslashreplace")
    return database


def _checksums(database: sqlite3.Connection, table: Table) -> Reading:
    if (table.schema or "main").lower() != "main":
        raise SensorError(f'SQLite has no schema "{table.schema}". Name the table without one.')
    described = database.execute("SELECT name FROM pragma_table_xinfo(?)", [table.name])
    if not (columns := [name for (name,) in described]):
        return {}
    # Qualified, or SQLite would take an unknown column's name for a string.
    keys = [f"CAST({quoted('t', column)} AS TEXT)" for column in table.partition_columns]
    tests = [f"CAST({quoted('t', column)} AS TEXT) = ?" for column, _ in table.fixed]
    rows = database.execute(
        f"SELECT {', '.join([*keys, '*'])} FROM {quoted(table.name)} AS t "
        f"WHERE {' AND '.join(['1', *tests])}",
        [value for _, value in table.fixed],
    )
    reading = reading_of(rows, len(keys))
    return reading if keys else {"": Entry(token_of(columns, reading.get("", Entry("")).token))}
