"""Keeping every task's decision current, at a cost that follows what changed."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from scheduler.core import decisions as d
from scheduler.core.gate import Gate
from scheduler.core.journal import Journal
from scheduler.core.queue import Queue
from scheduler.core.scope import Scope
from scheduler.core.tasks import Task


class _Signal(NamedTuple):
    """All that a task's readers need to know about it."""

    busy: bool
    asked: bool
    failures: frozenset[Task]


_QUIET = _Signal(busy=False, asked=False, failures=frozenset())


class Agenda:
    """Decides again for each task that is touched, and passes what changed on downstream."""

    def __init__(
        self, tasks: Sequence[Task], queue: Queue, scopes: Mapping[int, Scope], *, autonomous: bool
    ) -> None:
        self._tasks = tasks
        self._queue = queue
        self._scopes = scopes
        self._autonomous = autonomous
        self._signals = [_QUIET] * len(tasks)
        #: A heap of ranks, so that writers are decided before their readers.
        self._stale = list(range(len(tasks)))
        self._is_stale = [True] * len(tasks)
        self._alarms: list[tuple[float, int]] = []
        self.gate = Gate(tasks, self.reconsider)

    @property
    def next_alarm_at(self) -> float | None:
        """When a retry or a deadline may next fall due."""
        return self._alarms[0][0] if self._alarms else None

    @property
    def is_stale(self) -> bool:
        return bool(self._stale)

    def reconsider(self, task: Task) -> None:
        if not self._is_stale[task.rank]:
            self._is_stale[task.rank] = True
            heappush(self._stale, task.rank)

    def advance(self, now: float, journal: Journal) -> None:
        while self._alarms and self._alarms[0][0] <= now:
            self.reconsider(self._tasks[heappop(self._alarms)[1]])
        if not self._stale:
            return
        while self._stale:
            task = self._tasks[heappop(self._stale)]
            self._is_stale[task.rank] = False
            _note_first_change(task, journal)
            self._follow(task, d.decide(task, now, autonomous=self._autonomous), now)
        self.gate.next_turn()
        self._queue.next_turn()

    def serve(self, task: Task, request_id: int) -> None:
        """The request has no more claim on the task."""
        if task.asks.pop(request_id, None):
            self._scopes[request_id].unserved -= 1
            self.reconsider(task)

    def _follow(self, task: Task, decision: d.Decision, now: float) -> None:
        previous, task.decision = task.decision, decision
        if isinstance(decision, d.Start):
            self._queue.add(task, now)
        else:
            self._queue.remove(task)
        if isinstance(decision, d.Rebuild):
            task.fed = False
            for writer in decision.writers:
                writer.wanted = True
                self.reconsider(writer)
            self.reconsider(task)
        elif (alarm_at := _alarm_at(decision)) not in (None, _alarm_at(previous)):
            assert alarm_at is not None
            heappush(self._alarms, (alarm_at, task.rank))

        if not decision.busy:
            task.fed = False  # once it can go on, a newer change may be on its way down
            self.gate.served(task)
            if task.asks and _has_nothing_coming(task):
                for request_id in list(task.asks):
                    self.serve(task, request_id)
        elif task.is_join or (isinstance(decision, d.AwaitUpstream) and decision.insists):
            self.gate.waits(task)
        self._tell_readers(task, decision)

    def _tell_readers(self, task: Task, decision: d.Decision) -> None:
        if task.failed_above:
            failures = task.blockers
        else:
            failures = frozenset([task]) if task.memory.failure else _QUIET.failures
        signal = _Signal(decision.busy, bool(task.asks or task.asked_above), failures)
        if signal == self._signals[task.rank]:
            return
        self._signals[task.rank] = signal
        for reader in task.downstream:
            (reader.busy_above.add if signal.busy else reader.busy_above.discard)(task)
            (reader.asked_above.add if signal.asked else reader.asked_above.discard)(task)
            if failures:
                reader.failed_above[task] = failures
            else:
                reader.failed_above.pop(task, None)
            self.reconsider(reader)


def _has_nothing_coming(task: Task) -> bool:
    """Whether a request may stop waiting for a task that is not busy."""
    if task.asked_above:
        return False
    if isinstance(task.decision, d.Paused | d.Blocked):
        return True
    return all(dataset.unsettled_since is None for dataset in task.reads)


def _alarm_at(decision: d.Decision | None) -> float | None:
    if isinstance(decision, d.RetryLater):
        return decision.at
    return decision.deadline_at if isinstance(decision, d.AwaitAll | d.Failed) else None


def _note_first_change(task: Task, journal: Journal) -> None:
    """A deadline counts from the first change, however many follow."""
    if task.job.deadline_s is None or task.memory.first_change_at is not None or task.run:
        return
    changes = task.released_changes(task.last_read)
    if times := [dataset.memory.version.at for dataset in changes if dataset.memory.version]:
        task.memory.first_change_at = min(times)
        journal.tasks[task] = None
