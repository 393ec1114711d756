"""Reading datasets for the registry, and remembering what was read, or why that failed."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from scheduler.catalog.data.source import DataError, Source, format_of, source_of
from scheduler.core.definitions import Definitions
from scheduler.core.findings import SchemaField, SchemaSource
from scheduler.core.reasons import command
from scheduler.core.records import split_version_key
from scheduler.core.units import listed, printable
from scheduler.datasets.files import every_file
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.catalog.writers import being_written
from scheduler.operations.workspace import Workspace
from scheduler.store import dataset_reads, schemas
from scheduler.store.schemas import Reading

#: Each save makes the server read its lineage again.
_SAVE_INTERVAL_S = 5.0
#: What is left over then waits for the next round, which a busy scheduler can put off.
_LONGEST_ROUND_S = 30.0
#: The first time, the scheduler may just have been stopped.
_MOST_CUT_SHORT = 2


class _Outcome(NamedTuple):
    reading: Reading
    fields: Sequence[SchemaField] = ()
    told_by: SchemaSource = "data"


#: Takes the reading that is under way, and the one before.
_Reader = Callable[[Source, Reading, Reading | None], _Outcome]


def read_round(workspace: Workspace, names: Sequence[str]) -> None:
    began = saved_at = time.monotonic()
    outcomes: list[_Outcome] = []
    # A dataset that ends this process, as by taking all memory, would end each round after it.
    note = workspace.state_dir / "reading-schemas"
    cut_short = note.read_text(errors="replace").splitlines() if note.exists() else []
    for name in names:
        note.write_text("\n".join([*cut_short, mark := _digest(name)]))
        is_fatal = cut_short.count(mark) >= _MOST_CUT_SHORT
        outcomes += filter(None, [_read(workspace, name, _give_up if is_fatal else _if_data)])
        if (now := time.monotonic()) > began + _LONGEST_ROUND_S:
            break
        if now > saved_at + _SAVE_INTERVAL_S:
            _save(workspace, outcomes, None)
            outcomes, saved_at = [], now
    _save(workspace, outcomes, None)
    note.unlink(missing_ok=True)


def read_now(workspace: Workspace, name: str) -> bool:
    """Unless its files are as they were. False if it is being written, and so was left alone."""
    if outcome := _read(workspace, name, _from_data):
        _save(workspace, [outcome], workspace.author)
    return outcome is not None


def being_changed(workspace: Workspace, connection: Connection) -> set[str]:
    """The datasets that a job, or something outside, is in the middle of writing."""
    watcher = workspace.watcher(connection)
    unsettled = {split_version_key(key)[0] for key in (watcher.unsettled if watcher else ())}
    return being_written(connection, workspace.graph()) | unsettled


def settings_digest(root: Path, definitions: Definitions, name: str) -> str:
    """Of what decides how it is read, so that mending that has it read again."""
    source = source_of(name, definitions, str(root))
    bare = replace(source.settings, owner="", description="", tags=(), terms=(), columns={})
    return _digest(msgspec.json.encode((bare, source.connection)))


def _read(workspace: Workspace, name: str, how: _Reader) -> _Outcome | None:
    """None if it was written meanwhile: half a file may seem to have lost columns."""
    definitions, now = workspace.definitions(), time.time()
    with workspace.store.read() as connection:
        if name in being_changed(workspace, connection):
            return None
        last = schemas.readings(connection, [name]).get(name)
        number, run = _version(connection, name)
    source = source_of(name, definitions, str(workspace.root))
    reading = Reading(name, number, settings_digest(workspace.root, definitions, name), None, now)
    try:
        outcome = how(source, reading, last)
    except DataError as error:
        failed = reading._replace(error=printable(str(error)), plain_error=printable(error.plain))
        outcome = _Outcome(failed)
    with workspace.store.read() as connection:
        is_rewritten = _version(connection, name)[1] != run
        return None if is_rewritten or name in being_changed(workspace, connection) else outcome


def _from_data(source: Source, reading: Reading, last: Reading | None) -> _Outcome:
    from scheduler.catalog.schemas.reading import locate, read  # loads DuckDB

    located = locate(source)
    reading = reading._replace(files=_digest(located.stamps) if located.stamps else None)
    if last and reading.files and (last.files, last.settings) == (reading.files, reading.settings):
        return _Outcome(reading)
    return _Outcome(reading, read(located), located.told_by)


def _if_data(source: Source, reading: Reading, last: Reading | None) -> _Outcome:
    return _from_data(source, reading, last) if _holds_data(source) else _Outcome(reading)


def _give_up(source: Source, _reading: Reading, _last: Reading | None) -> _Outcome:
    raise DataError(
        f"reading {source.name} was cut short twice, perhaps for lack of memory. "
        f"`{command('schema', source.name)}` tries again."
    )


def _version(connection: Connection, name: str) -> tuple[int, int | None]:
    """The number of its latest, and the run that made that. What is gone has none."""
    memory = dataset_reads.memories(connection, [name]).get(name)
    version = memory.version if memory and memory.present else None
    return (version.number, version.run_id) if version else (0, None)


def _holds_data(source: Source) -> bool:
    """It is no fault in a folder of pictures that it has no columns."""
    if source.settings.format or not (source.parsed.is_local and source.parsed.pattern):
        return True
    try:
        return any(format_of(member) for member, _ in every_file(source.parsed))
    except OSError:
        return True


def _save(workspace: Workspace, outcomes: Sequence[_Outcome], author: str | None) -> None:
    if not outcomes:
        return
    with workspace.store.write(author) as tx:
        stored = schemas.readings(tx.connection, [each.reading.dataset for each in outcomes])
        readings = []
        seen: dict[SchemaSource, dict[str, Sequence[SchemaField]]] = defaultdict(dict)
        for reading, fields, told_by in outcomes:
            # Someone else may have read newer data since this was read.
            if not reading.at < stored.get(reading.dataset, reading).at <= tx.now:
                readings.append(reading)
                seen[told_by][reading.dataset] = fields
        schemas.save_readings(tx, readings)
        news = [registry.record(tx, found, told_by) for told_by, found in seen.items()]
        failed_before = {name for name, last in stored.items() if last.error}
        failed = [r.dataset for r in readings if r.error and r.dataset not in failed_before]
        if failed and not author:  # whoever asked is told at once
            tx.event("schema.unreadable", f"could not read the columns of {listed(failed)}")
        mended = [r.dataset for r in readings if not r.error and r.dataset in failed_before]
        if mended and not any(news):
            registry.tell_of_reading(tx, mended)


def _digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()
