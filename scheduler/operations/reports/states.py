"""What each task is doing, and why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scheduler.core import decisions, reasons
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError
from scheduler.core.reasons import State
from scheduler.core.rosters import Roster
from scheduler.core.selections import MOST_ASKED_ABOUT
from scheduler.core.tasks import QUIET, Task
from scheduler.core.units import labelled, listed
from scheduler.execution.logs.reader import Log
from scheduler.operations.access import needs
from scheduler.operations.naming import Filter, find_job
from scheduler.operations.snapshot import Snapshot, present
from scheduler.operations.steering import choosing, holding
from scheduler.operations.workspace import Workspace
from scheduler.store import history, memory

LOG_LINES_SHOWN = 10
#: Beyond these, failures come without their logs.
MOST_LOGS = 5
PRESSING = ("failed", "running", "blocked", "queued", "outdated", "waiting", "paused", "ok")


class TaskStatus(Struct, frozen=True, gc=False):
    job: str
    partition: str | None
    state: State
    reason: str
    #: The command that would clear it.
    remedy: str | None
    owner: str
    #: The failures at the root of what holds it up, and then the incidents and checks.
    blocked_by: tuple[str, ...] = ()
    last_run: int | None = None

    @property
    def label(self) -> str:
        return labelled(self.job, self.partition)


class RootFailure(Struct, frozen=True):
    """A failure with none above it, and all that it holds up."""

    job: str
    partition: str | None
    owner: str
    run: int
    at: datetime | None
    error: str
    log: list[str]
    #: The blocked tasks, by owner.
    blocks: dict[str, list[str]]
    remedy: str


class Report(Struct, frozen=True):
    tasks: list[TaskStatus]
    failures: list[RootFailure]
    is_watched: bool
    #: By job and state, how many partitions at rest were counted rather than listed.
    unlisted: Counter[tuple[str, State]]
    holds: list[holding.RootHold] = []


@needs("viewer")
def status(
    workspace: Workspace,
    names: Sequence[str] = (),
    only: Filter | None = None,
    partitions: Sequence[str] = (),
    *,
    list_all: bool = False,
) -> Report:
    with present(workspace, private=bool(partitions)) as taken:
        return _status(workspace, taken, names, only or Filter(), partitions, list_all)


@needs("viewer")
def why(workspace: Workspace, name: str, partitions: Sequence[str] = ()) -> Report:
    """Like `status` of one job, with each reason followed up to the task at the root of it."""
    with present(workspace, private=bool(partitions)) as taken:
        roster = taken.board.wiring.rosters[find_job(taken.board.definitions, name).job_id]
        tasks = _tasks_of(taken, roster, partitions)
        taken.board.advance(taken.at)
        found = {task: down_to_the_root(taken, task) for task in tasks}
        notable = [row for row in found.values() if partitions or row.state != "ok"]
        rows = notable or [row for task, row in found.items() if task.is_latest]
        rows = rows or [_without_tasks(taken, roster)]
        return Report(rows, _failures(workspace, taken, tasks), taken.is_watched, Counter())


@needs("viewer")
def failures(workspace: Workspace) -> list[RootFailure]:
    """Every failure that has none above it."""
    with present(workspace) as taken:
        return _failures(workspace, taken, taken.board.tasks.values())


def rows_of(taken: Snapshot, roster: Roster, partitions: Sequence[str] = ()) -> list[TaskStatus]:
    """A job's latest tasks and those that are not at rest, or one row that speaks for it."""
    tasks = _tasks_of(taken, roster, partitions)
    taken.board.advance(taken.at)
    return [status_of(taken, task) for task in tasks] or [_without_tasks(taken, roster)]


def most_pressing(rows: Sequence[TaskStatus]) -> TaskStatus:
    """The row that stands for a whole job: the first in the worst state, or else the last."""
    first = min(rows, key=lambda row: PRESSING.index(row.state))
    return rows[-1] if first.state == "ok" else first


def failures_above(workspace: Workspace, names: Collection[str]) -> list[RootFailure]:
    """The root failures of those of these jobs that have failed or are blocked."""
    wanted = set(names)
    with present(workspace, glance=False) as taken:
        tasks = (task for task in taken.board.tasks.values() if task.name in wanted)
        return _failures(workspace, taken, tasks)


