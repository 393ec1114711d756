"""Keeping every task's decision current, at a cost that follows what changed."""

from collections.abc import Callable, Mapping
from heapq import heappop, heappush

from scheduler.core import decisions as d
from scheduler.core import summons
from scheduler.core.gate import Gate
from scheduler.core.journal import Journal
from scheduler.core.queue import Queue
from scheduler.core.retries import SMALLEST_CLOCK_STEP_S, longest_wait_s
from scheduler.core.scope import Scope
from scheduler.core.tasks import QUIET, Ask, Dataset, Signal, Task
from scheduler.core.wiring import Wiring

_Rank = tuple[int, str]


class Agenda:
    """Decides again for each task that is touched, and passes what changed on downstream."""

    def __init__(
        self,
        wiring: Wiring,
        queue: Queue,
        scopes: Mapping[int, Scope],
        unchecked_by: Callable[[Task], list[Dataset]],
        *,
        autonomous: bool,
    ) -> None:
        self._wiring = wiring
        self._queue = queue
        self._scopes = scopes
        self._unchecked_by = unchecked_by
        self._autonomous = autonomous
        #: A heap of ranks, so that writers are decided before their readers.
        self._stale: list[_Rank] = []
        self._stale_tasks: dict[_Rank, Task] = {}
        self._alarms: list[tuple[float, _Rank, int, Task]] = []
        self.gate = Gate(self.reconsider)

    @property
    def next_alarm_at(self) -> float | None:
        """When a retry or a deadline may next fall due."""
        return self._alarms[0][0] if self._alarms else None

    @property
    def is_stale(self) -> bool:
        return bool(self._stale)

    def reconsider(self, task: Task) -> None:
        if task.rank not in self._stale_tasks and self._wiring.tasks.get(task.key) is task:
            self._stale_tasks[task.rank] = task
            heappush(self._stale, task.rank)

    def advance(self, now: float, journal: Journal) -> None:
        while self._alarms and self._alarms[0][0] <= now:
            self.reconsider(heappop(self._alarms)[-1])
        if not self._stale:
            return
        while self._stale:
            task = self._stale_tasks.pop(heappop(self._stale))
            if task.key.partition and (standing := task.standing) != task.memory.standing:
                task.memory.standing = standing
                task.roster.note_standing(task)
                journal.tasks[task] = None
            _note_first_change(task, journal)
            _bring_retry_near(task, now, journal)
            self._follow(task, d.decide(task, now, autonomous=self._autonomous), now)
        self.gate.next_turn()
        self._queue.next_turn()

    def ask(self, task: Task, ask: Ask, *, served: bool = False) -> None:
        """Put an ask on a task. A run since the request was first taken up counts towards it."""
        request = ask.request
        assert request.after_run_id is not None
        ask.spent = (task.run.id if task.run else task.memory.last_run_id) > request.after_run_id
        task.requests.add(request.id)
        if not served and not (ask.spent and not task.run and task.memory.retry_at is None):
            task.asks[request.id] = ask
            self._scopes[request.id].unserved += 1
        self.reconsider(task)

    def serve(self, task: Task, request_id: int) -> None:
        """The request asks no more of the task."""
        if task.asks.pop(request_id, None):
            self._scopes[request_id].unserved -= 1
            self.reconsider(task)

    def _follow(self, task: Task, decision: d.Decision, now: float) -> None:
        previous, task.decision = task.decision, decision
        task.unchecked = self._unchecked_by(task) if _needs_rulings(task, decision) else []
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
            heappush(self._alarms, (alarm_at, task.rank, id(task), task))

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
            failures = frozenset([task]) if task.memory.failure else QUIET.failures
        holds = task.holds_passed_on
        signal = Signal(decision.busy, bool(task.asks or task.asked_above), failures, holds)
        if signal == task.signal:
            return
        before, task.signal = task.signal, signal
        is_stopped = (failures and not before.failures) or not holds <= before.holds
        is_news = signal.busy > before.busy or is_stopped
        if is_news and self._wiring.families and not task.job.streaming:
            summons.downstream(self._wiring, task, uses=bool(failures or holds))
        for reader in task.downstream:
            reader.hear(task)
            self.reconsider(reader)


def _needs_rulings(task: Task, decision: d.Decision) -> bool:
    """Whether it is about to read its inputs, or a request is about to be answered for it."""
    if decision.busy:
        return isinstance(decision, d.Start)
    return bool(task.asks) and not (task.asked_above or task.failed_above or task.is_paused)


def _has_nothing_coming(task: Task) -> bool:
    """Whether a request may stop waiting for a task that is not busy."""
    if task.asked_above or task.unchecked:
        return False
    if isinstance(task.decision, d.Paused | d.Blocked):
        return True
    return all(dataset.unsettled_since is None for dataset in task.files_read())


def _alarm_at(decision: d.Decision | None) -> float | None:
    if isinstance(decision, d.RetryLater):
        return decision.at
    return decision.deadline_at if isinstance(decision, d.AwaitAll | d.Failed) else None


def _bring_retry_near(task: Task, now: float, journal: Journal) -> None:
    """One that was timed before the clock was set back must not wait for it to catch up."""
    if (retry_at := task.memory.retry_at) is None:
        return
    latest = now + longest_wait_s(task.job, task.memory.attempt)
    if retry_at > latest + SMALLEST_CLOCK_STEP_S:
        task.memory.retry_at = latest
        journal.tasks[task] = None


def _note_first_change(task: Task, journal: Journal) -> None:
    """A deadline counts from the first change, however many follow."""
    if task.job.deadline_s is None or task.memory.first_change_at is not None or task.run:
        return
    changes = task.released_changes(task.last_read)
    if times := [dataset.memory.version.at for dataset in changes if dataset.memory.version]:
        task.memory.first_change_at = min(times)
        journal.tasks[task] = None
