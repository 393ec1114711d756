"""Lists of jobs, datasets, runs and events."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from scheduler.core.definitions import Catalog, Definition, Job
from scheduler.core.fields import fields_of
from scheduler.core.graph import Graph
from scheduler.core.partitions import template_of
from scheduler.core.tasks import Dataset
from scheduler.core.versions import size_of
from scheduler.lineage.owners import owners_of
from scheduler.operations.choosing import PartitionWithoutJobError, selection_for
from scheduler.operations.following import BATCH_S, record_ended_runs
from scheduler.operations.job_files import spelled_connection
from scheduler.operations.naming import Filter, find_job, plain_job_name
from scheduler.operations.paths import Folder
from scheduler.operations.snapshot import snapshot
from scheduler.operations.states import jobs_matching
from scheduler.operations.workspace import Workspace
from scheduler.store import catalog, history
from scheduler.store.history import Event, RunRecord

DATASET_STATES = ("present", "missing", "changing", "unreadable")


class DatasetListing(Struct, frozen=True):
    name: str
    kind: str
    state: str
    owner: str | None
    description: str
    tags: tuple[str, ...]
    #: No job writes it.
    source: bool
    version: int | None
    size_bytes: int | None
    changed_at: datetime | None
    #: Why the last look at it gave nothing.
    error: str | None
    writers: list[str]
    readers: list[str]


def job_listing(definition: Definition) -> dict[str, Any]:
    values = {
        key: entry.field.show(getattr(definition.job, entry.attribute))
        for key, entry in fields_of(Job).items()
    }
    return {
        "name": definition.name,
        **values,
        "when": definition.job.rule,
        "paused": definition.paused,
    }


def jobs(workspace: Workspace, only: Filter) -> list[dict[str, Any]]:
    found = jobs_matching(workspace, (), only)
    return [job_listing(definition) for definition in sorted(found, key=lambda d: d.name)]


def datasets(workspace: Workspace, only: Filter) -> list[DatasetListing]:
    board = snapshot(workspace).board
    readers = readers_by_dataset(board.graph)
    listings = (
        dataset_listing(
            board.wiring.declared(text), board.catalog, board.graph, readers.get(text, [])
        )
        for text in sorted(board.graph.names)
    )
    return [
        d for d in listings if only.admits(d.name, d.owner, d.tags) and only.admits_state(d.state)
    ]


def connections(workspace: Workspace) -> list[dict[str, Any]]:
    here = Folder(str(workspace.here), str(workspace.root))
    found = sorted(workspace.catalog().connections.items())
    return [{"name": name, **spelled_connection(name, each, here)} for name, each in found]


def readers_by_dataset(graph: Graph) -> dict[str, list[str]]:
    readers: dict[str, list[str]] = {}
    for name, job in graph.jobs.items():
        for text in job.reads:
            readers.setdefault(text, []).append(name)
    return readers


def dataset_listing(
    dataset: Dataset, definitions: Catalog, graph: Graph, readers: list[str]
) -> DatasetListing:
    text, version = dataset.name.text, dataset.memory.version
    state = "present" if dataset.memory.present else "missing"
    return DatasetListing(
        name=text,
        kind=dataset.name.kind,
        state="unreadable" if dataset.error else "changing" if dataset.unreadable else state,
        owner=next(iter(owners_of(text, definitions, graph)), None),
        description=dataset.settings.description,
        tags=dataset.settings.tags,
        source=not graph.writers[text],
        version=version.number if version else None,
        size_bytes=None if template_of(text) else size_of([dataset]),
        changed_at=history.moment(version.at) if version else None,
        error=dataset.error,
        writers=list(graph.writers[text]),
        readers=readers,
    )


def runs(
    workspace: Workspace, name: str | None, only: Filter, limit: int, partitions: Sequence[str] = ()
) -> list[RunRecord]:
    """Newest first. A `limit` of 0 is none."""
    record_ended_runs(workspace)
    job_ids, admits = _job_ids(workspace, name, only), partition_test(workspace, name, partitions)
    with workspace.store.read() as connection:
        found = history.runs(
            connection, job_ids=job_ids, states=only.states, partitions=admits, limit=limit or None
        )
        return list(found)


def partition_test(
    workspace: Workspace, name: str | None, partitions: Sequence[str]
) -> Callable[[str], bool] | None:
    if not partitions:
        return None
    if name is None:
        raise PartitionWithoutJobError
    return selection_for(find_job(workspace.catalog(), name), partitions).admits_text


def events(
    workspace: Workspace,
    name: str | None,
    only: Filter,
    limit: int,
    partitions: Sequence[str] = (),
    *,
    follow: bool,
) -> Iterator[Sequence[Event]]:
    """The last events, oldest first; and with `follow`, each later batch."""
    job_ids, last, seen = _job_ids(workspace, name, only), limit or None, 0
    admits = partition_test(workspace, name, partitions)
    while True:
        record_ended_runs(workspace)
        with workspace.store.read() as connection:
            batch = history.events(
                connection, after_id=seen, job_ids=job_ids, last=None if admits else last
            )
            if admits:
                batch = [event for event in batch if admits(event.partition or "")][-(last or 0) :]
            seen, last = history.last_event_id(connection), None
        yield batch
        if not follow:
            return
        time.sleep(2 * BATCH_S)


def ids_named(workspace: Workspace, name: str) -> list[int]:
    """The job of this name, and any that had it when they were unregistered."""
    with workspace.store.read() as connection:
        found = catalog.job_ids_named(connection, plain_job_name(name))
    return found or [find_job(workspace.catalog(), name).job_id]


def _job_ids(workspace: Workspace, name: str | None, only: Filter) -> set[int] | None:
    job_ids = set(ids_named(workspace, name)) if name is not None else None
    if only.owners or only.tags or only.namespaces:
        passing = {d.job_id for d in workspace.catalog().jobs.values() if only.admits_job(d)}
        return passing if job_ids is None else passing & job_ids
    return job_ids