def holdup(workspace: Workspace, request_id: int) -> str:
    """What the first task that a request still waits for is itself waiting for."""
    with present(workspace, glance=False) as taken:
        asked = (task for task in taken.board.tasks.values() if request_id in task.asks)
        if first := min(asked, key=lambda task: task.rank, default=None):
            found = down_to_the_root(taken, first)
            return f"{found.label} is {found.state}. {found.reason}"
    return ""


def jobs_matching(workspace: Workspace, names: Sequence[str], only: Filter) -> list[Definition]:
    """The named jobs, or with no names all, that pass the filter."""
    definitions = workspace.definitions()
    found = [find_job(definitions, name) for name in names] or list(definitions.jobs.values())
    if only.states:
        in_state = {task.job for task in status(workspace, only=only).tasks}
        found = [definition for definition in found if definition.name in in_state]
    return list({d.name: d for d in found if only.admits_job(d)}.values())


def status_of(taken: Snapshot, task: Task) -> TaskStatus:
    state, reason, remedy = reasons.explain(task, taken.board.queue, taken.at)
    in_hand = taken.is_watched or (taken.leader and task.requests)
    if state == "queued" and not in_hand:
        remedy = "sched up" if task.job.streaming or task.memory.owed else "sched run"
        reason += f" No scheduler is up: start it with `{remedy}`."
    return TaskStatus(
        job=task.name,
        partition=task.key.partition or None,
        state=state,
        reason=reason,
        remedy=remedy,
        owner=task.job.owner,
        blocked_by=(*sorted(root.label for root in task.blockers), *(h.label for h in task.holds)),
        last_run=task.run.id if task.run else task.memory.last_run_id or None,
    )


def _status(
    workspace: Workspace,
    taken: Snapshot,
    names: Sequence[str],
    only: Filter,
    partitions: Sequence[str],
    list_all: bool,
) -> Report:
    definitions, rosters = taken.board.definitions, taken.board.wiring.rosters
    named = [rosters[find_job(definitions, name).job_id] for name in names] or rosters.values()
    chosen = [roster for roster in dict.fromkeys(named) if only.admits_job(roster.definition)]
    if partitions and not names:
        chosen = _having(taken, chosen, partitions)
    tasks = {roster: _tasks_of(taken, roster, partitions) for roster in chosen}
    taken.board.advance(taken.at)
    report = Report([], [], taken.is_watched, Counter())
    shown = []
    for roster in chosen:
        found = {task: status_of(taken, task) for task in tasks[roster]}
        shown += [task for task, row in found.items() if only.admits_state(row.state)]
        rows = list(found.values())
        if roster.layout.is_partitioned and not partitions:
            rows = _with_those_at_rest(workspace, taken, roster, rows, report, list_all)
        report.tasks.extend(row for row in rows if only.admits_state(row.state))
    unlisted = {key: n for key, n in report.unlisted.items() if n and only.admits_state(key[1])}
    holds = holding.described(taken.board, {hold for task in shown for hold in task.holds})
    failed = _failures(workspace, taken, shown)
    return replace(report, failures=failed, unlisted=Counter(unlisted), holds=holds)


def _having(taken: Snapshot, rosters: list[Roster], partitions: Sequence[str]) -> list[Roster]:
    """The jobs that have such partitions. It is a mistake only if none has."""
    partitioned, found = [roster for roster in rosters if roster.layout.is_partitioned], []
    for roster in partitioned:
        with suppress(RefusedError):
            found += [roster] if _tasks_of(taken, roster, partitions) else []
    return found or partitioned


def _tasks_of(taken: Snapshot, roster: Roster, partitions: Sequence[str]) -> list[Task]:
    if selection := choosing.selection_for(roster.definition, partitions) if partitions else None:
        return choosing.selected(taken.board, roster, selection, MOST_ASKED_ABOUT)
    return [
        task
        for _, task in sorted(roster.tasks.items())
        if task.standing == "open"
        or (task.standing == "done" and task.is_latest)
        or task.signal != QUIET
        or any(d.family and (d.error or d.unreadable) for d in task.triggers)
        or (task.is_paused and not roster.definition.paused)
    ]


