"""The state of tasks, and the reasons for it."""

from collections import Counter

from msgspec import Struct

from scheduler.core.reasons import State
from scheduler.operations.catalog.freshness.reporting import Freshness, standings
from scheduler.operations.reports import states
from scheduler.operations.reports.states import RootFailure, TaskStatus
from scheduler.operations.steering.holding import RootHold
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import (
    JobFilters,
    Paging,
    Partitions,
    Text,
    Texts,
)
from scheduler.server.routes import Page, Routes

routes = Routes()


class Status(Struct, frozen=True):
    tasks: list[TaskStatus]
    failures: list[RootFailure]
    holds: list[RootHold]
    #: By state, how many partitions at rest were counted rather than listed.
    unlisted: dict[State, int]
    late: list[Freshness]
    #: `sched up` is leading.
    watched: bool


@routes.get("/status", states.status)
def status(
    workspace: Workspace,
    filters: JobFilters,
    paging: Paging,
    job: Texts = (),
    partition: Partitions = (),
) -> Page[TaskStatus]:
    """The state of each task, and the reason for it."""
    return paging.of(states.status(workspace, job, filters.jobs(), partition, list_all=True).tasks)


@routes.get("/why", states.why)
def why(
    workspace: Workspace, paging: Paging, job: Text, partition: Partitions = ()
) -> Page[TaskStatus]:
    """Why a job is, or is not, running, followed up to the root."""
    return paging.of(states.why(workspace, job, partition).tasks)


@routes.get("/status/report", states.status)
def status_report(
    workspace: Workspace, filters: JobFilters, job: Texts = (), partition: Partitions = ()
) -> Status:
    """All that `sched status` shows: the tasks, what holds them up, and the late datasets."""
    only = filters.jobs()
    report = states.status(workspace, job, only, partition, list_all=bool(job))
    expected = [] if job or only.states else standings(workspace, only)
    return _status(report, [each for each in expected if each.late])


@routes.get("/why/report", states.why)
def why_report(workspace: Workspace, job: Text, partition: Partitions = ()) -> Status:
    """All that `sched why` shows: the tasks, and the failures at their root."""
    return _status(states.why(workspace, job, partition), [])


def _status(report: states.Report, late: list[Freshness]) -> Status:
    unlisted: Counter[State] = Counter()
    for (_, state), count in report.unlisted.items():
        unlisted[state] += count
    return Status(report.tasks, report.failures, report.holds, unlisted, late, report.is_watched)
