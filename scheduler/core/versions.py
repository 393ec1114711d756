"""Turning what was seen of a dataset into its next version, or into none."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_128_intdigest

from scheduler.core.records import DatasetMemory, Member, Sighting, Version
from scheduler.core.tasks import Dataset


class Maker(Struct, frozen=True):
    """Who is behind a change."""

    at: float
    origin: str
    run_id: int | None = None
    replay: bool = False
    #: Whether a job wrote it, as opposed to a change from outside that it only reports.
    wrote: bool = False
    #: Nothing was seen: a table only counts as existing.
    presumes: bool = False


def size_of(datasets: Iterable[Dataset]) -> int | None:
    """The bytes in those of these datasets that are files, if any are."""
    present = (dataset.memory.version for dataset in datasets if _is_file(dataset))
    sizes = [v.size_bytes for v in present if v and v.size_bytes is not None]
    return sum(sizes) if sizes else None


def files_left(memory: DatasetMemory, sighting: Sighting) -> int:
    known = memory.members
    changes = sighting.changes.items()
    return len(known) + sum((member is not None) - (path in known) for path, member in changes)


def absorb(memory: DatasetMemory, sighting: Sighting, maker: Maker, number: int) -> bool:
    """Take the sighting in. True if the content differs, which makes version `number`."""
    last = memory.version if memory.members else None
    fingerprint = int(last.fingerprint or "0", 16) if last else 0
    size_bytes = (last.size_bytes or 0) if last else 0
    differs, times = memory.version is None, []
    for path, seen in sighting.changes.items():
        known = memory.members.pop(path, None)
        if known and seen and known.digest == seen.digest:
            memory.members[path] = replace(seen, since=known.since)
            continue
        times.append(seen.modified_at if seen else None)
        if seen:
            memory.members[path] = replace(seen, since=number)
        for member, sign in ((known, -1), (seen, +1)):
            if member:
                differs = True
                fingerprint ^= _share(path, member)
                size_bytes += sign * member.size_bytes
    if differs:
        made_at = None if maker.wrote else _made_at(times, memory.version, maker.at)
        advance(memory, maker, number, f"{fingerprint:032x}", size_bytes, made_at)
    return differs


def _made_at(times: list[float | None], last: Version | None, seen_at: float) -> float | None:
    """The newest time among the changed files, if it can be that of the change.

    A file that replaces another and has an older time was copied with it, as by `cp -p`.
    """
    if not times or None in times:
        return None
    newest = max(at or 0 for at in times)
    return newest if _changed_at(last) < newest < seen_at else None


def advance(
    memory: DatasetMemory,
    maker: Maker,
    number: int,
    fingerprint: str = "",
    size_bytes: int | None = None,
    made_at: float | None = None,
) -> None:
    if memory.members and memory.version and not fingerprint:  # the next sighting builds on these
        fingerprint, size_bytes = memory.version.fingerprint, memory.version.size_bytes
    memory.version = Version(
        *(number, fingerprint, size_bytes, maker.at, maker.run_id, maker.origin),
        made_at=made_at,
        is_presumed=maker.presumes,
    )
    if not maker.replay:
        memory.last_original = number


def newest_of(partition: Version | None, before: Version | None) -> Version | None:
    """For all partitions together. One with old files leaves the time of the last change alone."""
    if partition and _changed_at(before) > _changed_at(partition):
        return replace(partition, made_at=_changed_at(before))
    return partition


def _changed_at(version: Version | None) -> float:
    return (version.changed_at if version else None) or 0


def _is_file(dataset: Dataset) -> bool:
    has_size = dataset.name.is_local or bool(
        dataset.memory.version and dataset.memory.version.size_bytes
    )
    return dataset.memory.present and has_size and not dataset.is_gather


def _share(path: str, member: Member) -> int:
    """A file's part in the fingerprint. Parts are XORed, so one file changes in constant time."""
    if not path:
        return int(member.digest, 16)
    return xxh3_128_intdigest(f"{member.digest}{path}".encode(errors="surrogateescape"))
