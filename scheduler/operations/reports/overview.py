"""Every job in one line, in the order of the timeline's lanes."""

from collections import Counter

from msgspec import Struct

from scheduler.core.definitions import namespace_of
from scheduler.core.graph import Graph
from scheduler.core.reasons import State
from scheduler.core.rosters import Roster
from scheduler.operations.access import needs
from scheduler.operations.reports import states
from scheduler.operations.snapshot import Snapshot, present
from scheduler.operations.workspace import Workspace


class JobSummary(Struct, frozen=True, gc=False):
    name: str
    namespace: str
    owner: str
    tags: tuple[str, ...]
    #: The state, reason and last run of the task that most needs attention.
    state: State
    partition: str | None
    reason: str
    last_run: int | None
    paused: bool
    partitioned: bool
    cron: str | None
    #: How many of its tasks are in each state but ok.
    counts: dict[State, int]


@needs("viewer")
def overview(workspace: Workspace) -> list[JobSummary]:
    with present(workspace) as taken:
        wiring, order = taken.board.wiring, lane_order(workspace)
        rosters = (wiring.roster_named(name) for name in order if name in taken.board.graph.jobs)
        return [_summary(taken, roster) for roster in rosters]


def lane_order(workspace: Workspace) -> list[str]:
    """By namespace, and within each with writers above their readers."""
    return workspace.derived(_lane_order)


def _lane_order(workspace: Workspace) -> list[str]:
    graph = workspace.graph()
    spaces: dict[str, list[str]] = {}
    for name in _chains_together(graph):
        spaces.setdefault(namespace_of(name), []).append(name)
    # A namespace comes where its family first does, so that billing/ and billing/eu/ stay together.
    families = list({space.partition("/")[0]: None for space in spaces})
    places = {family: position for position, family in enumerate(families)}
    ordered = sorted(spaces, key=lambda space: places[space.partition("/")[0]])
    return [name for space in ordered for name in spaces[space]]


def _chains_together(graph: Graph) -> list[str]:
    """A topological order that goes depth first, which keeps the arrows of a chain short."""
    awaited = {name: len(writers) for name, writers in graph.upstream.items()}
    todo = sorted((name for name, count in awaited.items() if not count), reverse=True)
    order = []
    while todo:
        order.append(name := todo.pop())
        for reader in sorted(graph.downstream[name], reverse=True):
            awaited[reader] -= 1
            if not awaited[reader]:
                todo.append(reader)
    return order


def _summary(taken: Snapshot, roster: Roster) -> JobSummary:
    definition, rows = roster.definition, states.rows_of(taken, roster)
    first = states.most_pressing(rows)
    return JobSummary(
        name=definition.name,
        namespace=namespace_of(definition.name),
        owner=definition.job.owner,
        tags=definition.job.tags,
        state=first.state,
        partition=first.partition,
        reason=first.reason,
        last_run=first.last_run,
        paused=definition.paused,
        partitioned=roster.layout.is_partitioned,
        cron=definition.job.cron,
        counts={} if first.state == "ok" else Counter(r.state for r in rows if r.state != "ok"),
    )
