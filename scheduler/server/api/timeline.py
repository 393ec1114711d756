"""Runs and marks by time."""

from typing import Annotated

from msgspec import Meta

from scheduler.operations.reports import chains, timeline
from scheduler.operations.reports.chains import Chain
from scheduler.operations.reports.timeline import Asked, Timeline
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Filters, Moment, Number, Texts
from scheduler.server.routes import Routes

routes = Routes()

Resolution = Annotated[
    float, Meta(ge=1e-6, le=1e9, description="Runs and marks closer than this merge into one.")
]


@routes.get("/timeline", timeline.timeline)
def lanes(
    workspace: Workspace,
    filters: Filters,
    job: Texts = (),
    from_: Moment | None = None,
    to: Moment | None = None,
    resolution_s: Resolution | None = None,
    limit: Annotated[int, Meta(ge=1, le=200, description="How many lanes.")] = 50,
    cursor: Annotated[int, Meta(ge=0, le=2**53, description="The last `next_cursor`.")] = 0,
) -> Timeline:
    """One lane for each job, in lineage order, with its runs as bars and with marks.

    Without `from` and `to`, the window holds the recent runs of these lanes. The resolution is
    a 500th of the window unless it is given, and never less than a 2,000th.
    """
    asked = Asked(from_, to, resolution_s)
    return timeline.timeline(workspace, job, filters.only(), asked, slice(cursor, cursor + limit))


@routes.get("/runs/{run}/chain", chains.chain)
def chain(
    workspace: Workspace,
    run: Number,
    limit: Annotated[int, Meta(ge=1, le=2000, description="How many links each way.")] = 500,
) -> Chain:
    """The runs and outside changes that led to a run, and the runs that it led to."""
    return chains.chain(workspace, run, limit)
