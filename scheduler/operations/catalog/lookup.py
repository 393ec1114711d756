"""The dataset that a user means, which may be known only from imported lineage."""

from scheduler.lineage.shapes import NodeListing
from scheduler.operations.lineage import imported
from scheduler.operations.naming import as_dataset, find_datasets
from scheduler.operations.workspace import Workspace


def in_lineage(workspace: Workspace, written: str) -> NodeListing | None:
    """Never a job of that name. None if nothing was imported."""
    return imported.find(workspace, as_dataset(written))


def dataset_named(workspace: Workspace, written: str) -> str:
    """It may also be a part of a declared one."""
    meant = in_lineage(workspace, written)
    return meant.name if meant else find_datasets(workspace, workspace.graph(), written)[0]
