"""Looking at files, folders and globs: stat first, and read only what may have changed."""

import errno
import os
import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import file_digest
from pathlib import PurePosixPath

from xxhash import xxh3_128, xxh3_128_hexdigest

from scheduler.core.names import ANY_DEPTH, MAX_MEMBER_BYTES, Kind, Name, Wildcard
from scheduler.core.records import Member, Sighting
from scheduler.core.units import printable, utf8_size
from scheduler.datasets.listings import Listings

#: A file up to this size is read faster than it could be handed to a thread and back.
SMALL_FILE_BYTES = 256 * 1024

#: A second write within this time of the first may leave the file's times as they were.
_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000
_TEMPORARY_ENDINGS = ("~", ".tmp", ".part", ".filepart")

Found = Iterator[tuple[str, os.stat_result]]


@dataclass(slots=True)
class Survey:
    """What `stat` alone can tell. Members are named from the dataset's base."""

    name: Name
    #: New, changed, or too recently written when last read.
    suspects: dict[str, os.stat_result] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    is_folder: bool = False


def survey(
    name: Name,
    known: Mapping[str, Member],
    *,
    within: Collection[str] | None = None,
    keep: Callable[[str], bool] | None = None,
    listings: Listings | None = None,
) -> Survey:
    """Compare the disk with what is known: all of it, or only `within` some files or folders."""
    base = stat_or_none(name.base_path)
    is_directory = base is not None and stat.S_ISDIR(base.st_mode)
    found: dict[str, os.stat_result] = {}
    if within is None or "" in within or "" in known or not is_directory:
        expected = list(known)
        if is_directory:
            found.update(every_file(name, listings))
        elif base is not None and name.kind is Kind.FILE:
            found[""] = base
    else:
        walk = _Walk(name, listings)
        for member in within:
            found.update(walk.files_at(member))
        expected = [member for member in within if member in known]
        if folders := {m for m in within if m not in known and m not in found}:
            expected += [m for m in list(known) if "/" in m and _lies_in(folders, m)]
    result = Survey(name, is_folder=is_directory and name.kind is not Kind.GLOB)
    for member, status in found.items():
        last = known.get(member)
        if not (last and last.trusted and last.stamp == stamp(status)) and (
            keep is None or keep(member)
        ):
            result.suspects[member] = status
    result.gone = [m for m in expected if m not in found and (keep is None or keep(m))]
    return result


def every_file(name: Name, listings: Listings | None = None) -> Found:
    return _Walk(name, listings).files_in("", name.start(), ())


def sight(surveyed: Survey, by_time: bool = False) -> Sighting:
    """Fingerprint the suspects, by content or else by size and time."""
    changes: dict[str, Member | None] = dict.fromkeys(surveyed.gone)
    for member, status in surveyed.suspects.items():
        path = surveyed.name.member_path(member)
        if utf8_size(member) > MAX_MEMBER_BYTES:
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG), path)
        try:
            changes[member] = _by_time(status) if by_time else _by_content(path, status)
        except FileNotFoundError:
            changes[member] = None
    return Sighting(changes, surveyed.is_folder)


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def has_stamp(path: str, known: Member | None) -> bool:
    """Whether a file looks as it did, or is missing as it was."""
    try:
        return stamp(os.stat(path)) == (known and known.stamp)
    except OSError:
        return known is None


def stat_or_none(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def unreadable(error: OSError) -> str:
    return printable(f"cannot read {error.filename}: {error.strerror}")


def is_small_or_missing(path: str) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return True
    return not stat.S_ISDIR(status.st_mode) and status.st_size <= SMALL_FILE_BYTES


def is_ignored(name: Name, segment: str) -> bool:
    """Hidden and temporary names are no part of a dataset, unless its pattern spells them out."""
    return _is_temporary(segment) and not any(
        part is not ANY_DEPTH
        and _is_temporary(str(part))
        and (part.matches(segment) if isinstance(part, Wildcard) else part == segment)
        for part in name.pattern
    )


def _lies_in(folders: set[str], member: str) -> bool:
    while member := member.rpartition("/")[0]:
        if member in folders:
            return True
    return False


def _is_temporary(segment: str) -> bool:
    return segment[:1] == "." or segment.endswith(_TEMPORARY_ENDINGS) or segment == "_temporary"


class _Walk:
    """`positions` are those reached in the name's pattern, and `above` the folders on the way."""

    def __init__(self, name: Name, listings: Listings | None) -> None:
        self._name = name
        self._listings = listings or Listings()

    def files_at(self, member: str) -> Found:
        name, positions = self._name, self._name.start()
        for segment in member.split("/"):
            if is_ignored(name, segment):
                return
            positions = name.advance(positions, segment)
        # A symlink back to a folder above it is passed over, as in a walk from the base.
        parents = PurePosixPath(member).parents if os.path.isdir(name.member_path(member)) else ()
        statuses = (stat_or_none(name.member_path(str(parent))) for parent in parents)
        yield from self._visit(member, positions, tuple(hash(s[1:3]) for s in statuses if s))

    def files_in(self, prefix: str, positions: frozenset[int], above: tuple[int, ...]) -> Found:
        name = self._name
        try:
            folder = name.member_path(prefix)
            entries = self._listings.candidates(folder, name.next_segment(positions))
            above = above or (hash(os.stat(name.base_path)[1:3]),)
        except (FileNotFoundError, NotADirectoryError):
            return
        for entry in entries:
            if not is_ignored(name, entry):
                yield from self._visit(prefix + entry, name.advance(positions, entry), above)

    def _visit(self, member: str, positions: frozenset[int], above: tuple[int, ...]) -> Found:
        status = stat_or_none(self._name.member_path(member)) if positions else None
        if status is None:
            return
        if stat.S_ISREG(status.st_mode) and len(self._name.pattern) in positions:
            yield member, status
        # A symlink may lead back to a folder that is being walked.
        elif stat.S_ISDIR(status.st_mode) and (folder := hash(status[1:3])) not in above:
            yield from self.files_in(f"{member}/", positions, (*above, folder))


def _by_time(status: os.stat_result) -> Member:
    digest = xxh3_128_hexdigest(f"{status.st_size}:{status.st_mtime_ns}".encode())
    return Member(digest, status.st_size, stamp(status), trusted=True)


def _by_content(path: str, status: os.stat_result) -> Member:
    if not stat.S_ISREG(status.st_mode):
        return _by_time(status)  # reading a pipe or a device would take its data, or never end
    whole_seconds = status.st_ctime_ns % 1_000_000_000 == 0
    tick_ns = _COARSE_CLOCK_TICK_NS if whole_seconds else _CLOCK_TICK_NS
    doubt_ns = status.st_ctime_ns + tick_ns - time.time_ns()
    if status.st_size > SMALL_FILE_BYTES and 0 < doubt_ns <= _CLOCK_TICK_NS:
        time.sleep(doubt_ns / 1e9)  # far cheaper than having to read it again next time
        doubt_ns = 0
    seen, trusted = stamp(status), doubt_ns <= 0
    if status.st_size <= SMALL_FILE_BYTES:
        with open(path, "rb", buffering=0) as file:
            digest = xxh3_128_hexdigest(file.read())
    else:
        digest = _digest_of_large(path, seen if trusted else object())
    return Member(digest, status.st_size, seen, trusted)


@lru_cache(maxsize=1024)
def _digest_of_large(path: str, _state: object) -> str:
    """Cached, because one file is often part of several datasets."""
    with open(path, "rb", buffering=0) as file:
        return file_digest(file, xxh3_128).hexdigest()
