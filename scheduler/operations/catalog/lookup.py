"""The dataset that a user means, which may be known only from imported lineage."""

import os

from scheduler.core.errors import NotFoundError
from scheduler.core.protobuf import SCHEME
from scheduler.lineage.shapes import NodeListing
from scheduler.operations.lineage import imported
from scheduler.operations.naming import as_dataset, find_datasets, plain_dataset_name
from scheduler.operations.workspace import Workspace


def in_lineage(workspace: Workspace, written: str) -> NodeListing | None:
    """Never a job of that name. None if nothing was imported."""
    return imported.find(workspace, as_dataset(written))


def dataset_named(workspace: Workspace, written: str) -> str:
    """It may also be a part of a declared one."""
    meant = in_lineage(workspace, written)
    return meant.name if meant else find_datasets(workspace, workspace.graph(), written)[0]


def in_full(workspace: Workspace, written: str) -> str:
    """`sales.orders` as the table that it means when looked up, so that it makes no new file."""
    name = plain_dataset_name(written)
    if "/" in name or not workspace.state_dir.is_dir() or os.path.exists(workspace.here / name):
        return written
    try:
        meant = dataset_named(workspace, name)
    except NotFoundError:
        return written
    return meant if meant.startswith(("db://", SCHEME)) else written
