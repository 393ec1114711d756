"""Datasets as they are now. While a scheduler watches, the store knows, and needs no snapshot."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.mirror import RESTLESS
from scheduler.core.partitions import WHOLE, template_of
from scheduler.core.records import DatasetMemory, Leader
from scheduler.core.tasks import Dataset
from scheduler.operations.access import needs
from scheduler.operations.naming import find_declared
from scheduler.operations.redaction import POLL_FAILED
from scheduler.operations.snapshot import present
from scheduler.operations.workspace import Workspace
from scheduler.store import dataset_reads
from scheduler.store.dataset_reads import VersionListing

_NO_SETTINGS = DatasetSettings()


class Contents(NamedTuple):
    dataset: Dataset
    #: How many partitions it has, or without keys how many files.
    parts: int


def datasets(workspace: Workspace, names: Sequence[str]) -> list[Dataset]:
    """Those of these declared names that are still there."""
    with workspace.store.read() as connection:
        if watcher := workspace.watcher(connection):
            return _recorded(workspace, connection, watcher, names)
    with present(workspace) as taken:
        board = taken.board
        return [board.wiring.declared(name) for name in names if name in board.graph.names]


def contents(workspace: Workspace, name: str) -> Contents:
    with workspace.store.read() as connection:
        if watcher := workspace.watcher(connection):
            count = (
                dataset_reads.count_partitions if template_of(name) else dataset_reads.count_files
            )
            (dataset,) = _recorded(workspace, connection, watcher, [name])
            return Contents(dataset, count(connection, name))
    with present(workspace) as taken:
        dataset = taken.board.wiring.declared(name)
        if family := taken.board.wiring.family_headed_by(dataset):
            return Contents(dataset, sum(each.present for _, each in family.matching(WHOLE)))
        return Contents(dataset, len(dataset.memory.members))


@needs("viewer")
def versions(
    workspace: Workspace, written: str, partition: str | None, limit: int, before: int | None
) -> list[VersionListing]:
    name = find_declared(workspace, workspace.graph(), written)
    with workspace.store.read() as connection:
        return dataset_reads.versions(connection, name, partition, limit, before)


def _recorded(
    workspace: Workspace, connection: Connection, watcher: Leader, names: Sequence[str]
) -> list[Dataset]:
    definitions, graph = workspace.definitions_and_graph()
    memories, found = dataset_reads.memories(connection, names), []
    for name in (name for name in names if name in graph.names):
        settings = definitions.datasets.get(name, _NO_SETTINGS)
        dataset = Dataset(graph.names[name], memories.get(name) or DatasetMemory(), settings)
        if name in watcher.unsettled:
            dataset.unreadable = watcher.unsettled[name] or RESTLESS
        if name in watcher.errors:
            may_quote = workspace.caller.sees_all or dataset.name.is_local
            dataset.error = watcher.errors[name][0] if may_quote else POLL_FAILED
        found.append(dataset)
    return found
