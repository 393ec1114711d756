"""The life of a request to run or rerun: it puts asks on tasks, and ends when all are served."""

from collections.abc import Iterator

from scheduler.core import decisions
from scheduler.core.board import Board
from scheduler.core.journal import Answered
from scheduler.core.reasons import explain, explain_job, held_up_inputs
from scheduler.core.records import Run
from scheduler.core.requests import Answer, Backfill, Leftover, Request, Rerun, Verdict, Work
from scheduler.core.scope import Scope, jobs_of, scope_of
from scheduler.core.tasks import Task
from scheduler.core.workers import Staffing


def open_request(board: Board, request: Request) -> Scope:
    """Put the request's asks on its tasks. One that an earlier leader took up goes on."""
    scope = scope_of(request, board.wiring)
    board.scopes[request.id] = scope
    if request.after_run_id is None:
        request.after_run_id = board.last_run_id
    request.job_ids = tuple(roster.definition.job_id for roster in jobs_of(request, board.wiring))
    request.size = len(scope.asks)
    board.journal.requests[request.id] = request
    if isinstance(request.wish, Backfill):
        board.queue.backfill_slots[request.id] = _share(board, request.wish)
    for task in scope.asks:
        place(board, scope, task)
    return scope


def staff(board: Board, staffing: Staffing | None) -> None:
    """With workers, the slots are theirs, and a backfill's share follows as they come and go."""
    board.queue.staffing = staffing
    if staffing:
        board.queue.slots = staffing.slots
    for request_id, scope in board.scopes.items():
        if isinstance(scope.request.wish, Backfill):
            board.queue.backfill_slots[request_id] = _share(board, scope.request.wish)


def _share(board: Board, backfill: Backfill) -> int:
    return backfill.slots or max(1, board.queue.slots // (2 if board.autonomous else 1))


def place(board: Board, scope: Scope, task: Task) -> None:
    ask, dropped = scope.asks[task], scope.dropped_at_first
    board.agenda.ask(task, ask, served=task.key in dropped or task.key.whole in dropped)
    if task.run and ask.spent:
        board.queue.recount(task, task.run.definition.job)


def is_served(board: Board, scope: Scope) -> bool:
    if scope.unserved:
        return False
    # With no scheduler to carry on afterwards, see through what became due meanwhile.
    return board.autonomous or not any(t.decision and t.decision.busy for t in scope.asks)


def close_request(board: Board, scope: Scope, now: float) -> None:
    """Answer a served request, with each of its tasks that is not up to date."""
    # A paused job that had failed is not this request's failure, unless it was to be recovered.
    chain = (*scope.asks, *scope.skipped) if isinstance(scope.request.wish, Rerun) else scope.asks
    failed = any(task.memory.failure or task.is_blocked for task in chain)
    leftovers = (*tasks_left(board, scope, now), *_jobs_left(board, scope, now))
    dropped = set(scope.request.dropped)
    unrun = (task.key for task, ask in scope.asks.items() if ask.force and not ask.spent)
    was_cancelled = any(key in dropped or key.whole in dropped for key in unrun)
    verdict: Verdict = "failed" if failed else "withdrawn" if was_cancelled else "done"
    _answer(board, scope, Answer(verdict, leftovers))


def tasks_left(board: Board, scope: Scope, now: float) -> Iterator[Leftover]:
    wish = scope.request.wish
    assert isinstance(wish, Work)
    named = set(wish.tasks)
    for task in sorted((*scope.asks, *scope.skipped), key=lambda task: task.rank):
        if board.tasks.get(task.key) is task and (task.standing != "void" or task.key in named):
            state, reason, _ = explain(task, board.queue, now)
            ask, is_skipped = scope.asks.get(task), task in scope.skipped
            is_unmet = ask and ask.force and not ask.spent and task.has_expired_inputs()
            if state != "ok" or is_skipped or is_unmet:
                yield Leftover(task.name, task.key.partition or None, state, reason, is_skipped)


def _jobs_left(board: Board, scope: Scope, now: float) -> Iterator[Leftover]:
    """Partitioned jobs that wait for data for which they have no task yet."""
    for roster in sorted(scope.whole_jobs, key=lambda roster: roster.rank):
        is_current = board.wiring.rosters.get(roster.definition.job_id) is roster
        reacts = roster.layout.is_partitioned and roster.definition.job.rule in ("any", "all")
        if not (is_current and reacts):
            continue
        has_tasks = any(task.standing != "void" for task in roster.tasks.values())
        if not has_tasks or held_up_inputs(roster, board.wiring):
            state, reason, _ = explain_job(roster, board.wiring, now)
            yield Leftover(roster.definition.name, None, state, reason, state == "paused")


def withdraw(board: Board, scope: Scope) -> list[Run]:
    """End a request early. Returns the runs that only it asked for, which are to be cancelled."""
    request = scope.request
    assert request.after_run_id is not None
    only_ours = [task for task in scope.asks if task.requests == {request.id}]
    only_ours += [task for task in board.queue.running if task.wanted and not task.requests]
    runs = [
        task.run
        for task in only_ours
        if task.run and task.run.id > request.after_run_id and not task.run.unasked
    ]
    for task in only_ours:
        if task.memory.last_run_id > request.after_run_id and not board.autonomous:
            _give_up_retrying(board, task)
    _answer(board, scope, Answer("withdrawn"))
    return runs


def drop(board: Board, task: Task) -> bool:
    """Take back the retried, owed and requested runs that a task has not begun. True if any."""
    waiting = [request_id for request_id, ask in task.asks.items() if not ask.spent]
    for request_id in waiting if task.run else list(task.asks):
        request = board.scopes[request_id].request
        request.dropped += (task.key,)
        board.journal.requests[request_id] = request
        board.agenda.serve(task, request_id)
        if not task.run:
            task.requests.discard(request_id)
    was_retrying = isinstance(task.decision, decisions.RetryLater) and not task.job.streaming
    _give_up_retrying(board, task)
    was_owed, task.memory.owed = bool(task.memory.owed), ()
    if was_owed:
        board.touch(task)
    return bool(waiting) or was_retrying or was_owed


def _give_up_retrying(board: Board, task: Task) -> None:
    if task.memory.retry_at is not None and not task.job.streaming:
        task.memory.retry_at = None
        board.touch(task)


def release(board: Board, scope: Scope) -> None:
    """Take a request off the board."""
    request = scope.request
    for task in scope.asks:
        board.agenda.serve(task, request.id)
        task.requests.discard(request.id)
    del board.scopes[request.id]
    board.queue.backfill_slots.pop(request.id, None)


def _answer(board: Board, scope: Scope, answer: Answer) -> None:
    request = scope.request
    release(board, scope)
    if not board.autonomous:
        for task in board.tasks.values():
            task.wanted &= bool(board.scopes)
            board.agenda.reconsider(task)
    request.until_run_id = board.last_run_id
    board.journal.facts.append(Answered(request, answer))
