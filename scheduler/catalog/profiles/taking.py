"""Taking a profile, in this process or in one of its own. Importing this loads no DuckDB."""

import subprocess
import sys
import time
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from scheduler.catalog.data.source import DataError, Source
from scheduler.core.findings import SchemaField, SchemaSource
from scheduler.core.partitions import template_of
from scheduler.core.profiles import ColumnProfile, Note, choices
from scheduler.resources import module_command


class Taken(Struct, frozen=True):
    duration_s: float
    rows: int | None = None
    columns: list[ColumnProfile] = []
    notes: list[Note] = []
    fields: list[SchemaField] = []
    told_by: SchemaSource = "data"
    error: Note | None = None


def take(source: Source, columns: Sequence[str]) -> Taken:
    from scheduler.catalog.data.opening import open_data
    from scheduler.catalog.profiles.measuring import measure

    began = time.monotonic()
    try:
        with open_data(source) as data:
            rows, measured = measure(data, choices(columns))
    except DataError as error:
        return Taken(time.monotonic() - began, error=Note(str(error), error.plain))
    is_family = template_of(source.name) and not source.connection
    fields = _schema_of_family(source) if is_family else data.fields
    told_by: SchemaSource = "inferred" if data.is_inferred else "data"
    return Taken(time.monotonic() - began, rows, measured, data.notes, fields, told_by)


def take_in_child(source: Source, columns: Sequence[str]) -> Taken:
    """For the server, which stays small, and outlives a query that runs out of memory."""
    argv = module_command(__name__)
    began = time.monotonic()
    child = subprocess.run(
        argv, input=msgspec.json.encode((source, columns)), stdout=subprocess.PIPE
    )
    if child.returncode:
        error = Note.of(f"profiling {source.name} ended with exit code {child.returncode}.")
        return Taken(time.monotonic() - began, error=error)
    return msgspec.json.decode(child.stdout, type=Taken)


def _schema_of_family(source: Source) -> list[SchemaField]:
    """As the registry reads it: the columns of an old partition are no news."""
    from scheduler.catalog.schemas.reading import locate, read

    try:
        return read(locate(msgspec.structs.replace(source, partitions=())))
    except DataError:
        return []  # the registry reports that by itself


if __name__ == "__main__":
    asked = msgspec.json.decode(sys.stdin.buffer.read(), type=tuple[Source, list[str]])
    sys.stdout.buffer.write(msgspec.json.encode(take(*asked)))
