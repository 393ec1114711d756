"""One job, dataset or run in full, its log, and two runs side by side."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core.errors import NotFoundError
from scheduler.core.reasons import command
from scheduler.core.units import listed, printable
from scheduler.datasets.recipes import DEFINITION
from scheduler.operations import redaction
from scheduler.operations.access import needs
from scheduler.operations.definitions.drafts import Difference, differences
from scheduler.operations.lineage import imported
from scheduler.operations.naming import Filter, find_either, plain_job_name
from scheduler.operations.pruning import horizon
from scheduler.operations.reports import listings
from scheduler.operations.reports.dataset_details import DatasetDetails, dataset
from scheduler.operations.reports.job_details import JobDetails, job
from scheduler.operations.steering.choosing import PartitionWithoutJobError
from scheduler.operations.steering.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from scheduler.store.history import RunRecord, VersionRecord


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


def show(
    workspace: Workspace, written: str, partitions: Sequence[str] = ()
) -> JobDetails | imported.ImportedJob | DatasetDetails | RunRecord:
    if _run_id(workspace, written) is not None:
        return find_run(workspace, written)
    if (
        not written.startswith("dataset:")
        and plain_job_name(written) in workspace.definitions().jobs
    ):
        return job(workspace, written, partitions)
    meant = imported.find(workspace, written)
    name = meant.name if meant else find_either(workspace, workspace.graph(), written)[1]
    if partitions:
        raise PartitionWithoutJobError
    if meant and meant.kind == "job":
        return imported.job(workspace, f"job:{name}")
    return dataset(workspace, f"dataset:{name}")


@needs("viewer")
def run(workspace: Workspace, run_id: int) -> RunRecord:
    record_ended_runs(workspace)
    with workspace.store.read() as connection:
        if found := history.run(connection, run_id):
            return redaction.run_for(workspace.caller, found)
    raise horizon.missing_run(workspace, run_id)


def find_run(workspace: Workspace, written: str, partitions: Sequence[str] = ()) -> RunRecord:
    """The run with this number, or the latest of the job with this name."""
    if (run_id := _run_id(workspace, written)) is not None:
        if partitions:
            raise PartitionWithoutJobError
        return run(workspace, run_id)
    for latest in listings.runs(workspace, written, Filter(), 1, partitions):
        return latest
    why = command("why", written, *(word for p in partitions for word in ("--partition", p)))
    where = f" for {listed(partitions)}" if partitions else ""
    if note := horizon.note_on_history(workspace):
        raise NotFoundError(f'job "{written}" has no run{where} on record. {note} See `{why}`.')
    raise NotFoundError(f'job "{written}" has not run{where} yet. See `{why}`.')


@needs("viewer")
def compare(workspace: Workspace, first: str, second: str) -> Comparison:
    a, b = find_run(workspace, first), find_run(workspace, second)
    outcome_fields = ("job", "state", "exit_code", "error", "cause")
    with workspace.store.read() as connection:
        jobs = (history.definition(connection, each.definition) for each in (a, b))
        return Comparison(
            runs=(a, b),
            outcome=_differing(*({k: getattr(run, k) for k in outcome_fields} for run in (a, b))),
            definition=differences(*(redaction.job_for(workspace.caller, each) for each in jobs)),
            code=[d.field for d in _differing(a.code, b.code) if d.field != DEFINITION],
            inputs=_differing_versions(connection, a.inputs, b.inputs),
            outputs=_differing_versions(connection, a.outputs, b.outputs),
            figures=_differing(a.figures, b.figures),
        )


def _run_id(workspace: Workspace, written: str) -> int | None:
    digits = written.removeprefix("run:")
    if not (digits.isascii() and digits.isdecimal()) or written in workspace.definitions().jobs:
        return None
    return int(digits[:18])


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
