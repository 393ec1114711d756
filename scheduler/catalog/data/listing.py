"""Which files a dataset has, and copies of those that DuckDB cannot read as they are."""

import glob
import io
import os
import posixpath
import shutil
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from scheduler.catalog.data.duck import Scratch
from scheduler.catalog.data.source import (
    DataError,
    MissingDataError,
    Source,
    compression_of,
    format_of,
)
from scheduler.core import names
from scheduler.core.partitions import parse_partition, template_of
from scheduler.core.units import listed
from scheduler.datasets.files import every_file

#: Where a query of files gives each row's location.
FILE_COLUMN = "sched_file"
#: DuckDB reads these by itself. The others are unpacked by fsspec, under its name for each.
_NATIVE = {None: "uncompressed", "gz": "gzip", "zst": "zstd"}
_UNPACKED = {"gz": "gzip", "zst": "zstd", "bz2": "bz2", "xz": "xz"}


class File(NamedTuple):
    #: As users know it, for messages. Its ending says what it holds.
    name: str
    #: A path or a URL.
    location: str
    size_bytes: int
    compression: str | None = None
    #: Those of the folders like `region=eu/` between the dataset's base and it.
    keys: tuple[tuple[str, str], ...] = ()

    @property
    def pattern(self) -> str:
        """DuckDB takes every path for a glob."""
        return glob.escape(self.location)

    @property
    def codec(self) -> str:
        return _NATIVE[self.compression]


def files_of(source: Source) -> tuple[str, list[File]]:
    """Their one format, and the files in the order of their names."""
    found = sorted(_staged(source) if source.staged else _published(source))
    if not found:
        which = f" for {listed(source.partitions)}" if source.partitions else ""
        lack = f"has no files{which}" if source.parsed.pattern else "does not exist"
        raise MissingDataError(
            f"{source.name} {lack}. Run the job that writes it, or check its name."
        )
    if source.settings.format:
        return source.settings.format, found
    formats = {format_of(file.name): file for file in reversed(found)}
    if other := formats.get(None):
        raise DataError(
            f"{other.name} does not end in .csv, .tsv, .parquet or .jsonl. Say what it is with "
            f"{source.setting('--format', 'csv')}, or name only the data files, like raw/*.csv."
        )
    if len(formats) > 1:
        examples = listed(file.name for file in formats.values())
        raise DataError(
            f"{source.name} has files of several formats: {examples}. "
            "Name those of one, like raw/*.csv."
        )
    return str(next(iter(formats))), found


def readable(file: File, format_: str, encoding: str | None, scratch: Scratch) -> File:
    """Text is read several times over, so it is fetched, unpacked and made UTF-8 only once."""
    is_local, is_parquet = not names.is_uri(file.location), format_ == "parquet"
    encoding = None if is_parquet else encoding
    is_plain = not encoding and file.compression in ((None,) if is_parquet else _NATIVE)
    if is_local and is_plain and file.location.isprintable():
        return file
    system, path = _reached(file.location, scratch)
    if is_parquet and is_plain and file.location.startswith(("s3:", "gs:", "abfs:")):
        if not scratch.database.filesystem_is_registered(file.location.partition(":")[0]):
            scratch.mount(system)
        return file
    copy = f"{scratch.folder}/{scratch.new_name()}"
    # Not every web server can send a part of a file.
    whole = {"block_size": 0} if file.location.startswith("http") else {}
    with system.open(path, compression=_UNPACKED.get(file.compression or ""), **whole) as packed:
        _copy(file, packed, copy, encoding)
    return File(file.name, copy, os.path.getsize(copy), keys=file.keys)


def _reached(location: str, scratch: Scratch) -> tuple[Any, str]:
    """Its file system and path. One that outlived this reading would go by what it had cached."""
    from scheduler.datasets.remote.stores import file_system

    scheme, _, rest = (location if names.is_uri(location) else f"file://{location}").partition(
        "://"
    )
    authority, _, path = rest.partition("/")
    if (origin := f"{scheme}://{authority}") not in scratch.file_systems:
        scratch.file_systems[origin] = file_system(origin)
    system, top = scratch.file_systems[origin]
    return system, f"{top}/{path}"


def _copy(file: File, original: IO[bytes], path: str, encoding: str | None) -> None:
    if not encoding:
        with open(path, "wb") as copy:
            shutil.copyfileobj(original, copy)
        return
    try:
        with open(path, "w", encoding="utf-8") as text:
            shutil.copyfileobj(io.TextIOWrapper(original, encoding), text)
    except UnicodeError:
        raise DataError(
            f"{file.name} is not in {encoding}, as its dataset says. Change its --encoding."
        ) from None


def _published(source: Source) -> Iterator[File]:
    name, template, selection = source.parsed, template_of(source.name), source.selection
    inside = source.root.rstrip("/") + "/"
    for member, size_bytes in _members(name):
        if template and not ((keys := template.bind(member)) and selection.admits(keys)):
            continue
        if not _is_beside_data(source, member):
            path = name.member_path(member)
            shown = path.removeprefix(inside)
            yield File(shown, path, size_bytes, compression_of(path), _keys_in(member))


def _staged(source: Source) -> Iterator[File]:
    assert source.staged
    template, published = template_of(source.name), source.name
    if template and source.partitions:
        published = template.fill(parse_partition(source.partitions[0]))
    below_base = names.parse(published, source.root).base[len(source.parsed.base) :]
    staged = names.found(names.split(os.path.join(source.root, source.staged)))
    for member, size_bytes in _members(staged):
        if not _is_beside_data(source, member):
            name = posixpath.join(published, member) if member else published
            keys = _keys_in("/".join([*below_base, member] if member else below_base))
            yield File(name, staged.member_path(member), size_bytes, compression_of(name), keys)


def _members(name: names.Name) -> list[tuple[str, int]]:
    if not name.is_local:
        from scheduler.datasets.remote.walk import read_remote_files

        return [(member, e.size_bytes) for member, e in read_remote_files(name, None).items()]
    if not name.pattern and os.path.isfile(name.base_path):
        return [("", os.path.getsize(name.base_path))]
    return [(member, status.st_size) for member, status in every_file(name)]


def _keys_in(member: str) -> tuple[tuple[str, str], ...]:
    pairs = (folder.partition("=") for folder in member.split("/")[:-1])
    return tuple((key, unquote(value)) for key, equals, value in pairs if key and equals)


def _is_beside_data(source: Source, member: str) -> bool:
    """Such as Spark's _SUCCESS and _metadata."""
    name = posixpath.basename(member)
    return name == source.settings.done_file or (name.startswith("_") and not format_of(name))
