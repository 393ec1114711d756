"""A dataset's files as one view in DuckDB."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import duckdb
from sqlalchemy import column, table

from scheduler.catalog.data.csv_files import CsvFiles
from scheduler.catalog.data.duck import Scratch, Types, columns_of, fields_of, literal, literals
from scheduler.catalog.data.file_faults import fault_among
from scheduler.catalog.data.listing import FILE_COLUMN, File, files_of, readable
from scheduler.catalog.data.notations import notations
from scheduler.catalog.data.shapes import Data, Need, exact
from scheduler.catalog.data.source import DataError, Source
from scheduler.catalog.data.text_columns import TypeFinder, Typing, Untyped
from scheduler.core.findings import SchemaField
from scheduler.core.profiles import Note
from scheduler.core.units import counted, listed
from scheduler.datasets.tables import quoted

#: The schema of text files always comes from this many rows, so that whoever reads it gets the
#: same one. Queries get types that fit every row.
SCHEMA_ROWS = 250_000
#: Or objects with many keys, or with rare ones, would be taken for maps.
_EVERY_FIELD = (
    "maximum_sample_files = -1, map_inference_threshold = -1, field_appearance_threshold = 0"
)
#: What Hive and Spark call the folder of the rows whose key is null.
_NULL_KEY = "__HIVE_DEFAULT_PARTITION__"
_JSON_TEXT = re.compile(r'VARCHAR|DATE|TIME[A-Z ]*|"NULL"')


class _Reading(NamedTuple):
    #: A query, which also has `FILE_COLUMN` if the files lie in folders with keys.
    rows: str
    names: Sequence[str]
    typing: Typing


#: Takes how many rows to judge types by, or None for all.
_Reader = Callable[[int | None], _Reading]


def files_data(source: Source, scratch: Scratch, need: Need) -> Data:
    format_, found = files_of(source)
    with _readable(source, format_, found, scratch) as files:
        reader = _reader(format_, source, files, scratch, Untyped())
        reading = reader(SCHEMA_ROWS if need == "schema" else None)
        view = scratch.new_name()
        scratch.ask(f"CREATE TEMP VIEW {view} AS {_query(reading, files)}")
        types = scratch.types_of(f"FROM {view}")
        fields = _fields(types, reading)
        beyond = f"SELECT 1 FROM ({reading.rows}) LIMIT 1 OFFSET {SCHEMA_ROWS}"
        if format_ != "parquet" and need == "both" and scratch.ask(beyond):
            first = reader(SCHEMA_ROWS)
            fields = _fields(scratch.types_of(_query(first, files)), first)
    rows = table(view, *(column(exact(name)) for name in types))
    columns, notes = columns_of(rows, types), reading.typing.notes
    return Data(
        source, scratch, rows, columns, fields, notes=notes, is_inferred=format_ != "parquet"
    )


def files_query(
    source: Source, format_: str, found: Sequence[File], scratch: Scratch, untyped: Untyped
) -> tuple[str, list[Note]]:
    """Any DuckDB can run it, for as long as the scratch folder lasts."""
    with _readable(source, format_, found, scratch) as files:
        reading = _reader(format_, source, files, scratch, untyped)(None)
    return _query(reading, files), reading.typing.notes


@contextmanager
def _readable(
    source: Source, format_: str, found: Sequence[File], scratch: Scratch
) -> Iterator[list[File]]:
    files = [readable(file, format_, source.settings.encoding, scratch) for file in found]
    scratch.explain = partial(fault_among, files, source)
    try:
        yield files
    except duckdb.Error as error:
        raise scratch.explain(error) from None


def _reader(
    format_: str, source: Source, files: Sequence[File], scratch: Scratch, untyped: Untyped
) -> _Reader:
    if format_ == "parquet":
        return lambda _: _parquet(files, scratch)
    filled = [file for file in files if file.size_bytes]
    if format_ == "jsonl" and filled:
        return partial(_json, source, filled, scratch, untyped)
    if (csv := CsvFiles(source, filled, scratch)).layouts:
        return partial(_csv, source, csv, scratch, untyped)
    raise DataError(f"{source.name} is empty, without even a header. Deliver it again.")


def _parquet(files: Sequence[File], scratch: Scratch) -> _Reading:
    options = "union_by_name = true, hive_partitioning = false"
    options += f", filename = '{FILE_COLUMN}'" if any(file.keys for file in files) else ""
    rows = f"FROM read_parquet({literals([file.pattern for file in files])}, {options})"
    return _Reading(
        rows, [name for name in scratch.types_of(rows) if name != FILE_COLUMN], Typing()
    )


def _csv(
    source: Source, csv: CsvFiles, scratch: Scratch, untyped: Untyped, most_rows: int | None
) -> _Reading:
    empty_rows = 0 if most_rows else csv.empty_rows()
    judged = _first(csv.rows(), most_rows)
    finder = TypeFinder(
        source, scratch, judged, not csv.has_semicolons, is_strict=not most_rows, untyped=untyped
    )
    typing = finder.typing(csv.names, notations(source.settings))
    typing.notes[:0] = csv.notes()
    if empty_rows:
        typing.notes.append(Note.of(f"Left out {counted(empty_rows, 'row')} without any value."))
    padding = csv.unnamed & typing.empty
    return _Reading(csv.rows(), [name for name in csv.names if name not in padding], typing)


def _json(
    source: Source, files: Sequence[File], scratch: Scratch, untyped: Untyped, most_rows: int | None
) -> _Reading:
    codecs = {file.codec for file in files}
    read = (
        f"FROM read_json({literals([file.pattern for file in files])}, format = 'auto', "
        f"compression = '{'auto_detect' if len(codecs) > 1 else codecs.pop()}', "
        "dateformat = 'iso', timestampformat = 'iso', hive_partitioning = false"
    )
    types = scratch.types_of(f"{read}, sample_size = {most_rows or -1}, {_EVERY_FIELD})")
    texts = [name for name, type_ in types.items() if _JSON_TEXT.fullmatch(str(type_))]
    # Given the columns, it does not sniff again for each query. Times are left to the TypeFinder.
    spelled = {name: str(type_) for name, type_ in types.items()} | dict.fromkeys(texts, "VARCHAR")
    columns = ", ".join(f"{literal(name)}: {literal(type_)}" for name, type_ in spelled.items())
    rows = f"{read}, columns = {{{columns}}}, filename = '{FILE_COLUMN}')"
    finder = TypeFinder(
        source, scratch, _first(rows, most_rows), is_strict=not most_rows, untyped=untyped
    )
    typing = finder.typing(texts, notations(source.settings, only_times=True))
    # DuckDB also gives this type to a key that only ever holds {}.
    if mixed := [f'"{name}"' for name, type_ in types.items() if str(type_) == "JSON"]:
        note = f"The values of {listed(mixed)} are of no one type, so they have no range."
        typing.notes.append(Note.of(note))
    return _Reading(rows, list(types), typing)


def _first(rows: str, most: int | None) -> str:
    return f"{rows} LIMIT {most}" if most else rows


def _query(reading: _Reading, files: Sequence[File]) -> str:
    """With a column for each key of folders like `region=eu/`, which Spark leaves out of files."""
    values = {name: reading.typing.values.get(name, quoted(name)) for name in reading.names}
    own = {name.lower() for name in values}
    for key in dict.fromkeys(key for file in files for key, _ in file.keys):
        if key.lower() not in own:
            known = {file.location: value for file in files for k, value in file.keys if k == key}
            by_file = f"MAP({literals(list(known))}, {literals(list(known.values()))})"
            values[key] = f"nullif({by_file}[{FILE_COLUMN}], '{_NULL_KEY}')"
    selected = ", ".join(f"{value} AS {quoted(name)}" for name, value in values.items())
    return f"SELECT {selected} FROM ({reading.rows})"


def _fields(types: Types, reading: _Reading) -> list[SchemaField]:
    """Nothing is known of the type of a column without values."""
    return [SchemaField(f.path) if f.path in reading.typing.empty else f for f in fields_of(types)]
