"""Loads the job's input files into its table, in place of the rows that it loaded before."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import job_context as job
import job_data_files
import job_database
from job_database import Database, Table

#: DuckDB's types that every driver takes as they are. The others travel as text.
PLAIN = {"BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "BLOB"}


def main() -> None:
    table = Table.at(job.only_output())
    marks = marks_of_this_load(table)
    with (
        job_database.transaction() as database,
        job_data_files.scratch_database() as scratch,
        ExitStack() as stack,
    ):
        reader = database.connection if database.dialect == "duckdb" else scratch
        existing = database.columns(table)
        incoming = stack.enter_context(open_files(reader, existing))
        check_marks(reader, incoming, marks)
        added = {name: value for name, value in marks.items() if not spelled(name, incoming)}
        wanted = incoming | dict.fromkeys(added, "VARCHAR")
        if not existing:
            create(database, table, wanted)
        names = {name: spelled(name, existing or wanted) for name in (*wanted, *marks)}
        if unknown := [name for name, there in names.items() if not there]:
            sys.exit(f'{table.name} has no column "{unknown[0]}". Add it to the table.')
        start = f"DELETE FROM {database.name_of(table)}"
        equal = {names[name]: value for name, value in marks.items()}
        deleted = database.execute(database.where(start, equal), [*equal.values()])
        columns = ", ".join(database.quote(names[name]) for name in wanted)
        start = f"INSERT INTO {database.name_of(table)} ({columns})"
        count = insert(database, start, reader, [*incoming.values()], [*added.values()])
    job.report(rows_read=count, rows_written=count, rows_deleted=deleted)


def marks_of_this_load(table: Table) -> dict[str, str]:
    """The columns whose values tell this task's rows from all others. Empty: all are its own."""
    marks = dict(table.partition)
    if "SCHED_SHARES_OUTPUT" in os.environ:
        marks["_partition"] = "/".join(
            f"{key}={value}" for key, value in sorted(job.keys().items())
        )
    if source := job.setting("source"):
        marks["_source"] = source
    return marks


@contextmanager
def open_files(reader: Any, existing: Mapping[str, Any]) -> Iterator[dict[str, str]]:
    """Make the view _incoming, and give the type of each of its columns."""

    def of_type(pattern: str) -> list[str]:
        return [name.lower() for name, kind in existing.items() if re.search(pattern, str(kind))]

    # A file that two inputs share is loaded once.
    inputs: dict[int, list[str]] = {}
    taken: set[str] = set()
    for number, paths in job_data_files.files_of_each_input().items():
        if new := [path for path in paths if path not in taken]:
            inputs[number] = new
            taken.update(new)
    texts, decimals = of_type("CHAR|TEXT"), of_type("NUMERIC|DECIMAL")
    with job_data_files.view_of(
        reader, "_incoming", inputs or {1: []}, texts=texts, decimals=decimals
    ):
        yield {row[0]: row[1] for row in reader.execute("DESCRIBE _incoming").fetchall()}


def spelled(name: str, columns: Mapping[str, Any]) -> str:
    """The column of this name in any letter case. Empty if there is none."""
    return next((column for column in columns if column.lower() == name.lower()), "")


def check_marks(reader: Any, incoming: Mapping[str, str], marks: Mapping[str, str]) -> None:
    """The next load would not delete a row of another partition, and so would double it."""
    for name, value in marks.items():
        if column := spelled(name, incoming):
            position = [*incoming].index(column) + 1
            strays = f"SELECT 1 FROM _incoming WHERE #{position} IS DISTINCT FROM ? LIMIT 1"
            if reader.execute(strays, [value]).fetchall():
                sys.exit(f'The input has rows whose {name} is not "{value}". Take them out.')


def create(database: Database, table: Table, types: Mapping[str, str]) -> None:
    columns = ", ".join(
        f"{database.quote(name)} {column_type(kind, database.dialect)}"
        for name, kind in types.items()
    )
    database.execute([f"CREATE TABLE {database.name_of(table)} ({columns})"])


def column_type(kind: str, dialect: str) -> str:
    if dialect == "duckdb" or re.fullmatch(r"BOOLEAN|DATE|TIME|DECIMAL\([\d,]+\)", kind):
        return kind
    on_postgresql = dialect == "postgresql"
    if kind in ("TIMESTAMP", "TIMESTAMP WITH TIME ZONE") and on_postgresql:
        return kind
    return {
        **dict.fromkeys(("TINYINT", "SMALLINT", "INTEGER", "BIGINT"), "BIGINT"),
        **dict.fromkeys(("FLOAT", "DOUBLE"), "DOUBLE PRECISION"),
        "TIMESTAMP": "DATETIME(6)",
        "BLOB": "BYTEA" if on_postgresql else "LONGBLOB",
    }.get(kind, "TEXT")


def insert(database: Database, start: str, reader: Any, types: list[str], added: list[str]) -> int:
    """Insert the rows of _incoming, each followed by the `added` values."""
    if database.dialect == "duckdb":
        select = ", ".join(["*", *"?" * len(added)])
        return database.execute([f"{start} SELECT {select} FROM _incoming"], added)
    select = ", ".join(as_portable(position, kind) for position, kind in enumerate(types, 1))
    rows = reader.execute(f"SELECT {select} FROM _incoming")
    pieces = [f"{start} VALUES (", *[", "] * (len(types) + len(added) - 1), ")"]
    count = 0
    while batch := rows.fetchmany(job_database.BATCH_ROWS):
        database.execute_many(pieces, [(*row, *added) for row in batch])
        count += len(batch)
    return count


def as_portable(position: int, kind: str) -> str:
    if kind in PLAIN:
        return f"#{position}"
    is_nested = kind.startswith(("STRUCT", "MAP")) or kind.endswith("]")
    return f"to_json(#{position})::VARCHAR" if is_nested else f"#{position}::VARCHAR"


if __name__ == "__main__":
    main()
