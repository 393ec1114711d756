"""What should happen to one task now, and why. A pure function of its state and the time."""

from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct

from scheduler.core.gate import CLOCK
from scheduler.core.records import Failure, Run
from scheduler.core.tasks import Ask, Dataset, Hold, Task


class Because(Enum):
    CHANGE = auto()
    CRON = auto()
    DEADLINE = auto()
    RETRY = auto()
    #: A due task needs an output that was deleted.
    NEEDED = auto()
    STREAM = auto()
    #: The rest come only from a request.
    FORCED = auto()
    FAILED = auto()
    NEVER_RAN = auto()
    OUTDATED = auto()
    DELETED = auto()


class Cause(Struct):
    because: Because
    changes: list[Dataset] | None = None
    #: The ask without which it would not run.
    ask: Ask | None = None


class Decision(Struct):
    #: Whether the task is running or expected to, so that joins below it should wait.
    busy: ClassVar[bool] = False


class Running(Decision):
    busy = True
    run: Run


class Start(Decision):
    """Start as soon as slots and locks allow."""

    busy = True
    cause: Cause


class AwaitUpstream(Decision):
    busy = True
    #: It will not start until upstream is quiet, so sources must be held back for it.
    insists: bool


class Rebuild(Decision):
    """These tasks must first make again the deleted outputs that it needs."""

    busy = True
    writers: list[Task]


class RetryLater(Decision):
    busy = True
    at: float


class BeingTaken(Decision):
    busy = True


class Paused(Decision):
    pass


class Blocked(Decision):
    by: frozenset[Task]
    holds: list[Hold]


class Failed(Decision):
    failure: Failure
    #: When an input that has changed since will start it, if it waits for all of them.
    deadline_at: float | None = None


class Missing(Decision):
    inputs: list[Dataset]
    #: The task at the root of the wait, and in which turn `reasons` found it.
    root: tuple[int, Task] | None = None


class AwaitAll(Decision):
    unchanged: list[Dataset]
    deadline_at: float | None


class Idle(Decision):
    """Nothing is due. That need not mean up to date: see `reasons`."""


def decide(task: Task, now: float, *, autonomous: bool) -> Decision:
    """A scheduler that is not `autonomous` starts only what requests cover."""
    if task.run:
        return Running(task.run)
    if task.is_paused:
        return Paused()
    if task.is_blocked:
        return Blocked(task.blockers, task.holds)
    if task.being_taken or task.roster.being_taken:
        return BeingTaken()
    if task.job.streaming:
        return _keep_streaming(task, now) if autonomous else Idle()
    if not (autonomous or task.requests or task.wanted):
        return Failed(task.memory.failure) if task.memory.failure else Idle()
    if (task.asks and task.asked_above) or (task.is_join and _will_be_fed(task)):
        return AwaitUpstream(insists=True)

    cause = cause_to_run(task, now)
    if cause is None:
        return _at_rest(task)
    # A task just fed by its only writer goes at once. Waiting for quiet could starve it.
    if task.busy_above and (task.is_join or task.asks or not task.fed):
        return AwaitUpstream(insists=True)
    if writers := _writers_to_rebuild(task):
        return Rebuild(writers)
    return _missing(task) or Start(cause)


def cause_to_run(task: Task, now: float) -> Cause | None:
    return _own_cause(task, now) or _asked_cause(task)


def _keep_streaming(task: Task, now: float) -> Decision:
    restart_at = task.memory.retry_at
    if restart_at is not None and restart_at > now:
        return RetryLater(restart_at)
    return Start(Cause(Because.STREAM))


def _will_be_fed(task: Task) -> bool:
    return task.reacts and not task.busy_above.isdisjoint(task.triggered_by)


def _own_cause(task: Task, now: float) -> Cause | None:
    """Why it would run although nobody asked."""
    memory = task.memory
    if memory.owed and CLOCK not in task.withheld:
        return Cause(Because.CRON)
    # What has failed is tried again only with something new, so it never loops.
    if task.reacts and (not memory.failure or task.released_changes(memory.failure.read)):
        changes = task.released_changes(task.last_read)
        if changes and _are_enough(task, changes):
            return Cause(Because.CHANGE, changes)
        if changes and (deadline_at := _deadline_at(task)) is not None and deadline_at <= now:
            return Cause(Because.DEADLINE, changes)
    if memory.retry_at is not None and memory.retry_at <= now:
        return Cause(Because.RETRY)
    if task.wanted and memory.deleted:
        return Cause(Because.NEEDED)
    return None


def _asked_cause(task: Task) -> Cause | None:
    for ask in task.asks.values():
        if ask.spent:
            continue
        if ask.force:
            return Cause(Because.FORCED, ask=ask)
        changes = task.news(uses=ask.replay)
        if changes and (ask.eager or _are_enough(task, changes)):
            return Cause(Because.CHANGE, changes, ask)
        if task.memory.failure:
            return Cause(Because.FAILED, ask=ask)
        if not task.memory.success and not task.triggers:
            return Cause(Because.NEVER_RAN, ask=ask)
        if task.outdated_parts():
            return Cause(Because.OUTDATED, ask=ask)
        if task.memory.deleted and not ask.replay:
            return Cause(Because.DELETED, ask=ask)
    return None


def _are_enough(task: Task, changes: list[Dataset]) -> bool:
    return task.job.rule != "all" or not _unchanged(task, changes)


def _unchanged(task: Task, changes: list[Dataset]) -> list[Dataset]:
    """The inputs that `--when all` still waits for. One change in a window is enough for it."""
    changed = set(changes)
    inputs = (group for group in task.inputs if task.feeds.get(group[0]))
    return [group[-1] for group in inputs if changed.isdisjoint(group)]


def _at_rest(task: Task) -> Decision:
    if task.memory.retry_at is not None:
        return RetryLater(task.memory.retry_at)
    if _will_be_fed(task):
        return AwaitUpstream(insists=bool(task.asks))
    if failure := task.memory.failure:
        return Failed(failure, _deadline_at(task) if task.released_changes(failure.read) else None)
    if task.job.rule == "all" and (changes := task.released_changes(task.last_read)):
        return AwaitAll(_unchanged(task, changes), _deadline_at(task))
    return _missing(task) or Idle()


def _deadline_at(task: Task) -> float | None:
    if task.job.deadline_s is None or task.memory.first_change_at is None:
        return None
    return task.memory.first_change_at + task.job.deadline_s


def _missing(task: Task) -> Missing | None:
    absent = task.missing_inputs()
    return Missing(absent) if absent else None


def _writers_to_rebuild(task: Task) -> list[Task]:
    return [
        writer
        for writer in task.upstream
        if writer.memory.deleted
        and not writer.wanted
        and writer.triggers
        and writer.reacts
        and any(o.name.text in writer.memory.deleted for d in task.required for o in d.overlaps)
    ]
