"""Lineage with a place for each node, in a form that stays small for thousands of them."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
import xxhash
from msgspec import Struct

from scheduler.lineage.layout import lay_out
from scheduler.lineage.shapes import Lineage, Node


class Extras(NamedTuple):
    tags: tuple[str, ...] = ()
    hidden_up: int = 0
    hidden_down: int = 0
    since: float = 0


class DrawnNode(Struct, frozen=True, array_like=True, gc=False):
    """Kind, name, owner, column, height (60 to a row), where it was imported from, for a
    column whose it is, tags, how many of its neighbours upstream and downstream are left out, the
    second (Unix time) before which it is to be hidden, and whether it is a table or a view.
    """

    kind: str
    name: str
    owner: str | None
    column: int
    height: int
    imported: str | None
    of: str | None
    tags: tuple[str, ...]
    hidden_up: int
    hidden_down: int
    since: float
    form: str | None


class DrawnEdge(Struct, frozen=True, array_like=True, gc=False):
    """The positions of its ends in `nodes` and of its kind in `edge_kinds`, and the heights at
    which it passes the columns between, from left to right. A large graph has none of those.
    Last comes the second before which it is to be hidden.
    """

    start: int
    end: int
    kind: int
    lane: list[int]
    since: float


class EdgeKind(Struct, frozen=True):
    role: str
    source: str


class Drawing(Struct, frozen=True):
    #: The same for two drawings only if they are the same.
    shape: str
    #: The position of the node that it is drawn around.
    centre: int | None
    nodes: list[DrawnNode]
    edges: list[DrawnEdge]
    edge_kinds: list[EdgeKind]


def draw(
    lineage: Lineage,
    extras: Mapping[Node, Extras],
    centre: Node | None,
    edges_since: Mapping[tuple[Node, Node], float],
) -> Drawing:
    keys = [Node(node.kind, node.name) for node in lineage.nodes]
    numbers = {key: number for number, key in enumerate(keys)}
    kinds: dict[tuple[str, str], int] = {}
    links = sorted(
        ((numbers[edge.nodes[0]], numbers[edge.nodes[1]]), (edge.role, edge.source))
        for edge in lineage.edges
    )
    # Where a job reads what it writes, it is the writing that should point forwards.
    written = {(end, start) for (start, end), (role, _) in links if role == "output"}
    layout = lay_out(len(numbers), tuple(link for link, _ in links if link not in written))
    nodes = [
        DrawnNode(
            key.kind, key.name, node.owner, x, y, node.imported, node.of, *extras[key], node.form
        )
        for key, node, x, y in zip(keys, lineage.nodes, layout.columns, layout.heights, strict=True)
    ]
    edges = [
        DrawnEdge(
            *link,
            kinds.setdefault(kind, len(kinds)),
            layout.lanes.get(link) or layout.lanes.get((link[1], link[0]), []),
            edges_since.get((keys[link[0]], keys[link[1]]), 0),
        )
        for link, kind in links
    ]
    content = numbers[centre] if centre else None, nodes, edges, [EdgeKind(*k) for k in kinds]
    return Drawing(xxhash.xxh64_hexdigest(msgspec.json.encode(content)), *content)
