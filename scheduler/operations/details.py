"""One job, dataset or run in full, its log, and two runs side by side."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection

from scheduler.core.errors import RefusedError
from scheduler.core.fields import spelled
from scheduler.core.names import parse
from scheduler.core.partitions import WHOLE
from scheduler.core.reasons import command
from scheduler.core.units import listed, printable
from scheduler.datasets.recipes import DEFINITION, Recipes
from scheduler.execution.logs import Log
from scheduler.operations import listings
from scheduler.operations.choosing import PartitionWithoutJobError, selection_for
from scheduler.operations.drafts import Difference, differences
from scheduler.operations.following import record_ended_runs
from scheduler.operations.naming import find_either
from scheduler.operations.snapshot import Snapshot, snapshot
from scheduler.operations.states import summary_of
from scheduler.operations.workspace import Workspace
from scheduler.store import history, memory
from scheduler.store.history import RunRecord, VersionRecord

RECENT = 5


class DatasetDifference(Struct, frozen=True):
    dataset: str
    before: VersionRecord | None
    after: VersionRecord | None
    #: For a folder or glob: each file that was "added", "changed" or "removed".
    files: dict[str, str]


class Comparison(Struct, frozen=True):
    runs: tuple[RunRecord, RunRecord]
    outcome: list[Difference]
    definition: list[Difference]
    #: The scripts whose content differs.
    code: list[str]
    inputs: list[DatasetDifference]
    outputs: list[DatasetDifference]
    figures: list[Difference]


def show(workspace: Workspace, written: str, partitions: Sequence[str] = ()) -> dict[str, Any]:
    """Its `kind` is "job", "dataset" or "run"."""
    if _run_id(workspace, written) is not None:
        return {"kind": "run", **asdict(find_run(workspace, written))}
    taken = snapshot(workspace)
    kind, name = find_either(workspace, taken.board.graph, written)
    if partitions and kind != "job":
        raise PartitionWithoutJobError
    with workspace.store.read() as connection:
        found = (
            _job(connection, taken, name, partitions)
            if kind == "job"
            else _dataset(connection, taken, name)
        )
    return {**found, "kind": kind}


def find_run(workspace: Workspace, written: str, partitions: Sequence[str] = ()) -> RunRecord:
    """The run with this number, or the latest of the job with this name."""
    record_ended_runs(workspace)
    run_id = _run_id(workspace, written)
    job_ids = listings.ids_named(workspace, written) if run_id is None else []
    admits = listings.partition_test(workspace, written if run_id is None else None, partitions)
    with workspace.store.read() as connection:
        if run_id is not None:
            if run := history.run(connection, run_id):
                return run
            raise RefusedError(f"there is no run {written}. `sched runs` lists them.")
        for run in history.runs(connection, job_ids=job_ids, partitions=admits, limit=1):
            return run
    why = command("why", written, *(word for p in partitions for word in ("--partition", p)))
    where = f" for {listed(partitions)}" if partitions else ""
    raise RefusedError(f'job "{written}" has not run{where} yet. See `{why}`.')


def log_of(workspace: Workspace, run: RunRecord) -> tuple[Log, Callable[[], bool]]:
    """The run's log, and a test of whether more may come."""

    def is_running() -> bool:
        record_ended_runs(workspace)
        with workspace.store.read() as connection:
            return run.id in memory.live_run_ids(connection).values()

    return Log(workspace.state_dir, run.id), is_running


def last_lines(
    log: Log, count: int | None, follow_while: Callable[[], bool] | None
) -> Iterator[tuple[float, bytes]]:
    """The timed lines, from `count` before the present end if that is given."""
    skipped = max(0, sum(1 for _ in log.timed_lines()) - count) if count else 0
    return islice(log.timed_lines(follow_while), skipped, None)


