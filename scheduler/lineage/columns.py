"""Lineage one level finer than datasets: which columns a column's values go into, or come from.

Where nothing says what a step does with columns, as with a shell command, it is taken to pass any
of them into all. From there on, whole datasets are followed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from scheduler.core.findings import EVERY_COLUMN, SCHEMA_FROM, End, Link
from scheduler.lineage.graph import Hop, LineageGraph
from scheduler.lineage.shapes import Edge, Impact, Lineage, Node, NodeListing

#: Where these give any column of a target, they give all, so a table that is left out only filters.
_THOROUGH = ("sql", "query log", "spark plan")


class Place(NamedTuple):
    """A column, or with none, all of a dataset or job."""

    node: Node
    column: str = ""

    @property
    def as_node(self) -> Node:
        return Node("column", f"{self.node.name}.{self.column}") if self.column else self.node


class _Step(NamedTuple):
    start: Place
    end: Place
    hop: Hop
    source: str


class ColumnGraph:
    def __init__(self, graph: LineageGraph, links: Iterable[Link]) -> None:
        self._graph = graph
        self._links: dict[tuple[Node, Node], list[Link]] = defaultdict(list)
        for link in links:
            self._links[_table(link.start), _table(link.end)].append(link)
        self._described = {
            target for (_, target), own in self._links.items() if own[0].source != SCHEMA_FROM
        }

    def on(self, graph: LineageGraph) -> "ColumnGraph":
        """The same columns, over a graph with more edges."""
        other = ColumnGraph(graph, ())
        other._links, other._described = self._links, self._described
        return other

    def columns_of(self, dataset: Node) -> list[str]:
        """Those that some link names."""
        return sorted(self._named_in(dataset) - {EVERY_COLUMN})

    def passes_any(self, dataset: Node) -> bool:
        """Whether a link takes columns of it that it does not name."""
        return EVERY_COLUMN in self._named_in(dataset)

    def around(self, start: Place, *, up: bool, down: bool, depth: int | None) -> Lineage:
        """`depth` counts the steps from one dataset to the next."""
        steps = [
            step
            for wanted, downwards in ((up, False), (down, True))
            for step in (self._walk([start], downwards, depth) if wanted else ())
        ]
        places, edges = {start: None}, {}
        for step in steps:
            path = _path(step)
            places |= dict.fromkeys(path)
            for a, b in pairwise(path):
                edges[a, b] = Edge.between(a.as_node, b.as_node, step.source)
        return Lineage([self._listing(place) for place in sorted(places)], list(edges.values()))

    def impact(self, starts: Sequence[Place]) -> Impact:
        steps = list(self._walk(starts, True, None))
        nodes = {node for step in steps for node in (step.end.node, step.hop.job) if node}
        columns = {step.end.as_node.name for step in steps if step.end.column}
        nodes -= {start.node for start in starts}
        columns -= {start.as_node.name for start in starts}
        return self._graph.impact_on(nodes, sorted(columns))

    def _listing(self, place: Place) -> NodeListing:
        whole = self._graph.listing(place.node)
        if not place.column:
            return whole
        return NodeListing(*place.as_node, whole.owner, whole.imported, ":".join(place.node))

    def _named_in(self, dataset: Node) -> set[str]:
        own = _table(dataset)
        return {
            (link.start if source == own else link.end).column
            for (source, target), links in self._links.items()
            if own in (source, target)
            for link in links
        }

    def _walk(self, starts: Sequence[Place], downwards: bool, depth: int | None) -> Iterator[_Step]:
        """Each step points the way that the data goes."""
        reached, edge, taken = set(starts), list(starts), 0
        while edge and (depth is None or taken < depth):
            steps = [step for place in edge for step in self._steps(place, downwards)]
            yield from steps
            beyond = {step.end if downwards else step.start: None for step in steps}
            edge, taken = [place for place in beyond if place not in reached], taken + 1
            reached.update(edge)

    def _steps(self, place: Place, downwards: bool) -> Iterator[_Step]:
        for hop in self._graph.hops(place.node, downwards=downwards):
            for column, source in self._across(hop, place.column, downwards):
                other = Place(hop.end if downwards else hop.start, column)
                yield _Step(*((place, other) if downwards else (other, place)), hop, source)

    def _across(self, hop: Hop, column: str, downwards: bool) -> list[tuple[str, str]]:
        """The columns at the hop's other end, each with where that is known from."""
        ends = _table(hop.start), _table(hop.end)
        links = self._links.get(ends, [])
        if not links and ends[0] == ends[1]:
            return [(column, hop.source)]
        is_traced = links or (hop.source in _THOROUGH and ends[1] in self._described)
        if not (column and is_traced):
            return [("", hop.source)]
        found: list[tuple[str, str]] = []
        for link in links:
            near, far = (link.start, link.end) if downwards else (link.end, link.start)
            if near.column.casefold() == column.casefold():
                found.append(("" if far.column == EVERY_COLUMN else far.column, link.source))
            elif near.column == EVERY_COLUMN:
                found.append((column if far.column == EVERY_COLUMN else far.column, link.source))
        return found


def _path(step: _Step) -> list[Place]:
    """A job is shown where the columns' trail ends at it."""
    job, is_traced = step.hop.job, step.start.column and step.end.column
    if not job or is_traced or job in (step.start.node, step.end.node):
        return [step.start, step.end]
    return [step.start, Place(job), step.end]


def _table(end: End | Node) -> Node:
    """The partitions of a table all have its columns."""
    is_table = end.kind == "dataset" and end.name.startswith("db://")
    return Node(end.kind, "/".join(end.name.split("/")[:4]) if is_table else end.name)
