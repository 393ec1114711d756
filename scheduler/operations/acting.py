"""Asking the scheduler to run, rerun, stop or accept things."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from scheduler.core import claims, decisions, reasons
from scheduler.core import requests as r
from scheduler.core.board import Board
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError
from scheduler.core.names import Kind, parse
from scheduler.core.reasons import command
from scheduler.core.records import Outcome, TaskKey
from scheduler.core.tasks import Task
from scheduler.core.units import listed
from scheduler.core.versions import Maker
from scheduler.engine.loading import graph_of
from scheduler.operations import following
from scheduler.operations.naming import Filter, find_datasets, find_job
from scheduler.operations.snapshot import snapshot
from scheduler.operations.states import jobs_matching
from scheduler.operations.workspace import Workspace
from scheduler.store import catalog, history, memory, requests


@dataclass(frozen=True)
class Order:
    """A request to run or rerun that has been checked, and not yet stored."""

    wish: r.Work
    words: str


class Step(Struct, frozen=True):
    """One line of a dry run."""

    job: str
    partition: str | None
    #: "may run" depends on whether what runs before it changes its outputs.
    action: Literal["runs", "may run", "skipped", "waits"]
    reason: str


def order_run(workspace: Workspace, names: Sequence[str]) -> Order:
    named = _startable(workspace, names)
    return Order(r.Update(_keys(named)), command("run", *(d.name for d in named)))


def order_rerun(workspace: Workspace, names: Sequence[str], *, force: bool) -> Order:
    named = _startable(workspace, names)
    words = command("rerun --force" if force else "rerun", *(d.name for d in named))
    return Order(r.Rerun(_keys(named), force), words)


def order_recovery(workspace: Workspace, *, force: bool) -> Order | None:
    """A rerun of all that has failed, if anything has."""
    following.record_ended_runs(workspace)
    with workspace.store.read() as connection:
        streams = {d.job_id for d in catalog.load(connection).jobs.values() if d.job.streaming}
        failed = memory.failures(connection).keys() - memory.live_run_ids(connection).keys()
    keys = tuple(sorted(key for key in failed if key.job_id not in streams))
    return Order(r.Rerun(keys, force), "sched rerun --failed") if keys else None


def place(workspace: Workspace, order: Order) -> int:
    return following.ask(workspace, order.wish, order.words)


def covered_by(workspace: Workspace, request_id: int) -> tuple[TaskKey, ...]:
    """The tasks that a request may run. Empty until a scheduler has taken it up."""
    with workspace.store.read() as connection:
        return requests.get(connection, request_id).covers


def rehearse(workspace: Workspace, order: Order) -> list[Step]:
    """Play the request through the real decisions, as if each run changed its outputs."""
    taken = snapshot(workspace, autonomous=False)
    board, now = taken.board, taken.at
    for task in list(board.queue.running):
        if not task.job.streaming:
            _pretend_success(board, task, now)
    scope = claims.open_request(board, r.Request(0, order.wish, order.words))
    certain = {task for task in scope.asks if decisions.cause_to_run(task, now)}
    steps: dict[Task, Step] = {}
    while ready := board.next_to_start(now):
        is_certain = ready in certain or ready.wanted
        run = board.start(ready, ready.recipe or {}, now)
        reason = run.cause if is_certain else f"if {_inputs_from(ready, steps)} changes"
        steps[ready] = Step(ready.name, None, "runs" if is_certain else "may run", reason)
        _pretend_success(board, ready, now)
    for task in (*scope.asks, *scope.skipped):
        state, reason, _ = reasons.explain(task, board.queue, now)
        if task in scope.skipped:
            steps[task] = Step(task.name, None, "skipped", why_skipped(task.definition))
        elif task not in steps and state != "ok":
            steps[task] = Step(task.name, None, "waits", reason)
    return list(steps.values())


def why_skipped(definition: Definition) -> str:
    if definition.paused:
        return "it is paused"
    return "it runs only when named" if definition.job.rule == "manual" else "it is --no-replay"


def notify(workspace: Workspace, names: Sequence[str]) -> r.Answer:
    graph = graph_of(workspace.catalog(), str(workspace.root))
    found = [find_datasets(workspace, graph, name) for name in names]
    datasets = tuple({text: None for _, overlapping in found for text in overlapping})
    wish = r.Notify(datasets, _calling_run(workspace))
    return _ask(workspace, wish, command("notify", *(text for text, _ in found)))


def set_paused(workspace: Workspace, names: Sequence[str], only: Filter, paused: bool) -> list[str]:
    """Returns the jobs for which that is a change."""
    only.check(workspace.catalog())
    chosen = {definition.job_id for definition in jobs_matching(workspace, names, only)}
    with workspace.store.write(workspace.author) as tx:
        current = catalog.load(tx.connection).jobs.values()
        changing = [d for d in current if d.job_id in chosen and d.paused != paused]
        for definition in changing:
            catalog.set_paused(tx, definition, paused)
    workspace.ring()
    return [definition.name for definition in changing]


def cancel(workspace: Workspace, names: Sequence[str], only: Filter) -> r.Answer:
    """Stop jobs or one run, and wait until the processes are gone."""
    following.record_ended_runs(workspace)
    if len(names) == 1 and names[0].isdecimal() and names[0] not in workspace.catalog().jobs:
        run_id = int(names[0][:18])
        with workspace.store.read() as connection:
            live = tuple(k for k, each in memory.live_run_ids(connection).items() if each == run_id)
            if not history.run(connection, run_id):
                raise RefusedError(f"there is no run {run_id}. `sched runs` lists them.")
        return _ask(workspace, r.Cancel(live, run_id), command("cancel", *names))
    only.check(workspace.catalog())
    keys = _keys(jobs_matching(workspace, names, only))
    return _ask(workspace, r.Cancel(keys), command("cancel", *names))


def accept(workspace: Workspace, name: str) -> r.Answer:
    following.record_ended_runs(workspace)
    with workspace.store.read() as connection:
        definition = find_job(catalog.load(connection), name)
        key = TaskKey(definition.job_id)
        has_failed = key in memory.failures(connection).keys() - memory.live_run_ids(connection)
    if not has_failed:
        raise RefusedError(
            f'job "{definition.name}" has not failed, so there is nothing to accept. '
            f"See `{command('why', definition.name)}`."
        )
    for text in definition.job.outputs:
        output = parse(text, str(workspace.root))
        if output.kind in (Kind.FILE, Kind.FOLDER) and not os.path.exists(output.base_path):
            raise RefusedError(
                f'job "{definition.name}" left no {text} to accept. '
                f"Put it in place, or run `{command('rerun', definition.name)}`."
            )
    return _ask(workspace, r.Accept((key,)), command("accept", definition.name))


def _ask(workspace: Workspace, wish: r.Wish, words: str) -> r.Answer:
    return following.answer_to(workspace, following.ask(workspace, wish, words))


def _keys(definitions: Sequence[Definition]) -> tuple[TaskKey, ...]:
    return tuple(TaskKey(definition.job_id) for definition in definitions)


def _startable(workspace: Workspace, names: Sequence[str]) -> list[Definition]:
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


def _calling_run(workspace: Workspace) -> int | None:
    """The live run from inside which this command was called."""
    claimed = os.environ.get("SCHED_RUN_ID", "")
    if os.environ.get("SCHED_WORKSPACE") != str(workspace.root):
        return None
    with workspace.store.read() as connection:
        return next(
            (i for i in memory.live_run_ids(connection).values() if str(i) == claimed), None
        )


def _inputs_from(task: Task, earlier: dict[Task, Step]) -> str:
    fed = (d.name.text for d in task.reads if any(writer in earlier for writer in d.writers))
    return listed(fed).replace(" and ", " or ")


def _pretend_success(board: Board, task: Task, now: float) -> None:
    assert task.run
    maker = Maker(now, task.run.origin, task.run.id, task.run.replay, wrote=True)
    for dataset in task.footprint:
        if dataset.name.is_local and dataset not in task.reads:
            board.announce(dataset, maker)
    board.finish(task, Outcome("succeeded", now), {})
