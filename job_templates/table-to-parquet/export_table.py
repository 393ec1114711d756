"""Exports the job's input table to Parquet, through a file on disk so that any size fits."""

import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import job_context as job
import job_data_files
import job_database
from job_database import Database, Table

MOST_DIGITS = 38
TYPES = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    Decimal: "DECIMAL",
    bytes: "BLOB",
    date: "DATE",
    time: "TIME",
    datetime: "TIMESTAMP",
    UUID: "UUID",
}


@dataclass
class Column:
    """Its type follows its values, since SQLite lets any column hold anything."""

    name: str
    declared: Any
    seen: set[type] = field(default_factory=set)
    scale: int = 0

    def text_of(self, value: Any) -> str | None:
        if value is None:
            return None
        if isinstance(value, memoryview):  # as psycopg2 gives bytes
            value = bytes(value)
        self.seen.add(type(value))
        if isinstance(value, Decimal) and value.is_finite():
            self.scale = max(self.scale, -int(value.as_tuple().exponent))
        if isinstance(value, bytes):
            return value.hex()
        return json.dumps(value, default=str) if isinstance(value, dict | list) else str(value)

    def parquet_type(self) -> str:
        try:
            declared = self.declared.python_type
        except NotImplementedError:
            declared = str
        kinds = self.seen or {declared}
        if kinds == {int, float} or (kinds == {int} and declared is float):
            return "DOUBLE"
        name = TYPES.get(next(iter(kinds)), "VARCHAR") if len(kinds) == 1 else "VARCHAR"
        if name == "DECIMAL":
            scale = max(self.scale, getattr(self.declared, "scale", None) or 0)
            return f"DECIMAL({MOST_DIGITS}, {scale})" if scale < MOST_DIGITS else "VARCHAR"
        has_zone = name in ("TIME", "TIMESTAMP") and getattr(self.declared, "timezone", False)
        return f"{name}TZ" if has_zone else name

    def selected(self, position: int) -> str:
        kind, name = self.parquet_type(), self.name.replace('"', '""')
        value = f"row[{position}]"
        return (f"unhex({value})" if kind == "BLOB" else f"{value}::{kind}") + f' AS "{name}"'


def main() -> None:
    output = job.only_output()
    if job_data_files.ending_of(output) != "parquet":
        sys.exit(f"The output {Path(output).name} is to be Parquet. End its name in .parquet.")
    tables = [Table.at(uri) for uri in job.listed("SCHED_INPUT_LIST")]
    if len({(table.schema, table.name) for table in tables}) != 1:
        sys.exit("This job exports one table. Give it one -i.")
    with job_database.transaction(read_only=True) as database:
        columns = chosen_columns(database, tables[0])
        names = ", ".join(database.quote(column.name) for column in columns)
        start = f"SELECT {names} FROM {database.name_of(tables[0])}"
        queries = [(database.where(start, t.partition), [*t.partition.values()]) for t in tables]
        if database.dialect == "duckdb":
            union = " UNION ALL ".join("?".join(pieces) for pieces, _ in queries)
            values = [value for _, each in queries for value in each]
            count = job_data_files.write(database.connection, union, values, output)
        else:
            rows = (row for query in queries for row in database.stream(*query))
            count = write_rows(rows, columns, output)
    job.report(rows_read=count, rows_written=count)


def chosen_columns(database: Database, table: Table) -> list[Column]:
    if not (types := database.columns(table)):
        sys.exit(f"There is no table {database.name_of(table)}. Check the job's input.")
    names = [name.strip() for name in job.setting("columns").split(",") if name.strip()]
    # SQLite would take a quoted name that it does not know for a string.
    if missing := [name for name in (*names, *table.partition) if name not in types]:
        sys.exit(f'{table.name} has no column "{missing[0]}". It has {", ".join(types)}.')
    return [Column(name, types[name]) for name in names or types]


def write_rows(rows: Iterable[Sequence[Any]], columns: list[Column], output: str) -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as spool:
        longest = 2**20
        for row in rows:
            texts = [column.text_of(value) for column, value in zip(columns, row, strict=True)]
            longest = max(longest, spool.write(json.dumps({"row": texts}) + "\n"))
        spool.flush()
        selected = ", ".join(column.selected(n) for n, column in enumerate(columns, 1))
        query = (
            f"SELECT {selected} FROM read_ndjson(?, columns = {{'row': 'VARCHAR[]'}}, "
            f"maximum_object_size = {longest})"
        )
        with job_data_files.scratch_database() as connection:
            # More threads would hold row groups in memory, to write them in order.
            connection.execute("SET threads = 1")
            return job_data_files.write(connection, query, [spool.name], output)


if __name__ == "__main__":
    main()
