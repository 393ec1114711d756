"""From stored definitions to the graph and the board."""

from collections.abc import Mapping

from sqlalchemy import Connection

from scheduler.core.board import Board
from scheduler.core.definitions import Catalog, Job
from scheduler.core.graph import Graph, UnsoundError, names_in
from scheduler.datasets.links import Resolver
from scheduler.store import catalog as stored_catalog
from scheduler.store import memory


def linked_graph(jobs: Mapping[str, Job], catalog: Catalog, root: str) -> Graph:
    """The graph as the symlinks now lead. Refuses a cycle."""
    names = names_in(jobs.values(), catalog.datasets, root)
    return Graph(jobs, names, Resolver().links(names.values()))


def graph_of(catalog: Catalog, root: str) -> Graph:
    jobs = {name: definition.job for name, definition in catalog.jobs.items()}
    try:
        return linked_graph(jobs, catalog, root)
    except UnsoundError:
        # A symlink has since closed a cycle. The names as they were declared form none.
        return Graph(jobs, names_in(jobs.values(), catalog.datasets, root), {})


def load_board(connection: Connection, root: str, *, slots: int, autonomous: bool) -> Board:
    catalog = stored_catalog.load(connection)
    graph = graph_of(catalog, root)
    remembered = memory.load(connection)
    return Board(catalog, graph, remembered, root=root, slots=slots, autonomous=autonomous)
