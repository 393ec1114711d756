"""The list of datasets: those that are declared, and those that imported lineage names."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions
from scheduler.core.findings import SCHEMA_FROM
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import template_of
from scheduler.core.protobuf import is_message
from scheduler.core.records import DatasetMemory
from scheduler.core.tasks import Dataset
from scheduler.core.versions import size_of
from scheduler.lineage.owners import owners_of
from scheduler.lineage.shapes import Node
from scheduler.operations.access import needs
from scheduler.operations.catalog.directory.kinds import term_called
from scheduler.operations.catalog.freshness.reporting import fresh_until
from scheduler.operations.lineage import imported
from scheduler.operations.naming import Filter
from scheduler.operations.reports import present_datasets
from scheduler.operations.workspace import Workspace
from scheduler.store import history

DatasetState = Literal["present", "missing", "late", "changing", "unreadable", "imported", "gone"]
DATASET_STATES: tuple[DatasetState, ...] = get_args(DatasetState)


class DatasetListing(Struct, frozen=True):
    name: str
    kind: str
    state: str
    owner: str | None
    description: str
    tags: tuple[str, ...]
    #: Nothing is known to write it.
    source: bool
    version: int | None
    size_bytes: int | None
    changed_at: datetime | None
    #: Why the last look at it gave nothing.
    error: str | None
    writers: list[str]
    readers: list[str]
    #: The datasets that imported lineage leads from, with no job in between.
    made_from: tuple[str, ...] = ()
    #: If no definition names it, where it is known from. Nothing watches it then.
    imported: str | None = None
    #: If it was imported from a database: "table", "view" or "materialized view".
    form: str | None = None
    #: When an import found that it had been dropped.
    gone_at: datetime | None = None
    terms: tuple[str, ...] = ()
    #: These two are those of the jobs that write it, where they agree.
    type: str | None = None
    mode: Literal["batch", "streaming"] | None = None
    #: With `fresh_within`, when it becomes late, and once it has, since when it is.
    fresh_until: datetime | None = None
    late_since: datetime | None = None


@needs("viewer")
def datasets(workspace: Workspace, only: Filter, names: Sequence[str] = ()) -> list[DatasetListing]:
    """By name. Without `names`, all of them."""
    if names or not workspace.is_led():
        found = _dataset_listings(workspace, names)
    else:
        key, stamp = (datasets, workspace.caller.sees_all), workspace.store.counters().commits
        found = workspace.memo.get(key, stamp, lambda: _dataset_listings(workspace, ()))
    found = [as_of_now(each) if each.fresh_until else each for each in found]
    if not only:
        return found
    return [d for d in found if only.admits(d.name, d.owner, d.tags) and _is_in(d, only)]


def as_of_now(listing: DatasetListing) -> DatasetListing:
    """It becomes late without any change in the store. What is wrong otherwise stays its state."""
    if listing.fresh_until is None or listing.fresh_until.timestamp() > time.time():
        return listing
    state = "late" if listing.state in ("present", "missing") else listing.state
    return replace(listing, state=state, late_since=listing.fresh_until)


def _is_in(listing: DatasetListing, only: Filter) -> bool:
    return only.admits_state(listing.state) or bool(listing.late_since and "late" in only.states)


def stateless_datasets(workspace: Workspace) -> list[DatasetListing]:
    """All, by name, as if none had a version yet. It looks at no file, and no run outdates it."""
    current, graph = workspace.definitions_and_graph()
    memory, plain = DatasetMemory(), DatasetSettings()
    declared = [
        Dataset(name, memory, current.datasets.get(text, plain))
        for text, name in sorted(graph.names.items())
    ]
    return _listings_of(workspace, declared, ())


def _dataset_listings(workspace: Workspace, names: Sequence[str]) -> list[DatasetListing]:
    wanted = sorted({*names} or workspace.graph().names)
    return _listings_of(workspace, present_datasets.datasets(workspace, wanted), names)


def _listings_of(
    workspace: Workspace, present: Sequence[Dataset], names: Sequence[str]
) -> list[DatasetListing]:
    (current, graph), readers = (
        workspace.definitions_and_graph(),
        workspace.derived(readers_by_dataset),
    )
    declared = [
        dataset_listing(workspace, dataset, current, graph, readers.get(dataset.name.text, []))
        for dataset in present
    ]
    if not (around := imported.surroundings(workspace)):
        return declared
    others = workspace.traced(imported_listings)
    found = [with_imports(each, around.get(Node("dataset", each.name))) for each in declared]
    found += (others[name] for name in {*names} or others if name in others)
    return sorted(found, key=lambda listing: listing.name)


def imported_listings(workspace: Workspace) -> dict[str, DatasetListing]:
    return {
        node.name: with_imports(_unwatched(node.name, around.node.imported), around)
        for node, around in imported.surroundings(workspace).items()
        if node.kind == "dataset" and around.node.imported
    }


def with_imports(listing: DatasetListing, around: imported.Surroundings | None) -> DatasetListing:
    if around is None:
        return listing
    makers = [each for each in around.upstream if each.source != SCHEMA_FROM]
    return replace(
        listing,
        state="gone" if around.gone_at else listing.state,
        form=around.node.form,
        gone_at=history.moment(around.gone_at) if around.gone_at else None,
        owner=listing.owner or around.node.owner,
        description=listing.description or around.description,
        source=listing.source and not makers,
        writers=_with_jobs(listing.writers, around.upstream),
        readers=_with_jobs(listing.readers, around.downstream),
        made_from=tuple(each.name for each in makers if each.kind == "dataset"),
    )


def _with_jobs(names: list[str], neighbours: list[imported.Neighbour]) -> list[str]:
    return names + [n.name for n in neighbours if n.kind == "job" and n.name not in names]


def _unwatched(name: str, source: str) -> DatasetListing:
    return DatasetListing(
        name=name,
        kind=parse(name, "/").kind,
        state="imported",
        owner=None,
        description="",
        tags=(),
        source=True,
        version=None,
        size_bytes=None,
        changed_at=None,
        error=None,
        writers=[],
        readers=[],
        imported=source,
    )


def readers_by_dataset(workspace: Workspace) -> dict[str, list[str]]:
    """Under any name that shares its data."""
    graph, readers = workspace.graph(), dict[str, list[str]]()
    for name, job in graph.jobs.items():
        for text in {other: None for read in job.reads for other in graph.overlaps[read]}:
            readers.setdefault(text, []).append(name)
    return readers


def dataset_listing(
    workspace: Workspace,
    dataset: Dataset,
    definitions: Definitions,
    graph: Graph,
    readers: list[str],
) -> DatasetListing:
    text, version = dataset.name.text, dataset.memory.version
    writers = [graph.jobs[name] for name in graph.writers[text]]
    absent = "imported" if is_message(text) else "missing"  # a message holds no data
    state = "present" if dataset.memory.present else absent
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
        changed_at=history.moment(version.changed_at) if version and version.changed_at else None,
        error=dataset.error,
        writers=list(graph.writers[text]),
        readers=readers,
        terms=tuple(term_called(term, definitions.glossary) for term in dataset.settings.terms),
        type=_the_one({job.type for job in writers}),
        mode=_the_one({"streaming" if job.streaming else "batch" for job in writers}),
        fresh_until=fresh_until(workspace, dataset),
    )


def _the_one(values: set[Any]) -> Any:
    return values.pop() if len(values) == 1 else None
