"""Reading a job's input files as its checks and profiles read them."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from scheduler.catalog.data.duck import open_scratch
from scheduler.catalog.data.files import files_query
from scheduler.catalog.data.listing import File
from scheduler.catalog.data.source import DataError, Source, compression_of, format_of
from scheduler.catalog.data.text_columns import Untyped
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.errors import exiting_on_trouble
from scheduler.execution.environment import FORMAT_VARIABLE


@contextmanager
def query_of_input(
    number: int, paths: Sequence[str], texts: Collection[str] = (), decimals: Collection[str] = ()
) -> Iterator[str]:
    """A DuckDB query for these files of one input, counted from 1. Exits if they cannot be read.

    Of the columns, named in lower case, `texts` stay as written and `decimals` keep every digit.
    """
    source = _source(number)
    with open_scratch() as scratch:
        with exiting_on_trouble():
            query, notes = files_query(
                source, *_files(source, paths), scratch, Untyped(texts, decimals)
            )
        for note in notes:
            print(note.text, file=sys.stderr)
        yield query


def _source(number: int) -> Source:
    root = os.environ["SCHED_WORKSPACE"]
    if given := os.environ.get(f"{FORMAT_VARIABLE}_{number}"):
        name, settings = msgspec.json.decode(given, type=tuple[str, DatasetSettings])
        return Source(name, root, settings)
    location = os.environ["SCHED_INPUT" + (f"_{number}" if number > 1 else "")]
    return Source(location.removeprefix(f"{root}/"), root)


def _files(source: Source, paths: Sequence[str]) -> tuple[str, list[File]]:
    """Their one format, which is CSV unless their names or their dataset say otherwise."""
    inside = f"{source.root}/"
    every = (File(p.removeprefix(inside), p, os.path.getsize(p), compression_of(p)) for p in paths)
    # Such as Spark's _SUCCESS, beside the data.
    files = [f for f in every if f.size_bytes or not os.path.basename(f.name).startswith("_")]
    formats = {source.settings.format or format_of(file.name) or "csv" for file in files}
    if len(formats) != 1:
        found = " and ".join(sorted(formats)) or "no"
        raise DataError(f"{source.name} has {found} files. Narrow it to one format, like *.csv.")
    if formats == {"csv"} and (empty := [file.name for file in files if not file.size_bytes]):
        raise DataError(f"{empty[0]} is empty, without even a header. Deliver it again.")
    return formats.pop(), files
