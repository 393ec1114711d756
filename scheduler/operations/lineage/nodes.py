"""Finding the node of the lineage that a user means, whether it is declared or was found."""

from contextlib import suppress

from scheduler.core.errors import NotFoundError, RefusedError, nearest
from scheduler.core.graph import Graph
from scheduler.core.units import listed
from scheduler.lineage.found import Renaming
from scheduler.lineage.graph import LineageGraph
from scheduler.lineage.shapes import Node
from scheduler.operations.naming import find_either, plain_dataset_name, plain_job_name
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace


def find_node(
    workspace: Workspace, declared: Graph, graph: LineageGraph, renaming: Renaming, written: str
) -> Node:
    """Of a job and a dataset with one name, the job is meant. A table may go by its last parts."""
    name = plain_dataset_name(plain_job_name(written))
    if not written.startswith("dataset:") and Node("job", name) in graph:
        return Node("job", name)
    if not written.startswith("job:"):
        with suppress(NotFoundError):
            return Node(*find_either(workspace, declared, f"dataset:{name}"))
        here = Folder(str(workspace.here), str(workspace.root))
        for text in (renaming.dataset_name(here.dataset(name)), name):
            if Node("dataset", text) in graph:
                return Node("dataset", text)
        if table := _table_called(graph, name):
            return table
    remedy = nearest(name, (node.name for node in graph), "`sched lineage` lists them all.")
    raise NotFoundError(f'there is no job or dataset "{name}". {remedy}')


def _table_called(graph: LineageGraph, name: str) -> Node | None:
    endings = tuple(f"{before}{name}".casefold() for before in "./")
    datasets = (node for node in graph if node.kind == "dataset" and "://" in node.name)
    tables = sorted(node for node in datasets if node.name.casefold().endswith(endings))
    if tables[1:]:
        raise RefusedError(f'"{name}" could be {listed(t.name for t in tables)}. Give it in full.')
    return tables[0] if tables else None
