"""Checksums and queries in a DuckDB file."""

import os
from collections.abc import Iterator, Sequence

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

_EXISTS = """
SELECT 1 FROM information_schema.tables
WHERE table_catalog = current_database()
  AND lower(table_schema) = lower(?) AND lower(table_name) = lower(?)
"""


class _Unlocked(LocalFileSystem):  # type: ignore[misc]
    """Local files under another scheme: DuckDB locks only those that it opens by itself."""

    protocol = "unlocked"

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path.removeprefix("unlocked://")


def read_duckdb(path: str, subject: Table | Query) -> Reading:
    with duckdb.connect(config=_SETTINGS) as database:
        database.register_filesystem(_Unlocked())
        # The name that it has when opened directly, which its views may use.
        stem = os.path.basename(path).lstrip(".").partition(".")[0]
        catalog = quoted(f"{stem}_db" if stem in ("main", "temp", "system", "memory") else stem)
        literal = path.replace("'", "''")
        database.execute(f"ATTACH 'unlocked://{literal}' AS {catalog} (TYPE duckdb, READ_ONLY)")
        database.execute(f"USE {catalog}")
        database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        if isinstance(subject, Query):
            return reading_of(_rows(database.sql(subject.sql)), subject.key_columns)
        return _checksums(database, subject)


def _checksums(database: duckdb.DuckDBPyConnection, table: Table) -> Reading:
    schema = table.schema or "main"
    if not database.execute(_EXISTS, [schema, table.name]).fetchall():
        return {}
    keys = [f"CAST({quoted(column)} AS VARCHAR)" for column in table.partition_columns]
    tests = [f"CAST({quoted(column)} AS VARCHAR) = ?" for column, _ in table.fixed]
    # Not hash(), which differs between releases of DuckDB.
    sums = ["count(*)", "sum(md5_number_lower(to_json(sched_row)))"]
    groups = database.sql(
        f"SELECT {', '.join([*keys, *sums])} FROM {quoted(schema, table.name)} AS sched_row "
        f"WHERE {' AND '.join(['true', *tests])} GROUP BY ALL",
        params=[value for _, value in table.fixed],
    )
    return reading_of(_rows(groups), len(keys))


def _rows(relation: duckdb.DuckDBPyRelation | None) -> Iterator[Sequence[object]]:
    if relation is not None:
        # As text, since some types need further packages to become Python values.
        as_text = relation.project("CAST(COLUMNS(*) AS VARCHAR)")
        while rows := as_text.fetchmany(_ROWS_PER_FETCH):
            yield from rows
