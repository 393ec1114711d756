"""Keeping a copy of the board in step with what the leader commits, at the cost of what changed.

The copy starts nothing. It only decides, so that it can say what each task is doing and why.
"""

from collections.abc import Iterable

from scheduler.core import asks, summons
from scheduler.core.board import Board
from scheduler.core.partitions import parse_partition
from scheduler.core.records import (
    DatasetMemory,
    JobMemory,
    Leader,
    Memory,
    Run,
    TaskKey,
    TaskMemory,
    split_version_key,
)
from scheduler.core.requests import Request, Work
from scheduler.core.scope import Scope
from scheduler.core.tasks import Dataset, Task

#: Why a dataset is not taken, where the leader gives no other reason.
RESTLESS = "it keeps changing"


def follow(board: Board, changed: Memory) -> None:
    """Take in the memories that have changed, and the runs that are live now.

    The definitions must be the same, and `take_requests` has to follow.
    """
    board.last_run_id = changed.last_run_id
    for key, dataset_memory in changed.datasets.items():
        _follow_dataset(board, key, dataset_memory)
    tasks = [_follow_task(board, key, memory) for key, memory in changed.tasks.items()]
    for job_id, job_memory in changed.jobs.items():
        _follow_job(board, job_id, job_memory)
    for task in filter(None, [*tasks, *_follow_runs(board, changed.runs)]):
        for request_id in list(task.requests):
            _ask_again(board, task, board.scopes[request_id])
    board.take_journal()


def take_requests(board: Board, stored: Iterable[Request]) -> None:
    """Those that are open now. One that is as it was keeps its asks."""
    wanted = {request.id: request for request in stored if isinstance(request.wish, Work)}
    for scope in list(board.scopes.values()):
        own, request = scope.request, wanted.get(scope.request.id)
        if request and (request.after_run_id, request.dropped) == (own.after_run_id, own.dropped):
            del wanted[request.id]
        else:
            asks.release(board, scope)
    for request in wanted.values():
        asks.open_request(board, request)


def take_notes(board: Board, before: Leader | None, notes: Leader, now: float) -> None:
    """What only the leader knows, in the place of what it knew `before`."""
    if notes == before:
        return
    asks.staff(board, notes.staffing)
    for key in (*before.errors, *before.unsettled) if before else ():
        if dataset := board.wiring.at_key(key):
            board.data.report_error(dataset, None)
            board.data.unsettle(dataset, None, None)
    for key, (error, incomplete) in notes.errors.items():
        if dataset := board.wiring.at_key(key):
            board.data.report_error(dataset, error, incomplete=incomplete)
    for key, reason in notes.unsettled.items():
        if dataset := board.wiring.at_key(key):
            board.data.unsettle(dataset, now, reason or RESTLESS)
    for task in board.tasks.values() if notes.withheld or (before and before.withheld) else ():
        if task.withheld != (withheld := notes.withheld.get(task.label, {})):
            task.withheld = withheld
            board.agenda.reconsider(task)


def summon_those_held_up(board: Board) -> None:
    """A partition that is still arriving has no version, so it has made no task yet."""
    for family in board.wiring.families.values():
        for dataset in [d for d in family.datasets.values() if d.error or d.unreadable]:
            summons.readers(board.wiring, dataset)


def _follow_dataset(board: Board, key: str, memory: DatasetMemory) -> None:
    text, part = split_version_key(key)
    if text not in board.graph.names:
        return
    changed: list[Dataset]
    if part:
        family, partition = board.wiring.families[text], parse_partition(part)
        changed = family.replace(partition, memory)
        if memory.clearance and memory.clearance.is_flawed:
            changed.append(board.wiring.part(family, partition))
    else:
        changed = [board.wiring.declared(text)]
        changed[0].memory = memory
    for dataset in changed:
        board.clearances.review(dataset)
        # Its writers too, since a partition whose output has expired is not made again.
        for task in (*dataset.readers, *dataset.declarers):
            board.agenda.gate.track(task, [dataset])
            board.agenda.reconsider(task)


def _follow_task(board: Board, key: TaskKey, memory: TaskMemory) -> Task | None:
    roster, partition = board.wiring.rosters.get(key.job_id), parse_partition(key.partition)
    if not (roster and roster.layout.fits(partition)):
        return None
    roster.replace(partition, memory)
    if memory.standing != "open" and partition not in roster.tasks:
        return None
    task = board.wiring.task(roster, partition)
    task.wanted = False  # whoever still needs its output says so again
    board.agenda.gate.track(task, task.triggers)
    board.heed_memory(task)
    for reader in task.downstream:
        board.agenda.reconsider(reader)
    return task


def _follow_job(board: Board, job_id: int, memory: JobMemory) -> None:
    if roster := board.wiring.rosters.get(job_id):
        roster.memory = memory
        for partition in memory.latest:
            board.wiring.find(TaskKey(job_id, partition))


def _follow_runs(board: Board, live: list[Run]) -> list[Task]:
    """Returns the tasks whose run has begun or ended."""
    new, tasks = {run.id: run for run in live}, []
    for task in list(board.queue.running):
        assert task.run
        if not new.pop(task.run.id, None):
            run, task.run = task.run, None
            board.queue.vacate(task, run.definition.job)
            tasks.append(task)
    tasks += map(board.adopt, new.values())
    for task in tasks:
        board.agenda.reconsider(task)
    return tasks


def _ask_again(board: Board, task: Task, scope: Scope) -> None:
    """Its run may have used the request's ask up, or have been taken back."""
    board.agenda.serve(task, scope.request.id)
    asks.place(board, scope, task)
