"""Lineage and impact, by the names that users type."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches

from msgspec import Struct

from scheduler.core.errors import NotFoundError, RefusedError, nearest
from scheduler.core.findings import SchemaField
from scheduler.core.selections import MOST_ASKED_ABOUT
from scheduler.core.units import listed
from scheduler.lineage import tasks
from scheduler.lineage.columns import ColumnGraph, ColumnRef
from scheduler.lineage.shapes import Impact, Lineage, Node
from scheduler.operations.access import needs
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.lineage import provenance
from scheduler.operations.lineage.eras import Era, era_at
from scheduler.operations.naming import as_dataset, find_job
from scheduler.operations.snapshot import snapshot
from scheduler.operations.steering import choosing
from scheduler.operations.workspace import Workspace

_TYPO_LIKENESS = 0.8


class Side(Struct, frozen=True):
    jobs: int
    datasets: int
    #: Each with how many of those are theirs, most first.
    owners: list[tuple[str, int]]


class Relatives(Struct, frozen=True):
    upstream: Side
    downstream: Side


class Question(Struct, frozen=True):
    """What lineage is wanted of. With neither `up` nor `down`, it goes both ways."""

    name: str | None = None
    up: bool = False
    down: bool = False
    depth: int | None = None
    at: datetime | None = None
    #: At most one of these three. A version of 0 is the latest.
    partitions: Sequence[str] = ()
    column: str | None = None
    version: int | None = None

    def check(self) -> None:
        finer = {"--partition": self.partitions, "--column": self.column}
        given = [flag for flag, value in finer.items() if value]
        given += ["--version"] if self.version is not None else []
        if self.name is None and (self.up or self.down or given or self.depth is not None):
            flags = listed([*given, "--up", "--down", "--depth"], most=9)
            raise RefusedError(f"{flags} need a job or dataset. Name one.")
        if given[1:]:
            raise RefusedError(f"{listed(given)} do not go together. Keep one.")
        if self.partitions and self.at:
            raise RefusedError("--partition follows the partitions that there are now. Drop --at.")
        if self.version is not None and (self.at or self.down):
            raise RefusedError(
                "--version traces what one version was made of. Drop --at and --down."
            )


@needs("viewer")
def lineage(workspace: Workspace, asked: Question) -> tuple[Lineage, Node | None]:
    """Around one job or dataset, which is returned too, or with no name everything."""
    asked.check()
    name, depth = asked.name, asked.depth
    up, down = asked.up or not asked.down, asked.down or not asked.up
    if name and asked.partitions:
        return _of_partitions(workspace, name, asked.partitions, up=up, down=down, depth=depth)
    if name and asked.version is not None:
        return provenance.made_from(workspace, name, asked.version or None, depth)
    era = era_at(workspace, asked.at)
    if name is None:
        return era.graph.whole(), None
    if asked.column:
        columns, ref = _column(workspace, era, asked.at, name, asked.column)
        return columns.around(ref, up=up, down=down, depth=depth), ref.as_node
    graph, start = era.around(workspace, name)
    return graph.around(start, up=up, down=down, depth=depth), start


def _column(
    workspace: Workspace, era: Era, at: datetime | None, name: str, column: str
) -> tuple[ColumnGraph, ColumnRef]:
    """A misspelt column would seem to feed nothing. So it is refused if the schema lacks it, or
    with no schema, if it is much like one that is known.
    """
    graph, start = era.around(workspace, as_dataset(name))
    columns = era.columns(at)
    schema = [field.path for field in registry.fields_of(workspace, start.name)]
    known = {each.casefold(): each for each in (*columns.columns_of(start), *schema)}
    if column.casefold() not in known:
        is_typo = get_close_matches(column.casefold(), known, cutoff=_TYPO_LIKENESS)
        if schema or (is_typo and not columns.passes_any(start)):
            remedy = nearest(column, known.values(), f"It has {listed(known.values(), 20)}.")
            raise NotFoundError(f'{start.name} has no column "{column}" on record. {remedy}')
    return columns.on(graph), ColumnRef(start, known.get(column.casefold(), column))


def fields_of(workspace: Workspace, dataset: Node, at: datetime | None) -> list[SchemaField]:
    """Those of its schema, and then any other column that lineage names."""
    schema = registry.fields_of(workspace, dataset.name)
    named = map(SchemaField, era_at(workspace, at).columns(at).columns_of(dataset))
    found: dict[str, SchemaField] = {}
    for field in (*schema, *named):
        found.setdefault(field.path.casefold(), field)
    return registry.described(workspace.definitions(), dataset.name, found.values())


def _of_partitions(
    workspace: Workspace,
    name: str,
    partitions: Sequence[str],
    *,
    up: bool,
    down: bool,
    depth: int | None,
) -> tuple[Lineage, Node | None]:
    board = snapshot(workspace, autonomous=False).board
    definition = find_job(board.definitions, name)
    selection = choosing.selection_for(definition, partitions)
    start = choosing.selected(
        board, board.wiring.rosters[definition.job_id], selection, MOST_ASKED_ABOUT
    )
    found = tasks.around(board, start, up=up, down=down, depth=depth)
    return found, Node("job", start[0].label) if len(start) == 1 else None


@needs("viewer")
def impact(
    workspace: Workspace, name: str, at: datetime | None = None, column: str | None = None
) -> Impact:
    era = era_at(workspace, at)
    if column:
        columns, ref = _column(workspace, era, at, name, column)
        return era.with_users(columns.impact(ref.node, [ref.column]), ref.node, at)
    is_dataset = Node("dataset", name) in era.graph
    graph, start = era.around(workspace, f"dataset:{name}" if is_dataset else name)
    return era.with_users(graph.impact(start), start, at)


def impact_of_columns(workspace: Workspace, dataset: str, paths: Sequence[str]) -> Impact:
    """They need not exist any more. What takes a whole struct takes each field in it."""
    era = era_at(workspace, None)
    if Node("dataset", dataset) not in era.graph:
        return era.graph.impact_on((), [])
    graph, start = era.around(workspace, f"dataset:{dataset}")
    columns = era.columns(None).on(graph)
    related = (
        named
        for named in columns.columns_of(start)
        for path in paths
        if _nests(named, path) or _nests(path, named)
    )
    return era.with_users(columns.impact(start, dict.fromkeys((*paths, *related))), start, None)


def _nests(outer: str, inner: str) -> bool:
    return inner.casefold().startswith(f"{outer.casefold()}.")


@needs("viewer")
def columns(workspace: Workspace, name: str, at: datetime | None) -> list[str]:
    """Those of a dataset that its schema or any lineage names."""
    era = era_at(workspace, at)
    _, start = era.around(workspace, as_dataset(name))
    return [field.path for field in fields_of(workspace, start, at)]


@needs("viewer")
def relatives(workspace: Workspace, name: str, at: datetime | None) -> Relatives:
    graph, start = era_at(workspace, at).around(workspace, name)
    return Relatives(_counted(graph.impact(start, upwards=True)), _counted(graph.impact(start)))


def _counted(found: Impact) -> Side:
    owners = Counter({owner: len(nodes) for owner, nodes in found.by_owner.items()})
    return Side(len(found.jobs), len(found.datasets), owners.most_common())
