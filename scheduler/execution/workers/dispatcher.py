"""Running commands on workers: offering runs in the store, and telling of them through Celery."""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scheduler.core.units import format_duration
from scheduler.core.workers import Staffing, Vacancies
from scheduler.execution.adoption import POLL_INTERVAL_S, AbandonedRun
from scheduler.execution.assignments import Assignment
from scheduler.execution.environment import Environment
from scheduler.execution.live import LiveFolder
from scheduler.execution.protocol import Ending, Exit
from scheduler.execution.revalidation import revalidate
from scheduler.execution.workers import results
from scheduler.execution.workers.crew import Crew
from scheduler.store import claims, workers
from scheduler.store.database import Transaction
from scheduler.store.postgres import PostgresStore

#: How often the workers are looked at, and a run that nobody has claimed is sent again.
REVIEW_INTERVAL_S = 0.5
#: After this, a run that nobody has claimed is taken back, and its queue rests as long.
LONGEST_OFFER_S = 10.0
_UNHEARD = "its workers get no messages, as when they use another broker"


@dataclass(slots=True)
class _Run:
    queue: str
    takes_slot: bool
    offered_at_s: float
    sent_at_s: float
    worker: str | None = None


class Dispatcher:
    """The executor for workers. Without a broker, it only sees out the runs that they have."""

    busy = False
    can_launch_ahead = False

    def __init__(self, store: PostgresStore, state_dir: Path, broker_url: str | None) -> None:
        self.staffing: Staffing | None = Staffing()
        self._store = store
        self._live = LiveFolder(os.path.realpath(state_dir))
        self._crew = Crew(store, state_dir)
        self._runs: dict[int, _Run] = {}
        self._abandoned: dict[int, AbandonedRun] = {}
        self._exits: list[Exit] = []
        #: Waiting for `record`.
        self._to_take_back: set[int] = set()
        self._to_cancel: set[int] = set()
        #: The runs whose files no worker is sure to remove.
        self._untidy: set[int] = set()
        #: By queue: until when it is offered nothing.
        self._resting: dict[str, float] = {}
        self._closed: dict[str, str] = {}
        self._review_at_s = 0.0
        with store.connect() as connection:
            identity = workers.store_identity(connection)
            self._inherited = {row.run_id: row for row in claims.live(connection)}
        self._listener = store.listen(workers.LEADER_CHANNEL)
        self._sender = None
        if broker_url:
            from scheduler.execution.workers.broker import (  # else Celery may be missing
                Broker,
                Sender,
            )

            self._sender = Sender(Broker(broker_url, identity))

    def warm_up(self) -> None:
        """Workers have keepers of their own."""

    def adopt(self, run_id: int) -> bool:
        if row := self._inherited.pop(run_id, None):
            now_s = time.monotonic()
            self._runs[run_id] = _Run(row.queue, row.takes_slot, now_s, now_s, row.worker)
        else:
            ending: Ending = "cancelled" if self._live.has(run_id, "cancel") else "deferred"
            self._untidy.add(run_id)
            self._exits.append(Exit.without_status(run_id, ending))
        return True

    def sweep(self, is_over: Callable[[int], bool]) -> None:
        self._live.sweep(is_over)

    def follow_definitions(self, environment: Environment) -> None:
        # No worker can claim these now: their jobs may have been paused, held or changed.
        self._to_take_back.update(self._unclaimed())

    @property
    def has_to_record(self) -> bool:
        return bool(self._to_take_back or self._to_cancel) or self._crew.has_to_record

    def record(self, tx: Transaction, starting: Sequence[Assignment], ended: Sequence[int]) -> None:
        connection = tx.connection
        # What an earlier leader left of runs that are over, as in a restored backup, goes too.
        over, self._inherited = [*ended, *self._inherited], {}
        if over or starting:
            offers = list(map(self._offer, starting))
            claims.close_and_offer(connection, over, offers, tx.last_definition_event)
        if self._to_take_back:
            for run_id in claims.take_back(connection, self._to_take_back):
                self._end(Exit.without_status(run_id, "deferred"))
        if self._to_cancel:
            claims.cancel(connection, self._to_cancel)
            self._store.notify_through(connection, workers.WORKER_CHANNEL)
        self._to_take_back, self._to_cancel = set(), set()
        for worker in self._crew.record(connection):
            silence = format_duration(worker.timeout_s)
            tx.event("worker.lost", f"worker {worker.name} has been silent for {silence}")
            self._review_at_s = 0

    def start(self, assignment: Assignment, slots: int | None, not_after_s: float | None) -> None:
        if run := self._runs.get(assignment.run_id):
            self._send(assignment.run_id, run)

    def cancel(self, run_id: int) -> None:
        self._to_take_back.add(run_id)
        self._to_cancel.add(run_id)
        self._untidy.add(run_id)
        # For a keeper that has lost its worker.
        with suppress(OSError):
            self._live.mark_cancelled(run_id)

    def poll(self) -> list[Exit]:
        heard = self._listener.hear().decode()
        is_due = workers.ROLL in heard or time.monotonic() >= self._review_at_s
        if heard or is_due:
            with self._store.connect() as connection:
                # In this order, since a worker that leaves has reported its runs first.
                if is_due:
                    self._crew.review(connection)
                news = claims.news(connection, self._unclaimed()) if self._runs else []
            for each in news:
                self._take_in(each)
        if is_due:
            self._review()
        for run_id, abandoned in list(self._abandoned.items()):
            if result := abandoned.poll():
                self._end(results.as_of_now(result)._replace(worker=self._runs[run_id].worker))
        exits, self._exits = self._exits, []
        return exits

    def vacancies(self) -> Vacancies:
        return self._place_unclaimed()[0]

    def forget(self, run_id: int) -> None:
        if run_id in self._untidy:
            self._untidy.remove(run_id)
            self._live.remove(run_id)

    def fileno(self) -> int:
        return self._listener.fileno()

    @property
    def poll_interval_s(self) -> float:
        if self._exits or self.has_to_record:
            return 0.0
        return POLL_INTERVAL_S if self._abandoned else self._review_at_s - time.monotonic()

    def close(self) -> None:
        self._listener.close()
        if self._sender:
            self._sender.close()

    def _offer(self, assignment: Assignment) -> claims.Offer:
        job, now_s = assignment.definition.job, time.monotonic()
        run = self._runs[assignment.run_id] = _Run(job.queue, not job.streaming, now_s, now_s)
        return claims.Offer(assignment.run_id, run.queue, run.takes_slot, assignment.as_text())

    def _send(self, run_id: int, run: _Run) -> None:
        if self._sender:
            run.sent_at_s = time.monotonic()
            self._sender.send(run_id, run.queue)

    def _unclaimed(self) -> list[int]:
        return [run_id for run_id, run in self._runs.items() if run.worker is None]

    def _take_in(self, news: claims.News) -> None:
        if run := self._runs.get(news.run_id):
            run.worker = news.worker
            if news.result is not None:
                self._end(results.read(news.result, news.age_s or 0)._replace(worker=news.worker))

    def _end(self, result: Exit) -> None:
        self._abandoned.pop(result.run_id, None)
        if self._runs.pop(result.run_id, None):
            self._exits.append(result)

    def _review(self) -> None:
        now_s = time.monotonic()
        self._review_at_s = now_s + REVIEW_INTERVAL_S
        self._close_queues(now_s)
        self.staffing = self._crew.staffing(self._closed)
        self._press_offers(now_s)
        for run_id, run in list(self._runs.items()):
            if run.worker and run_id not in self._abandoned:
                self._look_after(run_id, run.worker)

    def _close_queues(self, now_s: float) -> None:
        self._closed = {q: _UNHEARD for q, until_s in self._resting.items() if until_s > now_s}
        if self._sender and (trouble := self._sender.trouble):
            queues = (queue for worker in self._crew.roll.values() for queue in worker.queues)
            self._closed = dict.fromkeys(queues, f"the broker cannot be reached ({trouble})")

    def _press_offers(self, now_s: float) -> None:
        """A message may be lost at any point. A run that waits in vain must not look running."""
        _, unplaced = self._place_unclaimed()
        for run_id in self._unclaimed():
            run = self._runs[run_id]
            if now_s - run.sent_at_s < REVIEW_INTERVAL_S:
                continue
            if run_id in unplaced:
                self._to_take_back.add(run_id)
            elif now_s - run.offered_at_s > LONGEST_OFFER_S:
                self._to_take_back.add(run_id)
                self._resting[run.queue] = now_s + LONGEST_OFFER_S
                self._review_at_s = 0
            elif now_s - run.sent_at_s >= run.sent_at_s - run.offered_at_s:
                self._send(run_id, run)

    def _place_unclaimed(self) -> tuple[Vacancies, set[int]]:
        """The slots that are left, and the runs for which there was none."""
        in_use = Counter(run.worker for run in self._runs.values() if run.takes_slot)
        vacancies = self._crew.vacancies(in_use, self._closed)
        unplaced = {i for i in self._unclaimed() if not vacancies.take(self._runs[i].queue)}
        return vacancies, unplaced

    def _look_after(self, run_id: int, name: str) -> None:
        """A keeper that outlives its worker still leaves a result in a file."""
        if (worker := self._crew.roll.get(name)) and worker.state != "silent":
            return
        self._untidy.add(run_id)
        revalidate(self._live.path(run_id, "exit"))
        if not worker:
            error = f"its worker {name} went silent, and was given up"
            self._abandoned[run_id] = AbandonedRun(self._live, run_id, error)
        elif result := self._live.read_result(run_id):
            self._end(results.as_of_now(result)._replace(worker=name))
