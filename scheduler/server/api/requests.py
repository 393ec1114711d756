"""Requests to run, rerun and backfill, and following them."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.errors import RefusedError
from scheduler.operations.steering import orders, progress
from scheduler.operations.steering.orders import Placed
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import DryRun, NameOrNames, Number, Partitions, Text, several
from scheduler.server.routes import Routes

routes = Routes()

Force = Annotated[bool, Meta(description="Run descendants even if their inputs are the same.")]


@routes.post("/run", orders.to_run)
def run(
    workspace: Workspace,
    job: NameOrNames | None = None,
    partition: Partitions = (),
    dry_run: DryRun = False,
) -> Placed:
    """Bring these jobs, or all that data triggers, up to date. It does not wait for them."""
    order = orders.to_run(workspace, several(job), partition)
    return orders.submit(workspace, order, dry_run=dry_run)


@routes.post("/rerun", orders.to_rerun)
def rerun(
    workspace: Workspace,
    job: NameOrNames | None = None,
    failed: Annotated[bool, Meta(description="Every job that has failed.")] = False,
    partition: Partitions = (),
    force: Force = False,
    dry_run: DryRun = False,
) -> Placed:
    """Run jobs now, and then recover everything below them. It does not wait for them."""
    if failed == bool(job) or (failed and partition):
        raise RefusedError("say what to rerun: either name a job, or give --failed.")
    order = (
        orders.to_rerun(workspace, several(job), partition, force=force)
        if job
        else orders.to_recover(workspace, force=force)
    )
    return orders.submit(workspace, order, dry_run=dry_run)


@routes.post("/backfill", orders.to_backfill)
def backfill(
    workspace: Workspace,
    job: Text,
    from_: Text,
    to: Text,
    partition: Partitions = (),
    force: Force = False,
    max_slots: Annotated[int, Meta(ge=1, le=10_000)] | None = None,
    dry_run: DryRun = False,
) -> Placed:
    """Run a job for a range of partitions, and what follows from them."""
    order = orders.to_backfill(workspace, job, (from_, to), partition, force=force, slots=max_slots)
    return orders.submit(workspace, order, dry_run=dry_run)


@routes.get("/requests", progress.unanswered)
def open_requests(workspace: Workspace) -> list[progress.Asked]:
    """The runs, reruns and backfills that are still being served."""
    return progress.unanswered(workspace)


@routes.get("/requests/{request}", progress.progress)
def one_request(workspace: Workspace, request: Number) -> progress.Progress:
    """How far a run, rerun or backfill has come. It is over once it has a `verdict`."""
    return progress.progress(workspace, request)


@routes.get("/requests/{request}/extent", progress.extent)
def request_extent(workspace: Workspace, request: Number) -> progress.Extent:
    """What a request asks for, and once it is taken up, how much that is."""
    return progress.extent(workspace, request)


@routes.get("/requests/{request}/news", progress.news)
def request_news(workspace: Workspace, request: Number, after: Number = 0) -> progress.News:
    """The starts and ends of all runs since a request or a later event, and last its answer."""
    return progress.news(workspace, request, after)


@routes.get("/requests/{request}/holdup", progress.holdup)
def request_holdup(workspace: Workspace, request: Number) -> str:
    """In a sentence, what the first of a request's tasks is waiting for."""
    return progress.holdup(workspace, request)


@routes.get("/requests/{request}/obstacles", progress.obstacles)
def request_obstacles(workspace: Workspace, request: Number) -> progress.Obstacles:
    """The failures and holds at the root of what a failed request has left undone."""
    return progress.obstacles(workspace, request)


@routes.post("/requests/{request}/withdraw", progress.withdraw, status=204)
def withdraw(workspace: Workspace, request: Number) -> None:
    """Take a request back, and wait until the runs that only it asked for are gone."""
    progress.withdraw(workspace, request)