def _with_those_at_rest(
    workspace: Workspace,
    taken: Snapshot,
    roster: Roster,
    rows: list[TaskStatus],
    report: Report,
    list_all: bool,
) -> list[TaskStatus]:
    """Add the partitions that have no row yet, to the rows or to the report's count."""
    definition = roster.definition
    resting = _without_tasks(taken, roster)
    if not definition.paused:
        resting = replace(resting, state="ok", reason=reasons.UP_TO_DATE, remedy=None)
    with workspace.store.read() as connection:
        done = memory.partitions_of(connection, definition.job_id, "done")
    shown = {row.partition for row in rows}
    done = [text for text in roster.layout.fitting(done) if text not in shown]
    if list_all:
        rows = rows + [replace(resting, partition=text) for text in done]
        rows.sort(key=lambda row: row.partition or "")
    else:
        report.unlisted[definition.name, resting.state] = len(done)
    return rows if rows or done else [_without_tasks(taken, roster)]


def _without_tasks(taken: Snapshot, roster: Roster) -> TaskStatus:
    state, reason, remedy = reasons.explain_job(roster, taken.board.wiring, taken.at)
    if state == "waiting" and (keys := _keys_never_given(roster)):
        remedy = reasons.command("run", roster.definition.name, "--partition", "VALUE")
        reason = (
            f"No input has {listed(f'{{{key}}}' for key in keys)}, so it never starts by itself. "
            f"Use the same keys in its inputs and outputs, or run one with `{remedy}`."
        )
    return TaskStatus(
        roster.definition.name, None, state, reason, remedy, roster.definition.job.owner
    )


def _keys_never_given(roster: Roster) -> list[str]:
    """The keys of its outputs that neither its inputs nor the clock give a value."""
    layout = roster.layout
    keys = [key for key in layout.free if not any(key in t.free for t in layout.creators)]
    has_time = roster.definition.job.cron or any(template.grain for template in layout.creators)
    return [layout.grain.name, *keys] if layout.grain and not has_time else keys


def down_to_the_root(taken: Snapshot, task: Task) -> TaskStatus:
    root = task
    while isinstance(root.decision, decisions.AwaitUpstream):
        root = min(root.busy_above or root.asked_above, key=lambda writer: writer.rank)
    own, above = status_of(taken, task), status_of(taken, root)
    if root is task:
        return own
    reason = f"{own.reason} At the root, {root.label} is {above.state}. {above.reason}"
    return replace(own, reason=reason, remedy=above.remedy)


def _failures(workspace: Workspace, taken: Snapshot, tasks: Iterable[Task]) -> list[RootFailure]:
    roots = {root for task in tasks for root in task.blockers or [task] if _is_stuck(root)}
    blocks: dict[Task, dict[str, list[str]]] = {root: defaultdict(list) for root in roots}
    for task in sorted(taken.board.tasks.values(), key=lambda task: task.rank) if roots else ():
        for root in task.blockers & roots:
            blocks[root][task.job.owner].append(task.label)
    run_ids = [root.memory.failure.run_id for root in roots if root.memory.failure]
    with workspace.store.read() as connection:
        ends = {run.id: run.ended_at for run in history.spans(connection, run_ids)}
    return [
        RootFailure(
            job=root.name,
            partition=root.key.partition or None,
            owner=root.job.owner,
            run=failure.run_id,
            at=ends.get(failure.run_id),
            error=failure.error,
            log=Log(workspace.state_dir, failure.run_id).tail(LOG_LINES_SHOWN)
            if i < MOST_LOGS and workspace.caller.sees_all
            else [],
            blocks=dict(blocks[root]),
            remedy=status_of(taken, root).remedy or reasons.command("rerun", root.name),
        )
        for i, root in enumerate(sorted(roots, key=lambda root: root.rank))
        if (failure := root.memory.failure)
    ]


def _is_stuck(task: Task) -> bool:
    return task.memory.failure is not None and not task.signal.busy and not task.job.streaming
