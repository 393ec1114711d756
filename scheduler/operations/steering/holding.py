"""What incidents and failed checks hold up, and letting a version go in spite of its checks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from scheduler.core import requests as r
from scheduler.core.board import Board
from scheduler.core.clearances import due
from scheduler.core.errors import RefusedError, at
from scheduler.core.partitions import parse_partition
from scheduler.core.reasons import command
from scheduler.core.records import version_key
from scheduler.core.selections import select_in
from scheduler.core.tasks import Hold
from scheduler.operations.access import needs
from scheduler.operations.naming import find_datasets
from scheduler.operations.snapshot import present, snapshot
from scheduler.operations.steering import following
from scheduler.operations.workspace import Workspace
from scheduler.store.check_history import ResultRecord


class RootHold(Struct, frozen=True):
    """An incident or a version's failed checks, and all that it holds up."""

    label: str
    dataset: str
    partition: str | None
    #: Its number, unless it is a check.
    incident: int | None
    reason: str
    remedy: str
    #: The blocked tasks, by owner.
    blocks: dict[str, list[str]]


@needs("viewer")
def holds(workspace: Workspace, dataset: str | None = None) -> list[RootHold]:
    """With a dataset's proper name, only those that lie on it."""
    if not (workspace.definitions().checks or workspace.definitions().incidents):
        return []
    with present(workspace) as taken:
        chosen = (hold for hold in taken.board.holds.all if dataset in (None, hold.dataset))
        return described(taken.board, chosen)


def holds_above(workspace: Workspace, names: Collection[str]) -> list[RootHold]:
    """Those that block any of these jobs."""
    if not (workspace.definitions().checks or workspace.definitions().incidents):
        return []
    board, wanted = snapshot(workspace, glance=False).board, set(names)
    tasks = (task for task in board.tasks.values() if task.name in wanted)
    return described(board, {hold for task in tasks for hold in task.holds})


def described(board: Board, chosen: Iterable[Hold]) -> list[RootHold]:
    blocks: dict[Hold, dict[str, list[str]]] = {hold: defaultdict(list) for hold in sorted(chosen)}
    held = [task for task in board.tasks.values() if task.held_through] if blocks else []
    for task in sorted(held, key=lambda task: task.rank):
        for hold in blocks.keys() & task.holds:
            blocks[hold][task.job.owner].append(task.label)
    return [
        RootHold(h.label, h.dataset, h.partition or None, h.incident, h.what, h.remedy, dict(tasks))
        for h, tasks in blocks.items()
    ]


def waive(workspace: Workspace, written: str, partitions: Sequence[str]) -> r.Answer:
    """Take a dataset that its checks hold, or have yet to pass, as it stands."""
    board = snapshot(workspace, autonomous=False, glance=False).board
    name, _ = find_datasets(workspace, board.graph, written)
    with at(f'dataset "{name}": --partition'):
        selection = select_in(name, partitions)
    held = {(hold.dataset, hold.partition) for hold in board.holds.all if hold.incident is None}
    if name in board.wiring.datasets and due(board.wiring.datasets[name]):
        held.add((name, ""))
    meant = (
        dataset
        for text, part in sorted(held)
        if (dataset := board.wiring.at_key(version_key(text, part)))
        and name in (text, dataset.name.text)
        and selection.admits(parse_partition(part))
    )
    if not (keys := tuple(dataset.key for dataset in meant)):
        raise RefusedError(
            f"no check holds {name}{' there' if partitions else ''}, so there is nothing to "
            f"accept. {_other_way_on(board, name)}"
        )
    request_id = following.ask(workspace, r.Waive(keys), command("accept", name))
    return following.answer_to(workspace, request_id)


def follow_up(workspace: Workspace, passing: Iterable[ResultRecord]) -> None:
    """Lift the holds of checks that pass by now.

    The leader runs them again, since only it can tell which version a result belongs to.
    """
    places = {(each.dataset, each.name, each.partition or "") for each in passing}
    if not places:
        return
    board = snapshot(workspace, autonomous=False, glance=False).board
    held = (
        hold
        for hold in board.holds.all
        if any((hold.dataset, check, hold.partition) in places for check in hold.checks)
    )
    if keys := sorted({version_key(hold.dataset, hold.partition) for hold in held}):
        request_id = following.ask(workspace, r.Recheck(tuple(keys)), command("check run"))
        following.answer_to(workspace, request_id)


def _other_way_on(board: Board, name: str) -> str:
    graph = board.graph
    for hold in sorted(board.holds.all):
        if hold.dataset in graph.overlaps.get(name, [name]):
            return f"For {hold.label}, run `{hold.remedy}`."
    for writer in graph.writers.get(name, ()):
        if any(task.memory.failure for task in board.wiring.roster_named(writer).tasks.values()):
            return f"Its writer has failed: `{command('accept', writer)}` takes what that left."
    return f"See `{command('show', f'dataset:{name}')}`."
