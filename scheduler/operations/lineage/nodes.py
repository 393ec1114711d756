"""Finding the node of the lineage that a user means, whether it is declared or was found."""

from scheduler.core.errors import NotFoundError, nearest
from scheduler.core.graph import Graph
from scheduler.lineage.found import Renaming
from scheduler.lineage.graph import LineageGraph
from scheduler.lineage.shapes import Node
from scheduler.operations.naming import (
    plain_dataset_name,
    plain_job_name,
    spelled_out,
    table_called,
)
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
        if found := spelled_out(workspace, declared, name):
            return Node("dataset", found[0])
        here = Folder(str(workspace.here), str(workspace.root))
        for text in (renaming.dataset_name(here.dataset(name)), name):
            if Node("dataset", text) in graph:
                return Node("dataset", text)
        if table := table_called((node.name for node in graph if node.kind == "dataset"), name):
            return Node("dataset", table)
    remedy = nearest(name, (node.name for node in graph), "`sched lineage` lists them all.")
    raise NotFoundError(f'there is no job or dataset "{name}". {remedy}')
