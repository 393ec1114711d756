"""Lists of jobs, connections, runs and events."""

from collections.abc import Callable, Sequence
from typing import Any

from scheduler.core.definitions import Definition, Job
from scheduler.core.fields import fields_of
from scheduler.operations import redaction
from scheduler.operations.access import Caller, needs
from scheduler.operations.definitions.connection_drafts import spelled_connection
from scheduler.operations.definitions.spelled_structs import with_every_field
from scheduler.operations.naming import Filter, find_job, plain_job_name
from scheduler.operations.paths import Folder
from scheduler.operations.reports.states import jobs_matching
from scheduler.operations.steering.choosing import PartitionWithoutJobError, selection_for
from scheduler.operations.steering.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, history
from scheduler.store.history import Event, RunRecord


class JobListing(with_every_field(Job), frozen=True):  # type: ignore[misc,call-arg]
    """A job's fields as a job file spells them. `when` is always given."""

    name: str
    paused: bool


def job_listing(caller: Caller, definition: Definition) -> JobListing:
    job = redaction.job_for(caller, definition.job)
    values = {
        key: entry.field.show(getattr(job, entry.attribute))
        for key, entry in fields_of(Job).items()
    }
    return JobListing(name=definition.name, paused=definition.paused, **values | {"when": job.rule})


@needs("viewer")
def jobs(workspace: Workspace, only: Filter) -> list[JobListing]:
    """By name."""
    current, caller = workspace.definitions(), workspace.caller
    every = workspace.memo.get(
        (jobs, caller.sees_all),
        current,
        lambda: [job_listing(caller, current.jobs[name]) for name in sorted(current.jobs)],
    )
    passing = {definition.name for definition in jobs_matching(workspace, (), only)}
    return [listing for listing in every if listing.name in passing]


@needs("operator")
def connections(workspace: Workspace) -> list[dict[str, Any]]:
    here = Folder(str(workspace.here), str(workspace.root))
    found = sorted(workspace.definitions().connections.items())
    return [{"name": name, **spelled_connection(name, each, here)} for name, each in found]


@needs("viewer")
def runs(
    workspace: Workspace,
    name: str | None,
    only: Filter,
    limit: int,
    partitions: Sequence[str] = (),
    before_id: int | None = None,
) -> list[RunRecord]:
    """Newest first. A `limit` of 0 is none."""
    record_ended_runs(workspace)
    job_ids, admits = _job_ids(workspace, name, only), partition_test(workspace, name, partitions)
    with workspace.store.read() as connection:
        found = history.runs(
            connection,
            job_ids=job_ids,
            states=only.states,
            partitions=admits,
            limit=limit or None,
            before_id=before_id,
        )
        return [redaction.run_for(workspace.caller, run) for run in found]


def partition_test(
    workspace: Workspace, name: str | None, partitions: Sequence[str]
) -> Callable[[str], bool] | None:
    if not partitions:
        return None
    if name is None:
        raise PartitionWithoutJobError
    return selection_for(find_job(workspace.definitions(), name), partitions).admits_text


@needs("viewer")
def events(
    workspace: Workspace,
    name: str | None,
    only: Filter,
    limit: int,
    partitions: Sequence[str] = (),
    *,
    after_id: int | None = None,
    before_id: int | None = None,
) -> list[Event]:
    """Oldest first: those that follow `after_id`, or else the last. A `limit` of 0 is none."""
    record_ended_runs(workspace)
    job_ids, admits = _job_ids(workspace, name, only), partition_test(workspace, name, partitions)
    first, last = (None, limit or None) if after_id is None else (limit or None, None)
    with workspace.store.read() as connection:
        found = history.events(
            connection,
            after_id=after_id or 0,
            before_id=before_id,
            job_ids=job_ids,
            partitions=admits,
            first=first,
            last=last,
        )
    return [redaction.event_for(workspace.caller, event) for event in found]


def ids_named(workspace: Workspace, name: str) -> list[int]:
    """The job of this name, and any that had it when they were unregistered."""
    with workspace.store.read() as connection:
        found = declared.job_ids_named(connection, plain_job_name(name))
    return found or [find_job(workspace.definitions(), name).job_id]


def _job_ids(workspace: Workspace, name: str | None, only: Filter) -> set[int] | None:
    job_ids = set(ids_named(workspace, name)) if name is not None else None
    if only.owners or only.tags or only.namespaces:
        passing = {d.job_id for d in workspace.definitions().jobs.values() if only.admits_job(d)}
        return passing if job_ids is None else passing & job_ids
    return job_ids
