"""How far a stored request to run, rerun or backfill has come."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core import asks
from scheduler.core.errors import NotFoundError
from scheduler.core.requests import Answer, Backfill, Leftover, Request, Rerun, Verdict, Work
from scheduler.operations.access import needs
from scheduler.operations.reports import states
from scheduler.operations.snapshot import present
from scheduler.operations.steering import holding
from scheduler.operations.steering.following import RUN_EVENTS, Following
from scheduler.operations.workspace import Workspace
from scheduler.store import history, requests, retention
from scheduler.store.history import Event, RunSpan

#: Beyond these, a request's runs are left out.
MOST_RUNS = 20_000
_MOST_NEWS = 5000


class Asked(Struct, frozen=True):
    id: int
    #: The request in words, with who made it.
    summary: str
    at: datetime


class TaskProgress(Struct, frozen=True, gc=False):
    partition: str | None
    #: That of its run; or if it has none or more to do, its own or "skipped".
    state: str
    reason: str | None
    run: RunSpan | None


class JobProgress(Struct, frozen=True):
    name: str
    owner: str
    #: The request's other jobs that feed it.
    after: list[str]
    #: Empty if it had nothing to do.
    tasks: list[TaskProgress]


class Progress(Asked, frozen=True):
    verdict: Verdict | Literal["open"]
    #: Writers come before their readers.
    jobs: list[JobProgress]


class Extent(Struct, frozen=True):
    kind: Literal["run", "rerun", "backfill"]
    summary: str
    names_jobs: bool
    names_partitions: bool
    #: The jobs that it may run, and how many of their tasks it began with.
    job_ids: tuple[int, ...]
    size: int


class News(Struct, frozen=True):
    events: list[Event]
    #: Further events are there already.
    more: bool
    answer: Answer | None


class Obstacles(Struct, frozen=True):
    failures: list[states.RootFailure] = []
    holds: list[holding.RootHold] = []


@needs("operator")
def unanswered(workspace: Workspace) -> list[Asked]:
    with workspace.store.read() as connection:
        found = requests.unanswered(connection)
    return [Asked(r.id, r.summary, history.moment(r.at)) for r in found if isinstance(r.wish, Work)]


@needs("operator")
def progress(workspace: Workspace, request_id: int) -> Progress:
    # Before the runs, so that a task which starts in between is seen to be running.
    to_come = _to_come(workspace, request_id)
    with workspace.store.read() as connection:
        request, _, answer = _found(connection, request_id)
        runs = history.spans(connection, requests.run_ids_for(connection, request, MOST_RUNS))
    tasks: dict[str, dict[str | None, TaskProgress]] = defaultdict(dict)
    for run in runs:
        tasks[run.job][run.partition] = TaskProgress(run.partition, run.state, None, run)
    for left in answer.leftovers if answer else to_come:
        last = tasks[left.job].get(left.partition)
        if not last or last.state not in ("running", "succeeded"):
            tasks[left.job][left.partition] = _left_over(left, last.run if last else None)
    return _by_job(workspace, request, answer, tasks)


@needs("operator")
def extent(workspace: Workspace, request_id: int) -> Extent:
    with workspace.store.read() as connection:
        request, wish, _ = _found(connection, request_id)
    return Extent(
        "backfill" if isinstance(wish, Backfill) else "rerun" if isinstance(wish, Rerun) else "run",
        request.summary,
        bool(wish.tasks),
        any(key.partition for key in wish.tasks),
        request.job_ids,
        request.size,
    )


@needs("operator")
def news(workspace: Workspace, request_id: int, after_id: int) -> News:
    with workspace.store.read() as connection:
        # Before the events, so that an answer never comes without the last of them.
        _, _, answer = _found(connection, request_id)
        events = history.events(
            connection, after_id=max(after_id, request_id), kinds=RUN_EVENTS, first=_MOST_NEWS
        )
    more = len(events) == _MOST_NEWS
    return News(events, more, None if more else answer)


@needs("operator")
def holdup(workspace: Workspace, request_id: int) -> str:
    return states.holdup(workspace, request_id)


@needs("operator")
def obstacles(workspace: Workspace, request_id: int) -> Obstacles:
    with workspace.store.read() as connection:
        _, _, answer = _found(connection, request_id)
    if not answer or answer.verdict != "failed":
        return Obstacles()
    stuck = [left.job for left in answer.leftovers if left.state in ("failed", "blocked", "paused")]
    return Obstacles(states.failures_above(workspace, stuck), holding.holds_above(workspace, stuck))


@needs("operator")
def withdraw(workspace: Workspace, request_id: int) -> None:
    with workspace.store.read() as connection:
        _found(connection, request_id)
    with Following(workspace, request_id) as following:
        following.withdraw()


def _found(connection: Connection, request_id: int) -> tuple[Request, Work, Answer | None]:
    request, answer = requests.find(connection, request_id)
    if not request or not isinstance(request.wish, Work):
        gone = " It may have been pruned." * bool(retention.load(connection).history_from)
        raise NotFoundError(f"there is no request {request_id} to run, rerun or backfill.{gone}")
    return request, request.wish, answer


def _left_over(left: Leftover, run: RunSpan | None) -> TaskProgress:
    return TaskProgress(left.partition, "skipped" if left.skipped else left.state, left.reason, run)


def _to_come(workspace: Workspace, request_id: int) -> list[Leftover]:
    """What would be left over if an open request ended now."""
    if all(each.id != request_id for each in unanswered(workspace)):
        return []
    with present(workspace) as taken:
        scope = taken.board.scopes.get(request_id)
        return list(asks.tasks_left(taken.board, scope, taken.at)) if scope else []


def _by_job(
    workspace: Workspace,
    request: Request,
    answer: Answer | None,
    tasks: dict[str, dict[str | None, TaskProgress]],
) -> Progress:
    (definitions, graph), job_ids = workspace.definitions_and_graph(), set(request.job_ids)
    names = {n: None for n in graph.order if n in tasks or definitions.jobs[n].job_id in job_ids}
    jobs = [
        JobProgress(
            name,
            graph.jobs[name].owner,
            [writer for writer in graph.upstream[name] if writer in names],
            sorted(tasks[name].values(), key=lambda task: task.partition or ""),
        )
        for name in names
    ]
    verdict = answer.verdict if answer else "open"
    return Progress(request.id, request.summary, history.moment(request.at), verdict, jobs)