def compare(workspace: Workspace, first: str, second: str) -> Comparison:
    a, b = find_run(workspace, first), find_run(workspace, second)
    outcome_fields = ("job", "state", "exit_code", "error", "cause")
    with workspace.store.read() as connection:
        return Comparison(
            runs=(a, b),
            outcome=_differing(*({k: getattr(run, k) for k in outcome_fields} for run in (a, b))),
            definition=differences(*(history.definition(connection, r.definition) for r in (a, b))),
            code=[d.field for d in _differing(a.code, b.code) if d.field != DEFINITION],
            inputs=_differing_versions(connection, a.inputs, b.inputs),
            outputs=_differing_versions(connection, a.outputs, b.outputs),
            figures=_differing(a.figures, b.figures),
        )


def _run_id(workspace: Workspace, written: str) -> int | None:
    digits = written.removeprefix("run:")
    if not (digits.isascii() and digits.isdecimal()) or written in workspace.catalog().jobs:
        return None
    return int(digits[:18])


def _job(
    connection: Connection, taken: Snapshot, name: str, partitions: Sequence[str]
) -> dict[str, Any]:
    definition = taken.board.catalog.jobs[name]
    status = summary_of(taken, taken.board.wiring.rosters[definition.job_id], partitions)
    admits = selection_for(definition, partitions).admits_text if partitions else None
    past = history.definitions(connection, definition.job_id)
    return {
        **listings.job_listing(definition),
        "partition": status.partition,
        "state": status.state,
        "reason": status.reason,
        "tracked_code": Recipes(taken.board.root).code_of(definition.job),
        "origin": definition.origin,
        "definitions": [
            {"at": new.at, "author": new.author, "differences": differences(old.job, new.job)}
            for old, new in zip([past[0], *past], past, strict=False)
        ],
        "runs": list(
            history.runs(connection, job_ids=[definition.job_id], partitions=admits, limit=RECENT)
        ),
    }


def _dataset(connection: Connection, taken: Snapshot, name: str) -> dict[str, Any]:
    board = taken.board
    if name not in board.graph.names:
        holder = board.graph.overlapping(parse(name, board.root))[0]
        raise RefusedError(f'"{name}" is part of {holder}. See `{command("show", holder)}`.')
    dataset, readers = (
        board.wiring.declared(name),
        listings.readers_by_dataset(board.graph).get(name, []),
    )
    family = board.wiring.family_headed_by(dataset)
    listing = asdict(listings.dataset_listing(dataset, board.catalog, board.graph, readers))
    return {
        **spelled(dataset.settings),
        **listing,
        "dataset_kind": listing["kind"],
        "files": len(dataset.memory.members) if dataset.name.is_local and not family else None,
        "partitions": sum(memory.present for _, memory in family.matching(WHOLE))
        if family
        else None,
        "versions": history.versions(connection, name, RECENT),
    }


def _differing(before: dict[str, Any], after: dict[str, Any]) -> list[Difference]:
    keys = before | after
    return [
        Difference(k, before.get(k), after.get(k)) for k in keys if before.get(k) != after.get(k)
    ]


def _differing_versions(
    connection: Connection, before: list[VersionRecord], after: list[VersionRecord]
) -> list[DatasetDifference]:
    return [
        DatasetDifference(
            d.field, d.before, d.after, _differing_files(connection, d.before, d.after)
        )
        for d in _differing(*({v.label: v for v in versions} for versions in (before, after)))
    ]


def _differing_files(
    connection: Connection, before: VersionRecord | None, after: VersionRecord | None
) -> dict[str, str]:
    if before is None or after is None:
        return {}
    ranges = list(
        history.files_changed(
            connection,
            before.dataset,
            before.partition or "",
            *sorted((before.version, after.version)),
        )
    )
    old, new = (
        {path for path, since, until in ranges if since <= v.version < (until or v.version + 1)}
        for v in (before, after)
    )
    return {
        printable(path): "added" if path not in old else "changed" if path in new else "removed"
        for path in sorted(old | new)
    }
