"""Requests to run, rerun and backfill: checking them, rehearsing them, and placing them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from scheduler.core import asks, decisions, reasons
from scheduler.core import requests as r
from scheduler.core.board import Board
from scheduler.core.causes import names_of
from scheduler.core.clearances import due
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError, at
from scheduler.core.layout import Layout
from scheduler.core.reasons import command
from scheduler.core.records import Outcome, TaskKey
from scheduler.core.selections import time_range
from scheduler.core.tasks import Dataset, Task
from scheduler.core.units import listed
from scheduler.core.versions import Maker
from scheduler.operations.access import needs
from scheduler.operations.definitions.drafts import Change, Draft, Plan
from scheduler.operations.naming import Filter
from scheduler.operations.reports.states import jobs_matching
from scheduler.operations.snapshot import snapshot
from scheduler.operations.sql import edits as sql_edits
from scheduler.operations.steering import choosing, following
from scheduler.operations.workspace import Workspace


@dataclass(frozen=True)
class Order:
    """A request that has been checked, and not yet stored."""

    wish: r.Work
    words: str
    #: The edited SQL files that it takes up first.
    edits: tuple[Draft, Plan] | None = None

    @property
    def changes(self) -> list[Change]:
        return self.edits[1].changes if self.edits else []


class Step(Struct, frozen=True):
    """One line of a dry run."""

    job: str
    partition: str | None
    #: "may run" depends on whether what runs before it changes its outputs.
    action: Literal["runs", "may run", "skipped", "waits"]
    reason: str


class Placed(Struct, frozen=True):
    """The id of the stored request, or for a dry run its steps."""

    request: int | None
    steps: list[Step] | None = None
    #: Of the jobs whose SQL files had been edited.
    changes: list[Change] = []


@needs("operator")
def to_run(workspace: Workspace, names: Sequence[str], partitions: Sequence[str]) -> Order:
    named = _startable(workspace, names, partitions)
    edits = _edits(workspace, [definition.name for definition in named], upwards=True)
    keys = [] if partitions else [TaskKey(definition.job_id) for definition in named]
    if partitions or any(d.job.cron and Layout(d.job).is_partitioned for d in named):
        taken = snapshot(workspace, autonomous=False)
        for definition in named:
            roster = taken.board.wiring.rosters[definition.job_id]
            if selection := choosing.selection_for(definition, partitions):
                keys += _keys(_unpaused(choosing.selected(taken.board, roster, selection)))
            else:
                keys += _keys(choosing.on_the_clock(taken.board, roster, taken.at))
    return Order(r.Update(tuple(keys)), _words("run", named, partitions), edits)


@needs("operator")
def to_rerun(
    workspace: Workspace, names: Sequence[str], partitions: Sequence[str], *, force: bool
) -> Order:
    """Of a partitioned job, those that are named; else the failed ones; else the latest."""
    named = _startable(workspace, names, partitions)
    plain = [d for d in named if not partitions and not Layout(d.job).is_partitioned]
    keys = [TaskKey(definition.job_id) for definition in plain]
    if len(plain) < len(named):
        taken = snapshot(workspace, autonomous=False)
        for definition in (each for each in named if each not in plain):
            board, roster = taken.board, taken.board.wiring.rosters[definition.job_id]
            if selection := choosing.selection_for(definition, partitions):
                keys += _keys(_unpaused(choosing.selected(board, roster, selection)))
            elif tasks := choosing.failed(roster) or choosing.latest(board, roster, taken.at):
                keys += _keys(tasks)
            else:
                raise RefusedError(
                    f'job "{definition.name}" has no partitions yet. Name one with --partition.'
                )
    words = _words("rerun --force" if force else "rerun", named, partitions)
    edits = _edits(workspace, [definition.name for definition in named], upwards=False)
    return Order(r.Rerun(tuple(keys), force), words, edits)


@needs("operator")
def to_recover(workspace: Workspace, *, force: bool) -> Order | None:
    """A rerun of all that has failed, if anything has."""
    rosters = snapshot(workspace, autonomous=False, glance=False).board.wiring.rosters.values()
    tasks = [t for roster in rosters for t in choosing.failed(roster) if not t.job.streaming]
    if not tasks:
        return None
    edits = _edits(workspace, {task.name for task in tasks}, upwards=False)
    return Order(r.Rerun(tuple(_keys(tasks)), force), "sched rerun --failed", edits)


@needs("operator")
def to_backfill(
    workspace: Workspace,
    name: str,
    period: tuple[str, str],
    partitions: Sequence[str],
    *,
    force: bool,
    slots: int | None,
) -> Order:
    (definition,) = _startable(workspace, [name], ())
    if not Layout(definition.job).grain:
        raise RefusedError(
            f'job "{definition.name}" has no time partitions to fill. '
            f"Run it again with `{command('rerun', definition.name)}`."
        )
    selection = choosing.selection_for(definition, partitions)
    if selection.times:
        raise RefusedError("--from and --to give the times. Use --partition only for other keys.")
    with at("--from and --to"):
        selection.times = [time_range("..".join(period))]
    board = snapshot(workspace, autonomous=False).board
    tasks = choosing.selected(board, board.wiring.rosters[definition.job_id], selection)
    words = command("backfill", definition.name, "--from", period[0], "--to", period[1])
    edits = _edits(workspace, [definition.name], upwards=False)
    return Order(r.Backfill(tuple(_keys(tasks)), force, slots), words, edits)


def submit(workspace: Workspace, order: Order | None, *, dry_run: bool) -> Placed:
    if order is None:
        return Placed(None, [] if dry_run else None)
    if dry_run:
        return Placed(None, rehearse(workspace, order), order.changes)
    return Placed(place(workspace, order), None, order.changes)


def place(workspace: Workspace, order: Order) -> int:
    if order.edits:
        from scheduler.operations.definitions import defining

        defining.carry_out(workspace, *order.edits)
    return following.ask(workspace, order.wish, order.words)


def rehearse(workspace: Workspace, order: Order) -> list[Step]:
    """Play the request through the real decisions, as if each run changed its outputs."""
    supposed = workspace.supposing(order.edits[1].after) if order.edits else workspace
    taken = snapshot(supposed, autonomous=False)
    board, now = taken.board, taken.at
    for task in list(board.queue.running):
        if not task.job.streaming:
            _pretend_success(board, task, now)
    scope = asks.open_request(board, r.Request(0, order.wish, order.words, now))
    certain = {task for task in scope.asks if decisions.cause_to_run(task, now)}
    steps: dict[Task, Step] = {}
    unchecked: set[Dataset] = set()
    while ready := _next_if_checks_pass(board, now, unchecked):
        is_certain = ready in certain or ready.wanted or not ready.memory.success
        run = board.start(ready, ready.recipe or {}, now)
        if doubts := [d for read in ready.feeds for d in read.overlaps if d in unchecked]:
            passing = f"if the checks of {names_of(dict.fromkeys(doubts))} pass"
            steps[ready] = _step(ready, "may run", f"{run.cause}; {passing}")
        elif is_certain:
            steps[ready] = _step(ready, "runs", run.cause)
        else:
            steps[ready] = _step(ready, "may run", f"if {_inputs_from(ready, steps)} changes")
        _pretend_success(board, ready, now)
    for task in (*scope.asks, *scope.skipped):
        state, reason, _ = reasons.explain(task, board.queue, now)
        is_shown = task.standing != "void" or task.key in order.wish.tasks
        if task in scope.skipped and is_shown:
            steps[task] = _step(task, "skipped", _why_skipped(task))
        elif task not in steps and is_shown and (state != "ok" or task.key in order.wish.tasks):
            steps |= {task: _step(task, "waits", reason)} if reason != reasons.UP_TO_DATE else {}
    return list(steps.values())


def _next_if_checks_pass(board: Board, now: float, unchecked: set[Dataset]) -> Task | None:
    """Adds to `unchecked` what it takes to have passed."""
    while not (ready := board.next_to_start(now)):
        awaited = {dataset for task in board.tasks.values() for dataset in task.unchecked}
        if not (awaited := {dataset for dataset in awaited if due(dataset, unrun=True)}):
            return None
        for dataset in awaited:
            board.clearances.take_as_passed(dataset, now)
        unchecked |= awaited
    return ready


def _edits(
    workspace: Workspace, named: Collection[str], *, upwards: bool
) -> tuple[Draft, Plan] | None:
    if not (draft := sql_edits.draft_for(workspace, named, upwards=upwards)):
        return None
    from scheduler.operations.definitions import defining  # slow to import, and edits are rare

    return draft, defining.prepare(workspace, draft, in_full=True)


def _step(task: Task, action: Literal["runs", "may run", "skipped", "waits"], reason: str) -> Step:
    return Step(task.name, task.key.partition or None, action, reason)


def _why_skipped(task: Task) -> str:
    if task.is_paused:
        return "it is paused"
    return "it runs only when named" if task.job.rule == "manual" else "it is --no-replay"


def _keys(tasks: Iterable[Task]) -> list[TaskKey]:
    return [task.key for task in tasks]


def _words(verb: str, named: Sequence[Definition], partitions: Sequence[str]) -> str:
    flags = (word for partition in partitions for word in ("--partition", partition))
    return command(verb, *(definition.name for definition in named), *flags)


def _startable(
    workspace: Workspace, names: Sequence[str], partitions: Sequence[str]
) -> list[Definition]:
    if partitions and not names:
        raise choosing.PartitionWithoutJobError
    named = jobs_matching(workspace, names, Filter()) if names else []
    for definition in named:
        name = definition.name
        if definition.paused:
            raise RefusedError(f'job "{name}" is paused. First run `{command("resume", name)}`.')
        if definition.job.streaming:
            raise RefusedError(
                f'job "{name}" streams, so `sched up` keeps it running. '
                f"Restart it with `{command('cancel', name)}`."
            )
    return named


def _unpaused(tasks: list[Task]) -> list[Task]:
    """Paused partitions among others are passed over, and listed."""
    if all(task.is_paused for task in tasks):
        resume = command("resume", tasks[0].name, "--partition", tasks[0].key.partition)
        raise RefusedError(f"{tasks[0].label} is paused. First run `{resume}`.")
    return tasks


def _inputs_from(task: Task, earlier: dict[Task, Step]) -> str:
    fed = (d.name.text for d in task.reads if any(writer in earlier for writer in d.writers))
    return listed(fed).replace(" and ", " or ")


def _pretend_success(board: Board, task: Task, now: float) -> None:
    assert task.run
    maker = Maker(now, task.run.origin, task.run.id, task.run.replay, wrote=True)
    for dataset in board.footprint(task):
        if dataset.name.is_local and dataset not in task.reads:
            board.data.announce(dataset, maker)
    board.finish(task, Outcome("succeeded", now), {})
    for dataset in board.footprint(task):
        board.clearances.take_as_passed(dataset, now)
