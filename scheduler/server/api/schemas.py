"""The schema registry."""

from typing import Annotated

from msgspec import Meta

from scheduler.operations.catalog.schemas import history
from scheduler.operations.catalog.schemas.history import SchemaDetails, Versions
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import ALL, Text
from scheduler.server.routes import Routes

routes = Routes()

Version = Annotated[int, Meta(ge=1, le=2**31 - 1)]


@routes.get("/schema", history.schema)
def schema(
    workspace: Workspace, dataset: Text, version: Version | None = None, diff: bool = False
) -> SchemaDetails:
    """A dataset's columns as recorded. `diff` adds what changed, and what that breaks."""
    return history.schema(workspace, dataset, version, diff=diff)


@routes.get("/schema/versions", history.versions)
def schema_versions(
    workspace: Workspace,
    dataset: Text,
    limit: Annotated[int, Meta(ge=1, le=ALL)] = 20,
    up_to: Version | None = None,
) -> Versions:
    """The versions of a dataset's schema with their changes, newest first."""
    return history.versions(workspace, dataset, limit, up_to)


@routes.post("/schema/refresh", history.refresh)
def refresh_schema(workspace: Workspace, dataset: Text) -> SchemaDetails:
    """Read a dataset's columns from its data now."""
    return history.refresh(workspace, dataset)


@routes.post("/schema/catch-up", history.catch_up)
def catch_up(workspace: Workspace, dataset: Text) -> bool:
    """Read a dataset's columns, unless they were imported. False if it is being written."""
    return history.catch_up(workspace, dataset)
