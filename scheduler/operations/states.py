"""What each task is doing, and why."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from scheduler.core import decisions, reasons
from scheduler.core.definitions import Definition
from scheduler.core.reasons import State
from scheduler.core.tasks import Task
from scheduler.execution.logs import Log
from scheduler.operations.naming import Filter, find_job
from scheduler.operations.snapshot import Snapshot, snapshot
from scheduler.operations.workspace import Workspace

LOG_LINES_SHOWN = 10


class TaskStatus(Struct, frozen=True):
    job: str
    partition: str | None
    state: State
    reason: str
    #: The command that would clear it.
    remedy: str | None
    owner: str
    #: The failures at the root of what holds it up.
    blocked_by: list[str]
    last_run: int | None


class RootFailure(Struct, frozen=True):
    """A failure with none above it, and all that it holds up."""

    job: str
    owner: str
    run: int
    error: str
    log: list[str]
    #: The blocked jobs, by owner.
    blocks: dict[str, list[str]]
    remedy: str


class Report(Struct, frozen=True):
    tasks: list[TaskStatus]
    failures: list[RootFailure]
    is_watched: bool


def status(workspace: Workspace, names: Sequence[str] = (), only: Filter | None = None) -> Report:
    taken, only = snapshot(workspace), only or Filter()
    named = {find_job(taken.board.catalog, name).job_id for name in names}
    shown = {
        task: found
        for task in taken.board.tasks.values()
        if (not named or task.key.job_id in named)
        and only.admits_job(task.definition)
        and only.admits_state((found := status_of(taken, task)).state)
    }
    return Report(list(shown.values()), _failures(workspace, taken, shown), taken.is_watched)


def why(workspace: Workspace, name: str) -> Report:
    """Like `status` of one job, with its reason followed up to the task at the root of it."""
    taken = snapshot(workspace)
    job_id = find_job(taken.board.catalog, name).job_id
    tasks = [task for task in taken.board.tasks.values() if task.key.job_id == job_id]
    found = [_down_to_the_root(taken, task) for task in tasks]
    return Report(found, _failures(workspace, taken, tasks), taken.is_watched)


def failures_above(workspace: Workspace, names: Collection[str]) -> list[RootFailure]:
    """The root failures of those of these jobs that have failed or are blocked."""
    taken, wanted = snapshot(workspace), set(names)
    return _failures(workspace, taken, (t for t in taken.board.tasks.values() if t.name in wanted))


def holdup(workspace: Workspace, request_id: int) -> str:
    """What the first task that a request still waits for is itself waiting for."""
    taken = snapshot(workspace)
    for task in taken.board.tasks.values():
        if request_id in task.asks:
            found = _down_to_the_root(taken, task)
            return f"{found.job} is {found.state}. {found.reason}"
    return ""


def jobs_matching(workspace: Workspace, names: Sequence[str], only: Filter) -> list[Definition]:
    """The named jobs, or with no names all, that pass the filter."""
    catalog = workspace.catalog()
    found = [find_job(catalog, name) for name in names] or list(catalog.jobs.values())
    if only.states:
        in_state = {task.job for task in status(workspace, only=only).tasks}
        found = [definition for definition in found if definition.name in in_state]
    return list({d.name: d for d in found if only.admits_job(d)}.values())


def status_of(taken: Snapshot, task: Task) -> TaskStatus:
    state, reason, remedy = reasons.explain(task, taken.board.queue, taken.at)
    in_hand = taken.is_watched or (taken.leader and task.requests)
    if state == "queued" and not in_hand:
        remedy = "sched up" if task.job.streaming else "sched run"
        reason += f" No scheduler is up: start it with `{remedy}`."
    return TaskStatus(
        job=task.name,
        partition=task.key.partition or None,
        state=state,
        reason=reason,
        remedy=remedy,
        owner=task.job.owner,
        blocked_by=sorted(root.name for root in task.blockers),
        last_run=task.run.id if task.run else task.memory.last_run_id or None,
    )


def _down_to_the_root(taken: Snapshot, task: Task) -> TaskStatus:
    root = task
    while isinstance(root.decision, decisions.AwaitUpstream):
        root = min(root.busy_above or root.asked_above, key=lambda writer: writer.rank)
    own, above = status_of(taken, task), status_of(taken, root)
    if root is task:
        return own
    reason = f"{own.reason} At the root, {root.name} is {above.state}. {above.reason}"
    return replace(own, reason=reason, remedy=above.remedy)


def _failures(workspace: Workspace, taken: Snapshot, tasks: Iterable[Task]) -> list[RootFailure]:
    roots = {root for task in tasks for root in task.blockers or [task] if _is_stuck(root)}
    blocks: dict[Task, dict[str, list[str]]] = {root: defaultdict(list) for root in roots}
    for task in taken.board.tasks.values():
        for root in task.blockers & roots:
            blocks[root][task.job.owner].append(task.name)
    return [
        RootFailure(
            job=root.name,
            owner=root.job.owner,
            run=failure.run_id,
            error=failure.error,
            log=Log(workspace.state_dir, failure.run_id).tail(LOG_LINES_SHOWN),
            blocks=dict(blocks[root]),
            remedy=status_of(taken, root).remedy or reasons.command("rerun", root.name),
        )
        for root in sorted(roots, key=lambda root: root.rank)
        if (failure := root.memory.failure)
    ]


def _is_stuck(task: Task) -> bool:
    is_busy = task.decision is not None and task.decision.busy
    return task.memory.failure is not None and not is_busy and not task.job.streaming
