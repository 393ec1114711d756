"""The graph of any moment. An era lasts from one change of its jobs or edges to the next."""

import threading
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import datetime
from functools import cache, cached_property
from itertools import accumulate
from typing import Generic, TypeVar

from msgspec.structs import replace

from scheduler.core.definitions import Definitions
from scheduler.core.errors import NotFoundError
from scheduler.core.findings import Link, Queried
from scheduler.core.graph import Graph
from scheduler.datasets.aliases import Spellings
from scheduler.engine.loading import graph_of
from scheduler.lineage import messages
from scheduler.lineage.columns import ColumnGraph
from scheduler.lineage.found import Found, Renaming
from scheduler.lineage.graph import LineageGraph
from scheduler.lineage.shapes import Impact, Node, QueryingUser
from scheduler.operations.lineage.nodes import find_node
from scheduler.operations.memo import Memo
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import findings, past_definitions, schemas
from scheduler.store.history import moment
from scheduler.store.past_definitions import Change

T = TypeVar("T")

_PAST_ERAS_KEPT = 8


class Recent(Generic[T]):
    """The values that were asked for last. Threads that want the same one make it once."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            value = self._values[key] = self._values.pop(key) if key in self._values else make()
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]
            return value


class Era:
    """`at` is None for the present, and else any moment of it."""

    def __init__(
        self, eras: "Eras", definitions: Definitions, declared: Graph, at: float | None
    ) -> None:
        self.definitions = definitions
        self.declared = declared
        self.graph = LineageGraph(definitions, declared, eras.found.at(at), eras.root)
        self._eras = eras
        self._at = at
        self._memo = Memo()

    def around(self, workspace: Workspace, name: str) -> tuple[LineageGraph, Node]:
        """The node that a user means, and the graph as it looks from there."""
        start = self.graph.drawn_as(self.find(workspace, name))
        return self.graph if start.kind == "job" else self.graph.seen_from(start), start

    def find(self, workspace: Workspace, name: str) -> Node:
        """A declared dataset keeps the spelling that is asked for."""
        try:
            return find_node(workspace, self.declared, self.graph, self._eras.renaming, name)
        except NotFoundError as error:
            raise NotFoundError(f"at that time, {error}" if self._at else str(error)) from None

    def with_users(self, impact: Impact, start: Node, at: datetime | None) -> Impact:
        """And with those who query the start, or a dataset below it."""
        if not (queried := self._eras.queried):
            return impact
        nodes = (start, *(Node("dataset", name) for name in impact.datasets))
        table_of = cache(lambda name: self.graph.table_of(Node("dataset", name)))
        tables = set(map(self.graph.table_of, nodes))
        by_user: dict[str, list[Queried]] = defaultdict(list)
        for each in queried:
            if table_of(each.dataset) in tables and (not at or each.since <= at.timestamp()):
                by_user[each.user].append(each)
        users = [
            QueryingUser(
                user, sorted({e.dataset for e in own}), moment(max(e.last_at for e in own))
            )
            for user, own in sorted(by_user.items())
        ]
        return replace(impact, queried_by=sorted(users, key=lambda u: u.last_at, reverse=True))

    def columns(self, at: datetime | None) -> ColumnGraph:
        """Links between columns also come and go within an era."""
        if at:
            return self._columns_at(at.timestamp())
        stamp = self._eras.store.counters().last_schema_event
        return self._memo.get(ColumnGraph, stamp, lambda: self._columns_at(None))

    def _columns_at(self, at: float | None) -> ColumnGraph:
        found = self._eras.found_columns.at(at).links
        return ColumnGraph(self.graph, [*found, *self._eras.defined_columns()])


class Eras:
    """Dataset settings and connections have no history, so every era has those of the present."""

    def __init__(self, workspace: Workspace) -> None:
        self.store, self.root = workspace.store, str(workspace.root)
        self._definitions, self._declared = workspace.definitions_and_graph()
        spellings = Spellings(self._declared.names, self._definitions.connections)
        self.renaming = Renaming(cache(spellings.of_found), self._definitions.jobs)
        with self.store.read() as connection:
            nodes, links = findings.sighted(connection), findings.links(connection)
        self.found = self.renaming.found(links, nodes)
        self._past: Recent[Era] = Recent(_PAST_ERAS_KEPT)

    @cached_property
    def present(self) -> Era:
        return Era(self, self._definitions, self._declared, None)

    @cached_property
    def found_columns(self) -> Found:
        with self.store.read() as connection:
            return self.renaming.found(findings.column_links(connection, past_too=True), ())

    @cached_property
    def queried(self) -> list[Queried]:
        with self.store.read() as connection:
            found = findings.queried(connection)
        return [Queried(self.renaming.dataset_name(each.dataset), *each[1:]) for each in found]

    def defined_columns(self) -> list[Link]:
        """From the fields of messages to those of the tables that they define."""
        defined = messages.messages_of(self._definitions)
        with self.store.read() as connection:
            heads = schemas.heads_like(connection, [*defined, *defined.values()])
        fields = {self.renaming.dataset_name(h.schema.dataset): h.schema.fields for h in heads}
        return messages.column_links(defined, fields)

    @cached_property
    def changes(self) -> list[Change]:
        """Oldest first. Their times never fall, even where the clock was set back."""
        with self.store.read() as connection:
            # Any other dataset comes into the graph with the first job that names it.
            alone = self._definitions.datasets.keys() - self._definitions.named_by_jobs()
            declared = past_definitions.declarations(connection, alone)
            made = sorted(past_definitions.job_changes(connection) + declared)
        times = accumulate((change.at for change in made), max)
        steady = [change._replace(at=at) for change, at in zip(made, times, strict=True)]
        return sorted([*steady, *sorted(_changes_in(self.found))], key=lambda change: change.at)

    @cached_property
    def times(self) -> list[float]:
        return [change.at for change in self.changes]

    def number(self, at: float) -> int:
        """How many changes had been made."""
        return bisect_right(self.times, at)

    def past(self, at: float) -> Era | None:
        """None if nothing has changed since."""
        count = self.number(at)
        if count == len(self.changes):
            return None
        return self._past.get(count, lambda: self._after(self.changes[:count], at))

    def _after(self, changes: list[Change], at: float) -> Era:
        event = max((change.event for change in changes), default=0)
        declared = {change.name for change in changes if change.verb == "declared"}
        with self.store.read() as connection:
            jobs = past_definitions.jobs_after(connection, event)
        definitions = replace(self._definitions, jobs=jobs)
        known = definitions.named_by_jobs() | declared
        settings = {name: each for name, each in definitions.datasets.items() if name in known}
        definitions = replace(definitions, datasets=settings)
        return Era(self, definitions, graph_of(definitions, self.root), at)


def eras_of(workspace: Workspace) -> Eras:
    return workspace.traced(Eras)


def era_at(workspace: Workspace, at: datetime | None) -> Era:
    horizon.refuse_graph_at(workspace, at)
    eras = eras_of(workspace)
    return (eras.past(at.timestamp()) if at else None) or eras.present


def _changes_in(found: Found) -> set[Change]:
    """They are no events, so they have no number."""
    seen = {Change(0, each.since, "first seen", each.node.name) for each in found.nodes}
    linked = {Change(0, link.since, "linked", link.end.name) for link in found.links}
    ended = {Change(0, each.until, "unlinked", each.end.name) for each in found.links if each.until}
    gone = {Change(0, each.gone_at, "gone", each.node.name) for each in found.nodes if each.gone_at}
    return seen | linked | ended | gone
