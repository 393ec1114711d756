"""Incidents, and all that holds descendants although no run has failed."""

from typing import Annotated, Literal

from msgspec import Meta

from scheduler.operations.catalog import incidents
from scheduler.operations.steering import holding
from scheduler.operations.steering.holding import RootHold
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Number, Paging, Partitions, Text
from scheduler.server.routes import Page, Routes
from scheduler.store.incidents import Incident

routes = Routes()

Words = Annotated[str, Meta(max_length=incidents.LONGEST_MESSAGE)]


@routes.get("/incidents", incidents.listing)
def list_incidents(
    workspace: Workspace,
    paging: Paging,
    dataset: Text | None = None,
    resolved: Annotated[bool, Meta(description="Also those that are resolved.")] = False,
) -> Page[Incident]:
    """The open incidents, newest first."""
    return paging.of(incidents.listing(workspace, dataset, resolved_too=resolved))


@routes.get("/incidents/bearing", incidents.bearing_on)
def incidents_bearing_on(
    workspace: Workspace, paging: Paging, kind: Literal["job", "dataset"], name: Text
) -> Page[Incident]:
    """The open incidents on a dataset, or on anything upstream of it or of a job."""
    return paging.of(incidents.bearing_on(workspace, kind, name))


@routes.post("/incidents", incidents.open_incident)
def open_incident(
    workspace: Workspace,
    dataset: Text,
    message: Words,
    hold: Annotated[bool, Meta(description="Block its descendants until it is resolved.")] = False,
    partition: Partitions = (),
) -> Incident:
    """Say that something is wrong with a dataset."""
    return incidents.open_incident(workspace, dataset, message, hold=hold, partitions=partition)


@routes.post("/incidents/resolve", incidents.resolve)
def resolve_incidents(
    workspace: Workspace,
    incident: Annotated[Number | Text, Meta(description="A number, or a dataset for all of its.")],
    note: Words = "",
) -> list[Incident]:
    """End incidents. What they blocked runs once, if it has anything to do."""
    return incidents.resolve(workspace, str(incident), note)


@routes.get("/holds", holding.holds)
def holds(workspace: Workspace, paging: Paging, dataset: Text | None = None) -> Page[RootHold]:
    """Each hold, of an incident or of failed checks, with what it blocks by owner."""
    return paging.of(holding.holds(workspace, dataset))
