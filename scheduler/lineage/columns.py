"""Lineage one level finer than datasets: which columns a column's values go into, or come from.

Where nothing says what a step does with columns, as with a shell command, it is taken to pass any
of them into all. From there on, whole datasets are followed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from scheduler.core.findings import EVERY_COLUMN, SCHEMA_FROM, Link
from scheduler.lineage.graph import Hop, LineageGraph
from scheduler.lineage.shapes import Edge, Impact, Lineage, Node, NodeListing

#: Where these give any column of a target, they give all, so a table that is left out only filters.
_THOROUGH = ("sql", "query log", "spark plan")


class ColumnRef(NamedTuple):
    """A column, or with none, all of a dataset or job."""

    node: Node
    column: str = ""

    @property
    def as_node(self) -> Node:
        return Node("column", f"{self.node.name}.{self.column}") if self.column else self.node


class _Step(NamedTuple):
    start: ColumnRef
    end: ColumnRef
    hop: Hop
    source: str


class ColumnGraph:
    def __init__(self, graph: LineageGraph, links: Iterable[Link]) -> None:
        self._graph = graph
        self._links: dict[tuple[Node, Node], list[Link]] = defaultdict(list)
        table = cache(lambda kind, name: graph.table_of(Node(kind, name)))
        for link in links:
            self._links[table(*link.start[:2]), table(*link.end[:2])].append(link)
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

    def around(self, start: ColumnRef, *, up: bool, down: bool, depth: int | None) -> Lineage:
        """`depth` counts the steps from one dataset to the next."""
        steps = [
            step
            for wanted, downwards in ((up, False), (down, True))
            for step in (self._walk([start], downwards, depth) if wanted else ())
        ]
        refs, edges = {start: None}, {}
        for step in steps:
            path = _path(step)
            refs |= dict.fromkeys(path)
            for a, b in pairwise(path):
                edges[a, b] = Edge.between(a.as_node, b.as_node, step.source)
        return Lineage([self._listing(ref) for ref in sorted(refs)], list(edges.values()))

    def impact(self, dataset: Node, columns: Iterable[str]) -> Impact:
        starts = [ColumnRef(dataset, column) for column in columns]
        steps = list(self._walk(starts, True, None))
        nodes = {node for step in steps for node in (step.end.node, step.hop.job) if node}
        made = {step.end.as_node.name for step in steps if step.end.column}
        made -= {start.as_node.name for start in starts}
        found = self._graph.impact_on(nodes - {dataset}, sorted(made))
        return replace(found, may_change=len(self._graph.beyond(dataset) - nodes))

    def _listing(self, ref: ColumnRef) -> NodeListing:
        whole = self._graph.listing(ref.node)
        if not ref.column:
            return whole
        return NodeListing(*ref.as_node, whole.owner, whole.imported, ":".join(ref.node))

    def _named_in(self, dataset: Node) -> set[str]:
        own = self._graph.table_of(dataset)
        return {
            (link.start if source == own else link.end).column
            for (source, target), links in self._links.items()
            if own in (source, target)
            for link in links
        }

    def _walk(
        self, starts: Sequence[ColumnRef], downwards: bool, depth: int | None
    ) -> Iterator[_Step]:
        """Each step points the way that the data goes."""
        reached, edge, taken = set(starts), list(starts), 0
        while edge and (depth is None or taken < depth):
            steps = [step for ref in edge for step in self._steps(ref, downwards)]
            yield from steps
            beyond = {step.end if downwards else step.start: None for step in steps}
            edge, taken = [ref for ref in beyond if ref not in reached], taken + 1
            reached.update(edge)

    def _steps(self, ref: ColumnRef, downwards: bool) -> Iterator[_Step]:
        for hop in self._graph.hops(ref.node, downwards=downwards):
            for column, source in self._across(hop, ref.column, downwards):
                other = ColumnRef(hop.end if downwards else hop.start, column)
                yield _Step(*((ref, other) if downwards else (other, ref)), hop, source)

    def _across(self, hop: Hop, column: str, downwards: bool) -> list[tuple[str, str]]:
        """The columns at the hop's other end, each with where that is known from."""
        ends = self._graph.table_of(hop.start), self._graph.table_of(hop.end)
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


def _path(step: _Step) -> list[ColumnRef]:
    """A job is shown where the columns' trail ends at it."""
    job, is_traced = step.hop.job, step.start.column and step.end.column
    if not job or is_traced or job in (step.start.node, step.end.node):
        return [step.start, step.end]
    return [step.start, ColumnRef(job), step.end]
