"""Jobs and datasets that only imported lineage names, and what it adds to those that are declared.

The lineage graph is slow to import and to build, so it is left alone where nothing was found.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from scheduler.catalog.schemas.sources import is_first_hand
from scheduler.core.errors import NotFoundError
from scheduler.core.findings import IMPORTED, SCHEMA_FROM, SchemaField
from scheduler.lineage.messages import messages_of
from scheduler.lineage.shapes import Node, NodeListing
from scheduler.operations.access import needs
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.naming import plain_job_name
from scheduler.operations.workspace import Workspace
from scheduler.store import findings

if TYPE_CHECKING:
    from scheduler.operations.lineage.eras import Era


class Neighbour(Struct, frozen=True):
    """What lies at the other end of an imported edge."""

    kind: str
    name: str
    owner: str | None
    #: Where the edge is known from.
    source: str
    gone: bool = False


class Surroundings(NamedTuple):
    node: NodeListing
    upstream: list[Neighbour]
    downstream: list[Neighbour]
    #: What its source says of it.
    description: str
    gone_at: float | None


class ImportedJob(Struct, frozen=True):
    """A workbook, a Spark plan or another scheduler's job. Nothing here runs it."""

    name: str
    owner: str | None
    #: Where it is known from.
    imported: str
    upstream: list[Neighbour]
    downstream: list[Neighbour]
    kind: Literal["job"] = "job"


@needs("viewer")
def jobs(workspace: Workspace) -> list[ImportedJob]:
    """By name."""
    return [
        ImportedJob(node.name, node.owner, node.imported, upstream, downstream)
        for node, upstream, downstream, *_ in surroundings(workspace).values()
        if node.kind == "job" and node.imported
    ]


@needs("viewer")
def job(workspace: Workspace, written: str) -> ImportedJob:
    name = plain_job_name(written)
    for found in jobs(workspace):
        if found.name == name:
            return found
    raise NotFoundError(f'there is no imported job "{name}". `sched lineage` lists them all.')


def names(workspace: Workspace) -> list[str]:
    """As they were found, which takes no graph. Each leads to its node."""
    with workspace.store.read() as connection:
        return [each.node.name for each in findings.sighted(connection)]


def surroundings(workspace: Workspace) -> dict[Node, Surroundings]:
    """Of every node in order, or of none if nothing was imported."""
    return workspace.traced(_surroundings)


def find(workspace: Workspace, written: str) -> NodeListing | None:
    """The node that a user means, declared or not. None if nothing was imported."""
    if not surroundings(workspace):
        return None
    era = _present(workspace)
    return era.graph.listing(era.find(workspace, written))


def columns(workspace: Workspace, dataset: str) -> list[SchemaField]:
    counters = workspace.store.counters()
    if not (counters.last_lineage_event or counters.last_schema_event):
        return []
    # Lineage may still name a column that the data has lost.
    if (known := registry.latest_of(workspace, dataset)) and is_first_hand(known.source):
        return registry.described(
            workspace.definitions(), dataset, registry.fields_of(workspace, dataset)
        )
    from scheduler.operations.lineage.tracing import fields_of

    return fields_of(workspace, Node("dataset", dataset), None)


def _surroundings(workspace: Workspace) -> dict[Node, Surroundings]:
    has_messages = bool(messages_of(workspace.definitions()))
    with workspace.store.read() as connection:
        if not (has_messages or findings.has_imports(connection)):
            return {}
    era = _present(workspace)
    graph = era.graph
    whole, found = graph.whole(), {}
    for listing in whole.nodes:
        node = Node(listing.kind, listing.name)
        found[node] = Surroundings(listing, [], [], graph.description(node), graph.gone_at(node))
    for edge in sorted(whole.edges, key=lambda edge: edge.nodes):
        start, end = (found[node] for node in edge.nodes)
        if edge.source in (*IMPORTED, SCHEMA_FROM) or start.node.imported or end.node.imported:
            start.downstream.append(_neighbour(end.node, edge.source))
            end.upstream.append(_neighbour(start.node, edge.source))
    for spelling in (Node("dataset", name) for name in era.declared.links):
        found[spelling] = found[graph.drawn_as(spelling)]
    return found


def _neighbour(node: NodeListing, source: str) -> Neighbour:
    return Neighbour(node.kind, node.name, node.owner, source, node.gone)


def _present(workspace: Workspace) -> "Era":
    from scheduler.operations.lineage.eras import era_at

    return era_at(workspace, None)
