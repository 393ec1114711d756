"""Profiles."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.profiles import Profile
from scheduler.operations.catalog.profiles import profiling
from scheduler.operations.catalog.profiles.profiling import Latest
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import HistoryPaging, Partitions, Text, Texts
from scheduler.server.routes import Page, Routes

routes = Routes()


@routes.post("/profile", profiling.profile)
def profile(
    workspace: Workspace,
    dataset: Text,
    columns: Texts = (),
    partition: Partitions = (),
    *,
    in_child: bool = True,
) -> Profile:
    """Profile a dataset now, and answer when that is done."""
    return profiling.profile(workspace, dataset, columns, partition, in_child=in_child)


@routes.get("/profile", profiling.latest)
def latest_profile(workspace: Workspace, dataset: Text) -> Latest:
    """A dataset's latest profile. A viewer gets no min, max or samples."""
    return profiling.latest(workspace, dataset)


@routes.get("/profiles", profiling.history)
def profile_history(
    workspace: Workspace,
    paging: HistoryPaging,
    dataset: Text,
    column: Annotated[tuple[Text, ...], Meta(max_length=20, description="Default: none.")] = (),
    partition: Partitions = (),
) -> Page[Profile]:
    """A dataset's profiles, newest first, with the measures of these columns."""
    found = profiling.history(
        workspace, dataset, column, partition, paging.limit + 1, paging.cursor
    )
    return paging.of(found, lambda each: each.id)
