"""Profiles."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.profiles import Profile
from scheduler.operations.catalog import profiles
from scheduler.operations.catalog.profiles import Latest
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import HistoryPaging, Partitions, Text, Texts
from scheduler.server.routes import Page, Routes

routes = Routes()


@routes.post("/profile", profiles.profile)
def profile(
    workspace: Workspace, name: Text, columns: Texts = (), partition: Partitions = ()
) -> Profile:
    """Profile a dataset now, and answer when that is done."""
    return profiles.profile(workspace, name, columns, partition, apart=True)


@routes.get("/profile", profiles.latest)
def latest_profile(workspace: Workspace, name: Text) -> Latest:
    """A dataset's latest profile. A viewer gets no min, max or samples."""
    return profiles.latest(workspace, name)


@routes.get("/profiles", profiles.history)
def profile_history(
    workspace: Workspace,
    paging: HistoryPaging,
    name: Text,
    column: Annotated[tuple[Text, ...], Meta(max_length=20, description="Default: none.")] = (),
    partition: Partitions = (),
) -> Page[Profile]:
    """A dataset's profiles, newest first, with the measures of these columns."""
    found = profiles.history(workspace, name, column, partition, paging.limit + 1, paging.cursor)
    return paging.of(found, lambda each: each.id)
