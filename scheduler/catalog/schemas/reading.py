"""Reading a dataset's columns from its data."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.listing import File, files_of
from scheduler.catalog.data.opening import open_data
from scheduler.catalog.data.source import Source
from scheduler.core.findings import SchemaField, SchemaSource
from scheduler.core.partitions import template_of
from scheduler.datasets.files import stamp


class Located(NamedTuple):
    """What is to be read."""

    source: Source
    told_by: SchemaSource = "data"
    #: Each local file with its size and times. Of other data, asking costs as much as reading.
    stamps: Sequence[tuple[str, str]] = ()


def locate(source: Source) -> Located:
    """Of files with partitions, the last in their order, which a backfill leaves the same."""
    if source.connection:
        return Located(source)
    try:
        format_, files = files_of(source)
        if template_of(source.name):
            source, files = _last_partition(source, files)
        stamps = [(f.name, stamp(os.stat(f.location))) for f in files if source.parsed.is_local]
    except Exception as error:  # each file system has errors of its own
        raise failure(source, error) from None
    told_by: SchemaSource = "data" if format_ == "parquet" else "inferred"
    return Located(source, told_by, stamps)


def read(located: Located) -> list[SchemaField]:
    with open_data(located.source, "schema") as data:
        return data.fields


def _last_partition(source: Source, files: list[File]) -> tuple[Source, list[File]]:
    template, base = template_of(source.name), source.parsed.member_path("")
    assert template
    by_partition: dict[str, list[File]] = {}
    for file in files:
        if keys := template.bind(file.location.removeprefix(base).lstrip("/")):
            by_partition.setdefault(keys.text, []).append(file)
    last = max(by_partition)
    return replace(source, partitions=(last,)), by_partition[last]
