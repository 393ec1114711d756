"""Starting and steering work."""

from typing import Annotated

from msgspec import Meta, Struct

from scheduler.core.errors import RefusedError
from scheduler.operations import acting, orders, progress, service
from scheduler.operations.drafts import Change
from scheduler.operations.orders import Order, Step
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import MOST_LISTED, JobFilters, Number, Partitions, Text
from scheduler.server.routes import Routes

routes = Routes()

_Several = Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MOST_LISTED)]
Names = Annotated[Text | _Several, Meta(description="One name, or several.")]
Force = Annotated[bool, Meta(description="Run descendants even if their inputs are the same.")]
DryRun = Annotated[bool, Meta(description="Store nothing, and answer with the steps.")]


class Placed(Struct, frozen=True):
    """The id of the stored request, or for a dry run its steps."""

    request: int | None
    steps: list[Step] | None = None
    #: Of the jobs whose SQL files had been edited.
    changes: list[Change] = []


class Changed(Struct, frozen=True):
    """The jobs, partitions or datasets that this had an effect on."""

    changed: list[str]


class Choice(JobFilters, frozen=True):
    job: Names | None = None
    all: bool = False
    partition: Partitions = ()

    def jobs_named(self) -> tuple[str, ...]:
        if not (self.job or self.all or self.jobs()):
            raise RefusedError('say which jobs: give "job", a filter such as "owner", or "all".')
        return _several(self.job)


@routes.post("/run", orders.to_run)
def run(
    workspace: Workspace,
    job: Names | None = None,
    partition: Partitions = (),
    dry_run: DryRun = False,
) -> Placed:
    """Bring these jobs, or all that data triggers, up to date. It does not wait for them."""
    return _placed(workspace, orders.to_run(workspace, _several(job), partition), dry_run)


@routes.post("/rerun", orders.to_rerun)
def rerun(
    workspace: Workspace,
    job: Names | None = None,
    failed: Annotated[bool, Meta(description="Every job that has failed.")] = False,
    partition: Partitions = (),
    force: Force = False,
    dry_run: DryRun = False,
) -> Placed:
    """Run jobs now, and then recover everything below them. It does not wait for them."""
    if failed == bool(job) or (failed and partition):
        raise RefusedError('say what to rerun: give either "job" or "failed".')
    if job:
        order = orders.to_rerun(workspace, _several(job), partition, force=force)
        return _placed(workspace, order, dry_run)
    return _placed(workspace, orders.to_recover(workspace, force=force), dry_run)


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
    return _placed(workspace, order, dry_run)


@routes.get("/requests", progress.unanswered)
def open_requests(workspace: Workspace) -> list[progress.Asked]:
    """The runs, reruns and backfills that are still being served."""
    return progress.unanswered(workspace)


@routes.get("/requests/{request}", progress.progress)
def one_request(workspace: Workspace, request: Number) -> progress.Progress:
    """How far a run, rerun or backfill has come. It is over once it has a `verdict`."""
    return progress.progress(workspace, request)


@routes.post("/notify", acting.notify)
def notify(workspace: Workspace, dataset: Names, partition: Partitions = ()) -> Changed:
    """Say that datasets have changed. Files get a new version only if their content differs."""
    return Changed(list(acting.notify(workspace, _several(dataset), partition).changed))


@routes.post("/pause", acting.set_paused)
def pause(workspace: Workspace, choice: Choice) -> Changed:
    """Keep jobs from starting."""
    asked = (choice.jobs_named(), choice.jobs(), choice.partition)
    return Changed(acting.set_paused(workspace, *asked, paused=True))


@routes.post("/resume", acting.set_paused)
def resume(workspace: Workspace, choice: Choice) -> Changed:
    """Let paused jobs start again."""
    asked = (choice.jobs_named(), choice.jobs(), choice.partition)
    return Changed(acting.set_paused(workspace, *asked, paused=False))


@routes.post("/cancel", acting.cancel)
def cancel(workspace: Workspace, choice: Choice) -> Changed:
    """Stop jobs, and wait until their processes are gone."""
    names = [f"job:{name.removeprefix('job:')}" for name in choice.jobs_named()]
    return Changed(list(acting.cancel(workspace, names, choice.jobs(), choice.partition).changed))


@routes.post("/runs/{run}/cancel", acting.cancel_run)
def cancel_run(workspace: Workspace, run: Number) -> Changed:
    """Stop one run, and wait until its processes are gone."""
    return Changed(list(acting.cancel_run(workspace, run).changed))


@routes.post("/accept", acting.accept)
def accept(
    workspace: Workspace,
    job: Text | None = None,
    dataset: Text | None = None,
    partition: Partitions = (),
) -> Changed:
    """Take a failed job's outputs, or a dataset that its checks hold, as good."""
    if (job is None) == (dataset is None):
        raise RefusedError('say what to accept: give either "job" or "dataset".')
    name = f"job:{job.removeprefix('job:')}" if job else f"dataset:{dataset}"
    return Changed(list(acting.accept(workspace, name, partition).changed))


@routes.post("/down", service.ask_to_stop, status=204)
def down(workspace: Workspace, drain: bool = False) -> None:
    """Stop the scheduler, and this server with it. With `drain`, running jobs end first."""
    service.ask_to_stop(workspace, drain=drain)


def _several(names: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names or ()


def _placed(workspace: Workspace, order: Order | None, dry_run: bool) -> Placed:
    if order is None:
        return Placed(None, [] if dry_run else None)
    if dry_run:
        return Placed(None, orders.rehearse(workspace, order), order.changes)
    return Placed(orders.place(workspace, order), None, order.changes)
