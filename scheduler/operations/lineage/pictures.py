"""The part of the graph that someone looks at, laid out, and kept for the next look."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from scheduler.core.errors import NotFoundError
from scheduler.core.findings import IMPORTED
from scheduler.core.layout import Layout
from scheduler.core.tasks import reach
from scheduler.lineage.drawing import Drawing, Extras, draw
from scheduler.lineage.found import Found
from scheduler.lineage.shapes import Lineage, Node
from scheduler.operations.access import needs
from scheduler.operations.lineage import tracing
from scheduler.operations.lineage.eras import Era, Eras, Recent, eras_of
from scheduler.operations.naming import plain_dataset_name, plain_job_name
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import declared
from scheduler.store.history import moment
from scheduler.store.past_runs import Ids, Jobs

_PICTURES_KEPT = 12
#: The changes by which imported lineage adds to the graph.
GROWTH = ("first seen", "linked")


class View(NamedTuple):
    """A neighbourhood. Where one is asked for, None stands for the whole graph."""

    name: str
    depth: int
    #: Nodes whose neighbours are shown too, each as `kind:name`.
    expand_up: tuple[str, ...] = ()
    expand_down: tuple[str, ...] = ()
    #: With a column, the whole of its lineage is meant instead.
    column: str | None = None


@dataclass(frozen=True)
class Picture:
    era: Era
    drawing: Drawing
    #: The store's id of each node's job or dataset. One that no definition names has 0.
    ids: list[int]
    jobs: Jobs
    #: The same and all above them, whose failures would block them.
    jobs_and_ancestors: Jobs
    datasets: Ids


@needs("viewer")
def layout(workspace: Workspace, view: View | None, at: datetime | None) -> Drawing:
    return picture(workspace, view, at).drawing


def picture(workspace: Workspace, view: View | None, at: datetime | None) -> Picture:
    horizon.refuse_graph_at(workspace, at)
    eras, when = eras_of(workspace), at.timestamp() if at else None
    if when is not None and view is None:
        when = _end_of_growth(workspace, eras, when)
    era = (None if when is None else eras.past(when)) or eras.present
    # Links between columns also come and go within an era.
    of_columns = (when, workspace.store.counters().of_columns) if view and view.column else None
    key = era, view, of_columns
    return workspace.traced(_kept).get(key, lambda: _picture(workspace, era, view, when))


def _kept(_: Workspace) -> Recent[Picture]:
    return Recent(_PICTURES_KEPT)


def _end_of_growth(workspace: Workspace, eras: Eras, at: float) -> float | None:
    """The last moment up to which the graph only gains imported lineage, or None for now.

    A query log makes thousands of eras. One drawing serves them all, by saying when each part came.
    """
    breaks = workspace.traced(_breaks_in_growth)
    for coming in breaks[bisect_right(breaks, at) :][:1]:
        return max([at, *eras.times[: bisect_left(eras.times, coming)][-1:]])
    return None


def _breaks_in_growth(workspace: Workspace) -> list[float]:
    return [change.at for change in eras_of(workspace).changes if change.verb not in GROWTH]


def _picture(workspace: Workspace, era: Era, view: View | None, at: float | None) -> Picture:
    if view:
        drawing = _part(workspace, era, view, at)
    else:
        drawing = _whole(era, eras_of(workspace).found.at(at))
    dataset_ids = workspace.derived(_dataset_ids)
    job_ids = {name: definition.job_id for name, definition in era.definitions.jobs.items()}
    ids = [(job_ids if n.kind == "job" else dataset_ids).get(n.name, 0) for n in drawing.nodes]
    names = [node.name for node in drawing.nodes if node.kind == "job" and node.name in job_ids]
    if view is None:
        everything = Jobs(None, _jobs(era, names).partitioned)
        return Picture(era, drawing, ids, everything, everything, None)
    above = _jobs(era, reach(names, era.declared.upstream.__getitem__))
    datasets = [i for i, node in zip(ids, drawing.nodes, strict=True) if node.kind == "dataset"]
    return Picture(era, drawing, ids, _jobs(era, names), above, datasets)


def _whole(era: Era, found: Found) -> Drawing:
    # The newest first, so that of several sightings the oldest is kept.
    nodes = sorted(found.nodes, key=lambda each: -each.since)
    links = sorted(found.links, key=lambda link: -link.since)
    seen = {Node(*each.node[:2]): each.since for each in nodes}
    linked = {(Node(*link.start[:2]), Node(*link.end[:2])): link.since for link in links}
    lineage, extras = era.graph.whole(), {}
    for each in lineage.nodes:
        node = Node(each.kind, each.name)
        extras[node] = Extras(era.graph.tags_of(node), since=seen[node] if each.imported else 0)
    imported = (edge.nodes for edge in lineage.edges if edge.source in IMPORTED)
    return draw(lineage, extras, None, {ends: linked.get(ends, 0) for ends in imported})


def _part(workspace: Workspace, era: Era, view: View, at: float | None) -> Drawing:
    try:
        graph, centre = era.around(workspace, view.name)
    except NotFoundError:
        if not _was_ever_known(workspace, view.name):
            raise
        return _nothing()
    if view.column:
        return _column(workspace, era, view, at)
    near = graph.reached(centre, up=True, down=True, depth=view.depth)
    shown = graph.expanded(near, _nodes(view.expand_up), _nodes(view.expand_down))
    extras = {n: Extras(graph.tags_of(n), *graph.hidden_beside(n, shown)) for n in shown}
    return draw(graph.part(shown), extras, centre, {})


def _column(workspace: Workspace, era: Era, view: View, at: float | None) -> Drawing:
    asked = tracing.Question(view.name, at=None if at is None else moment(at), column=view.column)
    try:
        lineage, centre = tracing.lineage(workspace, asked)
    except NotFoundError:
        if at is None:
            raise
        return _nothing()
    nodes = (Node(node.kind, node.name) for node in lineage.nodes)
    return draw(lineage, {node: Extras(era.graph.tags_of(node)) for node in nodes}, centre, {})


def _nothing() -> Drawing:
    return draw(Lineage([], []), {}, None, {})


def _was_ever_known(workspace: Workspace, name: str) -> bool:
    with workspace.store.read() as connection:
        if declared.job_ids_named(connection, plain_job_name(name)):
            return True
    bare = plain_dataset_name(plain_job_name(name))
    found = (each.node.name for each in eras_of(workspace).found.nodes)
    return bare in workspace.derived(_dataset_ids) or bare in found


def _nodes(keys: Iterable[str]) -> list[Node]:
    return [Node(kind, name) for kind, _, name in (key.partition(":") for key in keys)]


def _jobs(era: Era, names: Iterable[str]) -> Jobs:
    definitions = [era.definitions.jobs[name] for name in names]
    keyed = (d for d in definitions if any("{" in text for text in d.job.reads + d.job.outputs))
    partitioned = {d.job_id for d in keyed if Layout(d.job).is_partitioned}
    return Jobs([definition.job_id for definition in definitions], partitioned)


def _dataset_ids(workspace: Workspace) -> dict[str, int]:
    with workspace.store.read() as connection:
        return declared.dataset_ids(connection)
