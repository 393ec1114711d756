"""Nodes and edges, in the form that users see."""

from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, field

DECLARATION = "declaration"


class Node(NamedTuple):
    kind: str
    name: str


class NodeListing(Struct, frozen=True, omit_defaults=True):
    kind: str
    name: str
    owner: str | None
    #: For one that no definition names, where it is known from.
    imported: str | None = None
    #: For a column, whose it is, as `dataset:NAME` or `job:NAME`.
    of: str | None = None
    #: For what was imported from a database: "table", "view" or "materialized view".
    form: str | None = None
    #: It was dropped there.
    gone: bool = False


class Edge(Struct, frozen=True):
    start: str = field(name="from")
    end: str = field(name="to")
    #: Where the edge is known from.
    source: str
    #: "input", "uses" or "output" of a job; "overlap" for data shared under another name; or
    #: "feeds" between two of a kind, with nothing known in between.
    role: str
    from_kind: str
    to_kind: str

    @classmethod
    def between(cls, start: Node, end: Node, source: str) -> "Edge":
        return cls(start.name, end.name, source, role_between(start, end), start.kind, end.kind)

    @property
    def nodes(self) -> tuple[Node, Node]:
        return Node(self.from_kind, self.start), Node(self.to_kind, self.end)


class Lineage(Struct, frozen=True):
    nodes: list[NodeListing]
    edges: list[Edge]


class QueryingUser(Struct, frozen=True):
    """Someone whose logged queries read datasets without writing any."""

    user: str
    datasets: list[str]
    last_at: datetime


class Impact(Struct, frozen=True):
    datasets: list[str]
    jobs: list[str]
    owners: list[str]
    #: The jobs and datasets of each owner.
    by_owner: dict[str, list[NodeListing]]
    #: If a column was asked about, those that are known to be made from it.
    columns: list[str]
    #: And how many more jobs and datasets may change, should it filter or join.
    may_change: int = 0
    #: Those who query the dataset itself or one below it, the most recent first.
    queried_by: list[QueryingUser] = []


def role_between(start: Node, end: Node) -> str:
    if start.kind in ("job", "run"):
        return "feeds" if start.kind == end.kind else "output"
    return "input" if end.kind in ("job", "run") else "feeds"
