"""The first step of a layout: a column for each node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx

Link = tuple[int, int]

#: Long links get lanes of their own as long as that takes no more slots than this.
_MOST_LANE_SLOTS = 1500


@dataclass
class Layers:
    """One connected part, in numbered slots: first its nodes, then the steps of its lanes."""

    nodes: list[int]
    column_of: list[int]
    #: Each slot's neighbours on the left and on the right.
    before: list[list[int]]
    after: list[list[int]]
    #: The slots of each column, from the top.
    columns: list[list[int]] = field(default_factory=list)
    #: The slots that each long link passes through.
    lanes: dict[Link, list[int]] = field(default_factory=dict)

    def is_lane(self, slot: int) -> bool:
        return slot >= len(self.nodes)

    def ranks(self) -> list[int]:
        """Each slot's position in its column."""
        ranks = [0] * len(self.column_of)
        for column in self.columns:
            for rank, slot in enumerate(column):
                ranks[slot] = rank
        return ranks


def layered(count: int, links: Sequence[Link]) -> Iterator[Layers]:
    import networkx as nx  # large, and a server may never be asked for lineage

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from(link for link in links if link[0] != link[1])
    order = _without_cycles(graph)
    before = [list(graph.predecessors(node)) for node in range(count)]
    after = [list(graph.successors(node)) for node in range(count)]
    columns = _columns(order, before, after)
    for part in nx.weakly_connected_components(graph):
        yield _slots(sorted(part), columns, after)


def _without_cycles(graph: "nx.DiGraph[int]") -> list[int]:
    """Turn round the edges that close a cycle. Returns the nodes, each before all that it feeds."""
    import networkx as nx

    try:
        return list(nx.topological_sort(graph))
    except nx.NetworkXUnfeasible:
        # Entered from the sources, a cycle is cut where it comes back, and not where it begins.
        root = -1
        entries = sorted(graph, key=lambda node: bool(graph.pred[node]))
        graph.add_edges_from((root, node) for node in entries)
        _, *order = reversed(list(nx.dfs_postorder_nodes(graph, root)))
        graph.remove_node(root)
    place = {node: position for position, node in enumerate(order)}
    back = [(start, end) for start, end in graph.edges if place[start] > place[end]]
    graph.remove_edges_from(back)
    graph.add_edges_from((end, start) for start, end in back)
    return order


def _columns(order: list[int], before: list[list[int]], after: list[list[int]]) -> list[int]:
    """Each node goes towards the side on which it has more links, so a source joins its reader."""
    columns = [0] * len(order)
    for node in order:
        columns[node] = max((columns[other] + 1 for other in before[node]), default=0)
    for node in reversed(order):
        if after[node] and len(after[node]) >= len(before[node]):
            columns[node] = min(columns[other] for other in after[node]) - 1
    # Whatever has one parent stays beside it, as an output does beside its job.
    for node in order:
        if len(before[node]) == 1 or len(before[node]) > len(after[node]):
            columns[node] = max(columns[other] for other in before[node]) + 1
    return columns


def _slots(nodes: list[int], columns: list[int], after: list[list[int]]) -> Layers:
    slot_of = {node: slot for slot, node in enumerate(nodes)}
    leftmost = min(columns[node] for node in nodes)
    column_of = [columns[node] - leftmost for node in nodes]
    spans = [
        max((columns[o] - columns[node] - 1 for o in after[node]), default=0) for node in nodes
    ]
    has_lanes = sum(spans) <= _MOST_LANE_SLOTS
    steps: list[Link] = []
    lanes = {}
    for slot, node in enumerate(nodes):
        # The long links from one node share a lane, which each leaves before its own end.
        length = spans[slot] if has_lanes else 0
        lane = [slot, *range(len(column_of), len(column_of) + length)]
        column_of += range(column_of[slot] + 1, column_of[slot] + 1 + length)
        steps += pairwise(lane)
        for other in after[node]:
            passed = lane[: columns[other] - columns[node]]
            steps.append((passed[-1], slot_of[other]))
            if passed[1:]:
                lanes[node, other] = passed[1:]
    layers = Layers(nodes, column_of, [[] for _ in column_of], [[] for _ in column_of], lanes=lanes)
    for start, end in steps:
        layers.after[start].append(end)
        layers.before[end].append(start)
    return layers
