"""The state of tasks, and the reasons for it."""

from scheduler.operations.reports import states, status_reports
from scheduler.operations.reports.states import TaskStatus
from scheduler.operations.reports.status_reports import Status
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import JobFilters, Paging, Partitions, Text, Texts
from scheduler.server.routes import Page, Routes

routes = Routes()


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


@routes.get("/status/report", status_reports.status)
def status_report(
    workspace: Workspace, filters: JobFilters, job: Texts = (), partition: Partitions = ()
) -> Status:
    """All that `sched status` shows: the tasks, what holds them up, and the late datasets."""
    return status_reports.status(workspace, job, filters.jobs(), partition)


@routes.get("/why/report", status_reports.why)
def why_report(workspace: Workspace, job: Text, partition: Partitions = ()) -> Status:
    """All that `sched why` shows: the tasks, and the failures at their root."""
    return status_reports.why(workspace, job, partition)
