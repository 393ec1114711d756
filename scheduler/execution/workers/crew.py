"""The leader's watch over its workers: which can take runs, and which are gone for good."""

import os
import time
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from scheduler.core.workers import Staffing, Vacancies, Vacancy, WorkerState
from scheduler.store import workers
from scheduler.store.postgres import PostgresStore
from scheduler.store.workers import Enrolled

#: A network file system may take a moment to show a worker's badge.
_BADGE_PATIENCE_S = 2.0
_TROUBLES: dict[WorkerState, str] = {
    "draining": "its workers are draining",
    "no broker": "its workers cannot reach the broker",
    "no workspace": "its workers do not share this scheduler's workspace",
    "silent": "its workers have gone silent",
}


def badge(state_dir: Path, worker: str) -> Path:
    """A file that the worker makes. A leader that sees it has the same file system."""
    return state_dir / "workers" / worker


class Crew:
    """It measures a worker's silence on its own monotonic clock, so no clock's jump shortens it."""

    def __init__(self, store: PostgresStore, state_dir: Path) -> None:
        self.roll: dict[str, Enrolled] = {}
        self._store = store
        self._state_dir = state_dir
        self._first_seen_s: dict[str, float] = {}
        self._last_seen_s: dict[str, float] = {}
        #: By worker, what this leader has found of its files.
        self._shares_files: dict[str, bool] = {}
        self._overdue: list[Enrolled] = []

    def review(self, connection: Connection) -> None:
        asked_at_s, before = time.monotonic(), self.roll
        self.roll = {each.name: each for each in workers.roll(connection)}
        now_s = time.monotonic()
        for name in before.keys() - self.roll.keys():
            self._forget(name)
        for name, worker in self.roll.items():
            self._first_seen_s.setdefault(name, now_s)
            if name not in before or before[name].seen_at != worker.seen_at:
                self._last_seen_s[name] = now_s
        self._overdue = [
            w for w in self.roll.values() if asked_at_s - self._last_seen_s[w.name] > w.timeout_s
        ]
        self._look_for_badges(now_s)

    @property
    def has_to_record(self) -> bool:
        return bool(self._overdue or self._misjudged(True) or self._misjudged(False))

    def record(self, connection: Connection) -> list[Enrolled]:
        """Gives the workers that it has given up."""
        for are_shared in (True, False):
            if names := self._misjudged(are_shared):
                workers.note_files(connection, names, are_shared=are_shared)
                self._store.notify_through(connection, workers.WORKER_CHANNEL)
                self.roll |= {n: self.roll[n]._replace(shares_files=are_shared) for n in names}
        overdue, self._overdue = self._overdue, []
        return [worker for worker in overdue if workers.dismiss(connection, worker)]

    def staffing(self, closed: Mapping[str, str]) -> Staffing:
        """`closed` says, of the queues that can be offered nothing, why that is."""
        by_queue: Counter[str] = Counter()
        for worker in self._ready():
            by_queue.update({queue: worker.slots for queue in worker.queues if queue not in closed})
        troubles = {
            queue: trouble
            for worker in self.roll.values()
            for queue in worker.queues
            if queue not in by_queue and (trouble := _TROUBLES.get(worker.state, closed.get(queue)))
        }
        return Staffing(sum(worker.slots for worker in self._ready()), dict(by_queue), troubles)

    def vacancies(self, in_use: Mapping[str | None, int], closed: Collection[str]) -> Vacancies:
        return Vacancies(
            Vacancy(tuple(q for q in w.queues if q not in closed), w.slots - in_use.get(w.name, 0))
            for w in self._ready()
        )

    def _ready(self) -> list[Enrolled]:
        shares_files = self._shares_files.get
        return [w for w in self.roll.values() if w.state == "ready" and shares_files(w.name)]

    def _misjudged(self, are_shared: bool) -> list[str]:
        found = (name for name, shares in self._shares_files.items() if shares == are_shared)
        return [name for name in found if self.roll[name].shares_files != are_shared]

    def _look_for_badges(self, now_s: float) -> None:
        if not (unproven := [name for name in self.roll if not self._shares_files.get(name)]):
            return
        shown: list[str] = []
        with suppress(OSError):
            # Opening a folder makes NFS ask its server, and looking up a name in it does not.
            os.listdir(self._state_dir)
            shown = os.listdir(badge(self._state_dir, "-").parent)
        for name in unproven:
            if name in shown or now_s - self._first_seen_s[name] > _BADGE_PATIENCE_S:
                self._shares_files[name] = name in shown

    def _forget(self, name: str) -> None:
        for known in (self._first_seen_s, self._last_seen_s, self._shares_files):
            known.pop(name, None)
        with suppress(OSError):
            badge(self._state_dir, name).unlink()
