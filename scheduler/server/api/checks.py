"""Checks, and what they have found."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.checks import Check
from scheduler.operations.catalog.checks import managing, running
from scheduler.operations.catalog.checks.managing import CheckListing
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.workspace import Workspace
from scheduler.server.api.given import given_fields, values_of
from scheduler.server.api.parameters import HistoryPaging, Number, Paging, Partitions, Text
from scheduler.server.routes import Page, Routes
from scheduler.store.check_history import ResultRecord

routes = Routes()

CheckFields = given_fields(Check)
Name = Annotated[Text, Meta(description="A check's name, or its rule.")]
Recent = Annotated[int, Meta(ge=0, le=50, description="With `dataset`: results to give of each.")]


@routes.get("/checks", managing.listing)
def listing(
    workspace: Workspace, paging: Paging, dataset: Text | None = None, recent: Recent = 0
) -> Page[CheckListing]:
    """The checks, each with its last result and who changed it."""
    return paging.of(managing.listing(workspace, dataset, recent if dataset else 0))


@routes.add("PUT", "/check", managing.add)
def add(workspace: Workspace, given: CheckFields) -> list[Change]:  # type: ignore[valid-type]
    """Add a check, or replace the one with its name. It needs `dataset` and `rule`."""
    return managing.add(workspace, values_of(given))


@routes.add("DELETE", "/check", managing.remove)
def remove(
    workspace: Workspace, name: Name | None = None, dataset: Text | None = None
) -> list[Change]:
    """Remove a check. Its results stay."""
    return managing.remove(workspace, dataset, name)


@routes.post("/checks/run", running.run)
def run_checks(
    workspace: Workspace,
    dataset: Text | None = None,
    name: Name | None = None,
    partition: Partitions = (),
) -> list[ResultRecord]:
    """Run checks now, and wait for their results."""
    return running.run(workspace, dataset, name, partition)


@routes.post("/checks/accept", running.accept)
def accept_check(
    workspace: Workspace, dataset: Text, name: Name | None = None, partition: Partitions = ()
) -> list[ResultRecord]:
    """Have row_count_change and schema_compatible compare with the data that they failed on."""
    return running.accept(workspace, dataset, name, partition)


@routes.get("/checks/results", managing.results)
def results(
    workspace: Workspace,
    paging: HistoryPaging,
    dataset: Text | None = None,
    name: Name | None = None,
    run: Number | None = None,
) -> Page[ResultRecord]:
    """What checks have found, newest first. A viewer gets no `samples` and no `detail`."""
    more = paging.limit + 1
    found = managing.results(workspace, dataset, name, run=run, limit=more, before=paging.cursor)
    return paging.of(found, lambda result: result.id or 0)
