"""The partitions of a job or dataset with their states, by period or one by one."""

from datetime import datetime

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.partitions import Partition
from scheduler.core.reasons import UP_TO_DATE
from scheduler.core.rosters import Roster
from scheduler.core.selections import MOST_ASKED_ABOUT
from scheduler.operations.access import needs
from scheduler.operations.naming import find_declared, find_job
from scheduler.operations.reports import states
from scheduler.operations.reports.partition_sets import (
    Partitions,
    PeriodSummary,
    Search,
    of_dataset,
    of_job,
)
from scheduler.operations.reports.states import TaskStatus
from scheduler.operations.snapshot import present
from scheduler.operations.steering.choosing import selection_for
from scheduler.operations.workspace import Workspace
from scheduler.store import history, resting_partitions
from scheduler.store.history import RunSpan


class JobPartition(Struct, frozen=True, gc=False):
    partition: str
    state: str
    last_run: RunSpan | None


class DatasetPartition(Struct, frozen=True, gc=False):
    partition: str
    state: str
    version: int
    size_bytes: int | None
    changed_at: datetime


@needs("viewer")
def job_calendar(workspace: Workspace, name: str, start: str, end: str) -> list[PeriodSummary]:
    _, known = _of_job_named(workspace, name)
    with workspace.store.read() as connection:
        return known.by_period(connection, Search(start, end))


@needs("viewer")
def dataset_calendar(workspace: Workspace, name: str, start: str, end: str) -> list[PeriodSummary]:
    _, known = _of_dataset_named(workspace, name)
    with workspace.store.read() as connection:
        return known.by_period(connection, Search(start, end))


@needs("viewer")
def job_partitions(
    workspace: Workspace, name: str, search: Search, rows: slice
) -> list[JobPartition]:
    job_id, known = _of_job_named(workspace, name)
    with workspace.store.read() as connection:
        found = known.listed(connection, search, rows)
        last = resting_partitions.last_runs(connection, job_id, found.keys())
        runs = {run.partition: run for run in history.spans(connection, last.values())}
    return [JobPartition(text, state, runs.get(text)) for text, state in found.items()]


@needs("viewer")
def job_partition(workspace: Workspace, name: str, written: str) -> TaskStatus:
    """Like `why`. A partition that the job has needs no snapshot of its own, which is dear."""
    with present(workspace) as taken:
        definition = find_job(taken.board.definitions, name)
        roster = taken.board.wiring.rosters[definition.job_id]
        partition = _only(roster, written)
        if task := roster.tasks.get(partition):
            return states.down_to_the_root(taken, task)
    with workspace.store.read() as connection:
        is_done = resting_partitions.done_tasks(definition.job_id).has(connection, partition.text)
        last = resting_partitions.last_runs(connection, definition.job_id, [partition.text])
    if not is_done or definition.paused:
        return states.why(workspace, name, [written]).tasks[0]
    text, owner = partition.text, definition.job.owner
    return TaskStatus(definition.name, text, "ok", UP_TO_DATE, None, owner, last_run=last.get(text))


@needs("viewer")
def dataset_partitions(
    workspace: Workspace, name: str, search: Search, rows: slice
) -> list[DatasetPartition]:
    declared, known = _of_dataset_named(workspace, name)
    with workspace.store.read() as connection:
        found = known.listed(connection, search, rows)
        last = resting_partitions.last_versions(connection, declared, found.keys())
    return [
        DatasetPartition(text, state, v.number, v.size_bytes, history.moment(v.at))
        for text, state in found.items()
        if (v := last.get(text))
    ]


def _of_job_named(workspace: Workspace, name: str) -> tuple[int, Partitions]:
    with present(workspace) as taken:
        definition = find_job(taken.board.definitions, name)
        if found := of_job(taken, taken.board.wiring.rosters[definition.job_id]):
            return definition.job_id, found
    raise RefusedError(f'job "{definition.name}" has no partitions. See `sched status`.')


def _of_dataset_named(workspace: Workspace, name: str) -> tuple[str, Partitions]:
    declared = find_declared(workspace, workspace.graph(), name)
    if found := of_dataset(declared):
        return declared, found
    raise RefusedError(f'dataset "{declared}" has no partitions. See `sched datasets`.')


def _only(roster: Roster, written: str) -> Partition:
    layout = roster.layout
    selection = selection_for(roster.definition, [written])
    found = selection.spelled_out(layout.grain, layout.zone, MOST_ASKED_ABOUT)
    if len(found) != 1 or not layout.fits(found[0]):
        raise RefusedError(f'"{written}" is not one partition. Give each of its keys one value.')
    return found[0]
