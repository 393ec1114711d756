"""One job in full: its definitions, its cron times, how its runs went, and its former names."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from scheduler.core.errors import NotFoundError, RefusedError
from scheduler.core.reasons import State, command
from scheduler.datasets.recipes import Recipes
from scheduler.operations import redaction
from scheduler.operations.access import Caller, needs
from scheduler.operations.cron import cron_times
from scheduler.operations.definitions.drafts import Difference, differences
from scheduler.operations.naming import find_job, plain_job_name
from scheduler.operations.reports import listings, partition_sets, states
from scheduler.operations.reports.listings import JobListing
from scheduler.operations.reports.partition_sets import Partitioning
from scheduler.operations.snapshot import present
from scheduler.operations.steering.choosing import selection_for
from scheduler.operations.steering.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import history, job_history
from scheduler.store.history import DefinitionRecord, RunRecord, RunSpan
from scheduler.store.job_history import Fate, RunMeasures

RECENT = 5


class Redefinition(Struct, frozen=True):
    at: datetime
    author: str
    #: From the definition before. The first has none.
    differences: list[Difference]


class JobDetails(JobListing, frozen=True, kw_only=True):  # type: ignore[call-arg]
    #: These three are of the task that most needs attention.
    partition: str | None
    state: State
    reason: str
    tracked_code: list[str]
    origin: str | None
    partitioning: Partitioning | None
    #: Oldest first.
    definitions: list[Redefinition]
    runs: list[RunRecord]
    kind: Literal["job"] = "job"


class Schedule(Struct, frozen=True):
    cron: str
    words: str
    times: list[datetime]


@needs("viewer")
def job(workspace: Workspace, name: str, partitions: Sequence[str] = ()) -> JobDetails:
    caller = workspace.caller
    with present(workspace, private=bool(partitions)) as taken:
        definition = find_job(taken.board.definitions, name)
        roster = taken.board.wiring.rosters[definition.job_id]
        status = states.most_pressing(states.rows_of(taken, roster, partitions))
        known = partition_sets.of_job(taken, roster)
    admits = selection_for(definition, partitions).admits_text if partitions else None
    with workspace.store.read() as connection:
        runs = history.runs(
            connection, job_ids=[definition.job_id], partitions=admits, limit=RECENT
        )
        return JobDetails(
            **asdict(listings.job_listing(caller, definition)),
            partition=status.partition,
            state=status.state,
            reason=status.reason,
            tracked_code=Recipes(str(workspace.root)).code_of(definition.job),
            origin=definition.origin,
            partitioning=known.described(connection) if known else None,
            definitions=_redefinitions(caller, history.definitions(connection, definition.job_id)),
            runs=[redaction.run_for(caller, each) for each in runs],
        )


@needs("viewer")
def schedule(workspace: Workspace, name: str, count: int) -> Schedule:
    definition = find_job(workspace.definitions(), name)
    if not (cron := definition.job.cron):
        remedy = command("set", definition.name, "--cron", "EXPR")
        raise RefusedError(f'job "{definition.name}" has no cron times. Give it some: `{remedy}`.')
    zone = definition.job.timezone or "UTC"
    return Schedule(cron, *cron_times.preview(cron, zone, None, count))


@needs("viewer")
def durations(
    workspace: Workspace, name: str, partition: str | None, limit: int, before_id: int | None
) -> list[RunMeasures]:
    record_ended_runs(workspace)
    job_ids = listings.ids_named(workspace, name)
    with workspace.store.read() as connection:
        return job_history.measures(connection, job_ids, partition, limit, before_id)


@needs("viewer")
def last_runs(workspace: Workspace) -> list[RunSpan]:
    record_ended_runs(workspace)
    with workspace.store.read() as connection:
        return history.spans(connection, job_history.last_run_ids(connection))


@needs("viewer")
def fate(workspace: Workspace, written: str) -> Fate:
    name = plain_job_name(written)
    with workspace.store.read() as connection:
        if found := job_history.fate(connection, name):
            return found
    raise NotFoundError(f'no job "{name}" has been renamed or unregistered. See `sched events`.')


def _redefinitions(caller: Caller, past: Sequence[DefinitionRecord]) -> list[Redefinition]:
    shown = [redaction.job_for(caller, each.job) for each in past]
    return [
        Redefinition(record.at, record.author, differences(old, new))
        for record, old, new in zip(past, [shown[0], *shown], shown, strict=False)
    ]
