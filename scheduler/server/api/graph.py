"""Lineage and impact."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from scheduler.lineage.drawing import Drawing
from scheduler.lineage.shapes import Impact, Lineage, Node
from scheduler.operations.lineage import past_states, pictures, tracing
from scheduler.operations.lineage.pictures import View
from scheduler.operations.reports import activity_track
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Moment, Number, Partitions, Text
from scheduler.server.routes import Routes

routes = Routes()

Depth = Annotated[int, Meta(ge=0, le=1_000_000, description="At most this many jobs away.")]
At = Annotated[datetime, Meta(tz=True, description="As it was then. The default is now.")]
Expanded = Annotated[
    tuple[Text, ...], Meta(max_length=200, description="Each job:NAME or dataset:NAME.")
]


class Traced(Lineage, frozen=True, omit_defaults=True):
    #: The kind and the name of the node that was asked about.
    start: Node | None = None


class Viewed(Struct, frozen=True):
    """The whole graph, or the neighbourhood of a name with some nodes expanded, or the lineage
    of one of its columns.
    """

    name: Text | None = None
    depth: Depth = 2
    expand_up: Expanded = ()
    expand_down: Expanded = ()
    column: Text | None = None

    def view(self) -> View | None:
        if not self.name:
            return None
        return View(self.name, self.depth, self.expand_up, self.expand_down, self.column)


@routes.get("/lineage", tracing.lineage)
def lineage(
    workspace: Workspace,
    name: Text | None = None,
    up: bool = False,
    down: bool = False,
    depth: Depth | None = None,
    partition: Partitions = (),
    at: At | None = None,
    column: Text | None = None,
    version: Annotated[Number, Meta(description="Trace this version back. 0 is the latest.")]
    | None = None,
) -> Traced:
    """Where the data of a job or dataset comes from and goes, or with no name the whole graph."""
    asked = tracing.Question(name, up, down, depth, at, partition, column, version)
    found, start = tracing.lineage(workspace, asked)
    return Traced(found.nodes, found.edges, start)


@routes.get("/impact", tracing.impact)
def impact(
    workspace: Workspace, dataset: Text, at: At | None = None, column: Text | None = None
) -> Impact:
    """What, and whose, lies downstream."""
    return tracing.impact(workspace, dataset, at, column)


@routes.get("/lineage/columns", tracing.columns)
def lineage_columns(workspace: Workspace, dataset: Text, at: At | None = None) -> list[str]:
    """The columns of a dataset that its schema or any lineage names."""
    return tracing.columns(workspace, dataset, at)


@routes.get("/lineage/relatives", tracing.relatives)
def lineage_relatives(workspace: Workspace, name: Text, at: At | None = None) -> tracing.Relatives:
    """How many jobs and datasets lie upstream and downstream, and whose they are."""
    return tracing.relatives(workspace, name, at)


@routes.get("/lineage/layout", pictures.layout)
def lineage_layout(workspace: Workspace, viewed: Viewed, at: At | None = None) -> Drawing:
    """The graph laid out from left to right. It is empty around a name that was not in it then.

    The whole graph of a past moment may hold what was imported later: each part says since when.
    """
    return pictures.layout(workspace, viewed.view(), at)


@routes.get("/lineage/states", past_states.states)
def lineage_states(
    workspace: Workspace, viewed: Viewed, at: At | None = None, since: Moment | None = None
) -> past_states.States:
    """The state of each node of that layout, as its runs and versions tell it."""
    return past_states.states(workspace, viewed.view(), at, since)


@routes.get("/lineage/steps", activity_track.steps)
def lineage_steps(
    workspace: Workspace, viewed: Viewed, at: At | None = None
) -> activity_track.Steps:
    """The nearest moments, before and after, at which a definition or one of these jobs changed."""
    return activity_track.steps(workspace, viewed.view(), at)


@routes.get("/lineage/activity", activity_track.activity)
def lineage_activity(
    workspace: Workspace,
    viewed: Viewed,
    from_: Moment | None = None,
    to: Moment | None = None,
    stretches: Annotated[int, Meta(ge=1, le=1000)] = 200,
) -> activity_track.Activity:
    """Runs, failures and changes of definitions in equal stretches, by default of all history."""
    return activity_track.activity(workspace, viewed.view(), from_, to, stretches)
