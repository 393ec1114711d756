"""Runs, events, and whatever a name means."""

from scheduler.operations.reports import details, listings, showing
from scheduler.operations.reports.details import Comparison
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Filters, HistoryPaging, Number, Partitions, Text
from scheduler.server.routes import Page, Routes
from scheduler.store.history import Event, RunRecord, RunState

routes = Routes()


@routes.get("/runs", listings.runs)
def runs(
    workspace: Workspace,
    filters: Filters,
    paging: HistoryPaging,
    job: Text | None = None,
    partition: Partitions = (),
    state: tuple[RunState, ...] = (),
) -> Page[RunRecord]:
    """Runs, newest first."""
    asked = (job, filters.only(state), paging.limit + 1, partition, paging.cursor)
    return paging.of(listings.runs(workspace, *asked), lambda run: run.id)


@routes.get("/runs/{run}", details.run)
def one_run(workspace: Workspace, run: Number) -> RunRecord:
    """One run, with its cause, the versions that it read and wrote, and its figures."""
    return details.run(workspace, run)


@routes.get("/run", details.run)
def named_run(workspace: Workspace, name: Text, partition: Partitions = ()) -> RunRecord:
    """The run with this number, or the latest of the job with this name."""
    return details.find_run(workspace, name, partition)


@routes.get("/show", showing.in_full)
def show(workspace: Workspace, name: Text, partition: Partitions = ()) -> showing.Shown:
    """The job, dataset or run that a name means, in full, with the incidents that bear on it."""
    return showing.in_full(workspace, name, partition)


@routes.get("/diff", details.compare)
def diff(workspace: Workspace, before: Number, after: Number) -> Comparison:
    """How two runs differ."""
    return details.compare(workspace, f"run:{before}", f"run:{after}")


@routes.get("/events", listings.events)
def events(
    workspace: Workspace,
    filters: Filters,
    paging: HistoryPaging,
    job: Text | None = None,
    partition: Partitions = (),
    after: Number | None = None,
) -> Page[Event]:
    """What has happened, oldest first within a page.

    Pages go back from the newest event, or with `after` forwards from that id.
    """
    asked = (workspace, job, filters.only(), paging.limit + 1, partition)
    if after is None:
        found = listings.events(*asked, before_id=paging.cursor)
        return Page(found[-paging.limit :], found[1].id if found[paging.limit :] else None)
    found = listings.events(*asked, after_id=paging.cursor or after)
    return paging.of(found, lambda event: event.id)
