"""Profiling a dataset now, and looking at the profiles that were taken."""

import threading
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scheduler.catalog.data.source import DataError, Source, can_read
from scheduler.catalog.profiles.taking import Taken, take, take_in_child
from scheduler.core.errors import RefusedError
from scheduler.core.profiles import Note, Profile, column_list
from scheduler.core.units import counted, printable
from scheduler.operations.access import needs
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.catalog.sources import find_source
from scheduler.operations.catalog.writers import is_being_written
from scheduler.operations.workspace import Workspace
from scheduler.store import profiles

#: Each holds one of the server's threads, and DuckDB takes every core.
MOST_AT_ONCE = 2
_slots = threading.BoundedSemaphore(MOST_AT_ONCE)


class Latest(Struct, frozen=True):
    can_read: bool
    #: The newest that succeeded: of the whole dataset, if there is one.
    profile: Profile | None
    #: The newest of all, if it failed.
    failure: Profile | None


@needs("operator")
def profile(
    workspace: Workspace,
    written: str,
    columns: Sequence[str] = (),
    partitions: Sequence[str] = (),
    *,
    in_child: bool = False,
) -> Profile:
    """Compute one now, and keep it."""
    name, source = find_source(workspace, written, partitions)
    chosen = column_list(columns) or source.settings.profile_columns
    was_written = is_being_written(workspace, name)
    taken = _take_in_turn(source, chosen) if in_child else take(source, chosen)
    if taken.error:
        raise DataError(*taken.error)
    if was_written or is_being_written(workspace, name):
        # Half a file may seem to have lost columns.
        note = Note.of("A job was writing it meanwhile, so this may be of a part of it.")
        taken = replace(taken, notes=[*taken.notes, note], fields=[])
    return keep(workspace, name, source, taken, workspace.author)


@needs("viewer")
def latest(workspace: Workspace, written: str) -> Latest:
    name, source = find_source(workspace, written)
    newest = _stored(workspace, name, 1, columns=())
    best = _stored(workspace, name, 1, only_successes=True, partition="")
    best = best or _stored(workspace, name, 1, only_successes=True)
    return Latest(
        can_read(name, workspace.definitions().connections, source.settings),
        best[0] if best else None,
        newest[0] if newest and newest[0].error else None,
    )


@needs("viewer")
def history(
    workspace: Workspace,
    written: str,
    columns: Sequence[str] = (),
    partitions: Sequence[str] = (),
    limit: int = 100,
    before: int | None = None,
) -> list[Profile]:
    """Newest first, failures too, and with only these columns."""
    name, source = find_source(workspace, written, partitions)
    partition = _label(source) or None
    return _stored(workspace, name, limit, before=before, partition=partition, columns=columns)


def keep(
    workspace: Workspace, name: str, source: Source, taken: Taken, author: str | None
) -> Profile:
    partition = _label(source)
    with workspace.store.write(author) as tx:
        dataset_id = profiles.dataset_id(tx, name)
        event = tx.event(*_news(taken), dataset_id=dataset_id, partition=partition)
        row = {"id": event, "dataset_id": dataset_id, "partition": partition, "at": tx.now}
        row |= {"author": author, "duration_s": round(taken.duration_s, 3), "rows": taken.rows}
        profiles.add(tx, row | {"notes": taken.notes, "error": taken.error}, taken.columns)
        registry.record(tx, {name: taken.fields}, taken.told_by)
        return profiles.newest(tx.connection, name, 1)[0]


def _take_in_turn(source: Source, columns: Sequence[str]) -> Taken:
    if not _slots.acquire(blocking=False):
        raise RefusedError(f"{MOST_AT_ONCE} profiles are under way. Try again when one is done.")
    try:
        return take_in_child(source, columns)
    finally:
        _slots.release()


def _news(taken: Taken) -> tuple[str, str]:
    if taken.error:
        return "profile.failed", printable(taken.error.plain)
    size = f"{counted(taken.rows or 0, 'row')} and {counted(len(taken.columns), 'column')}"
    return "dataset.profiled", f"profiled {size}"


def _label(source: Source) -> str:
    return printable(" ".join(source.partitions))


def _stored(workspace: Workspace, name: str, limit: int, **which: Any) -> list[Profile]:
    """A viewer gets the counts, and none of the values."""
    sees_all = workspace.caller.sees_all
    with workspace.store.read() as connection:
        found = profiles.newest(connection, name, limit, plainly=not sees_all, **which)
    if sees_all:
        return found
    return [
        replace(each, columns=[replace(c, min=None, max=None, samples=[]) for c in each.columns])
        for each in found
    ]
