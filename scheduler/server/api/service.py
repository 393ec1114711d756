"""The scheduler as a whole."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from scheduler.operations import service
from scheduler.operations.cron import cron_times
from scheduler.operations.reports import overview, states
from scheduler.operations.reports.overview import JobSummary
from scheduler.operations.reports.states import RootFailure
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Moment, Paging, Text
from scheduler.server.routes import Page, Routes

routes = Routes()


@routes.get("/overview", overview.overview)
def job_summaries(workspace: Workspace, paging: Paging) -> Page[JobSummary]:
    """One state for each job, in lineage order by namespace."""
    return paging.of(overview.overview(workspace))


@routes.get("/failures", states.failures)
def failures(workspace: Workspace, paging: Paging) -> Page[RootFailure]:
    """Each failure that has none above it, with what it blocks by owner."""
    return paging.of(states.failures(workspace))


@routes.get("/scheduler", service.condition)
def scheduler(workspace: Workspace) -> service.Condition:
    """Whether a scheduler is leading."""
    return service.condition(workspace)


@routes.post("/down", service.ask_to_stop, status=204)
def down(workspace: Workspace, drain: bool = False) -> None:
    """Stop the scheduler, and this server with it. With `drain`, running jobs end first."""
    service.ask_to_stop(workspace, drain=drain)


@routes.get("/cron", cron_times.preview)
def cron(
    _: Workspace,
    expression: Text,
    timezone: Text | None = None,
    from_: Moment | None = None,
    count: Annotated[int, Meta(ge=1, le=1000)] = 5,
) -> list[datetime]:
    """The next times of a cron expression."""
    start = from_.isoformat() if from_ else None
    return cron_times.preview(expression, timezone, start, count).times
