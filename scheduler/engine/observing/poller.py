"""Polling tables, remote files and probes, off the loop."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scheduler.core import summons
from scheduler.core.board import Board
from scheduler.core.journal import Polled
from scheduler.core.records import Sighting
from scheduler.core.tasks import Dataset, Task
from scheduler.core.units import format_duration
from scheduler.core.versions import Maker
from scheduler.datasets.readings import Sensor
from scheduler.engine.background import Background, after_all
from scheduler.engine.loading import sensor_of, sensors_of
from scheduler.engine.observing import looks
from scheduler.engine.observing.polls import Poll

if TYPE_CHECKING:
    from scheduler.engine.observing.alarms import Alarms

_LONGEST_BACKOFF_S = 900
#: So that what is polled each second is not left alone for minutes once it has recovered.
_MOST_DOUBLINGS = 5


@dataclass(eq=False)
class _Polled:
    dataset: Dataset
    sensor: Sensor
    #: What the sensor was made from.
    made_from: object
    failures: int = 0
    under_way: bool = False
    due_at: float | None = None
    #: When the last poll that has ended began.
    seen_at: float = 0
    #: What must not be read until the poll under way has ended.
    held: set[Dataset] = field(default_factory=set)
    #: Who waits for the next poll to begin and end, and whether they say that it has changed.
    waiters: list[Callable[[], None]] = field(default_factory=list)
    announced_by: Maker | None = None
    #: The changes that are waiting out `settle`, and since when they have been the same.
    settling: dict[Dataset, tuple[Sighting, float]] = field(default_factory=dict)


class Poller:
    """Without `alarms`, it polls only when it is asked to."""

    def __init__(self, board: Board, background: Background, alarms: "Alarms | None") -> None:
        self._board = board
        self._background = background
        self._alarms = alarms
        self._polled: dict[str, _Polled] = {}
        #: The datasets that are in error or wait for a marker.
        self._reported: set[Dataset] = set()
        self._held: set[Dataset] = set()

    @property
    def troubled(self) -> set[Dataset]:
        return self._reported | {dataset for dataset in self._held if not dataset.is_gather}

    def follow_definitions(self) -> None:
        board, before, self._polled = self._board, self._polled, {}
        for text, sensor in sensors_of(board.definitions, board.graph, board.root).items():
            dataset = board.wiring.declared(text)
            made_from = (dataset, dataset.settings, board.definitions.connections)
            if text in before and before[text].made_from == made_from:
                self._polled[text] = before[text]
            else:
                self._polled[text] = _Polled(dataset, sensor, made_from)
                self._set_alarm(self._polled[text], time.time())
        for dataset in [d for d in self._reported if d.declared not in self._polled]:
            self._report(dataset, None)

    def sees(self, dataset: Dataset) -> bool:
        return dataset.declared in self._polled

    def shows_files(self, dataset: Dataset) -> bool:
        """Whether its files can be listed, so that the listing has the last word."""
        polled = self._polled.get(dataset.declared)
        return polled is not None and not polled.failures and _lists_files(dataset)

    def refresh(
        self, datasets: Iterable[Dataset], then: Callable[[], None], by: Maker | None = None
    ) -> None:
        """Poll those of these that can be, and then call `then`."""
        wanted = list({self._polled[d.declared]: None for d in datasets if self.sees(d)})
        count_down = after_all(len(wanted), then)
        for polled in wanted:
            polled.waiters.append(count_down)
            polled.announced_by = by or polled.announced_by
            self._poll(polled)

    def confirm_inputs(self, task: Task) -> bool:
        """Hold a task until its inputs have been polled once, and since its cron time came."""
        since, confirmed = min(task.memory.owed, default=0), True
        for dataset in task.reads if self._alarms else ():
            polled = self._polled.get(dataset.declared)
            if polled and not polled.failures and polled.seen_at <= since:
                self._board.data.unsettle(dataset, None, "it is being polled")
                polled.held.add(dataset)
                self._held.add(dataset)
                self._poll(polled)
                confirmed = False
        return confirmed

    def at_outputs(self, task: Task) -> list[Poll]:
        """The polls that show what a task wrote."""
        board, targets = self._board, []
        heads = [family.head for family, _ in summons.families_written(board.wiring, task)]
        for dataset in (d for d in [*board.footprint(task), *heads] if not d.name.is_local):
            is_own = dataset in task.writes and _lists_files(dataset)
            if is_own and (self.sees(dataset) or must_exist(dataset)):
                targets.append(dataset)
            elif self.sees(dataset):
                targets.append(self._polled[dataset.declared].dataset)
        return [Poll(d, _fresh_sensor(board, d), _lists_files(d)) for d in dict.fromkeys(targets)]

    def _set_alarm(self, polled: _Polled, due_at: float) -> None:
        def ring() -> None:
            if polled.due_at == due_at and self._polled.get(polled.dataset.declared) is polled:
                self._poll(polled)

        if self._alarms:
            polled.due_at = due_at
            self._alarms.at(due_at, ring)

    def _poll(self, polled: _Polled) -> None:
        if polled.under_way:
            return
        board, waiters, maker = self._board, polled.waiters, polled.announced_by
        polled.under_way, polled.waiters, polled.announced_by = True, [], None
        began_at, last_run_id = time.time(), self._last_run_seen_whole(polled.dataset)

        def take_in(poll: Poll) -> None:
            polled.under_way, polled.seen_at = False, began_at
            while polled.held:
                self._held.discard(dataset := polled.held.pop())
                board.data.unsettle(dataset, None, None)
            if self._polled.get(polled.dataset.declared) is polled:
                self._take_in(polled, poll, maker, last_run_id)
                self._set_alarm(polled, self._next_time(polled))
            for waiter in waiters:
                waiter()
            if polled.waiters:
                self._poll(polled)

        poll = Poll(polled.dataset, polled.sensor, _lists_files(polled.dataset))
        self._background.do(lambda: poll.carry_out(board), take_in, remote=True)

    def _last_run_seen_whole(self, dataset: Dataset) -> int:
        """A writer that is running now may end before the poll does, and make it out of date."""
        board = self._board
        writers = board.graph.writers[dataset.declared]
        runs = (task.run for task in board.queue.running if task.name in writers)
        writing = (run for run in runs if run and not run.definition.job.streaming)
        return min((run.id - 1 for run in writing), default=board.last_run_id)

    def _take_in(self, polled: _Polled, poll: Poll, by: Maker | None, last_run_id: int) -> None:
        board, now = self._board, time.time()
        error = None if poll.is_busy else poll.error
        if bool(error) != bool(polled.failures):
            board.journal.facts.append(Polled(polled.dataset, error))
        polled.failures = polled.failures + 1 if error else 0
        if poll.error:
            self._report(polled.dataset, None if poll.is_busy and self._alarms else poll.error)
            return
        holdups: dict[Dataset, str | None] = {
            dataset: None
            for dataset in self._reported
            if dataset.declared == polled.dataset.declared
        }
        unseen: dict[Dataset, Maker] = {}
        before, polled.settling = polled.settling, {}
        for dataset, (found, seen) in poll.differences(board).items():
            sighting = looks.unspoken(board, dataset, seen, last_run_id, announced=bool(by))
            if sighting is None:
                continue
            holdups[dataset] = None if by else found.awaited(dataset, sighting)
            if self._alarms and not by and (settle_s := dataset.settings.settle_s):
                last, since = before.get(dataset, (None, now))
                since = since if last == sighting else now
                if since + settle_s > now:
                    polled.settling[dataset] = (sighting, since)
                    holdups[dataset] = f"it has to rest for {format_duration(settle_s)}"
            if not holdups[dataset]:
                maker = by or Maker(now, f"{dataset.name.text} changed")
                if board.data.observe(dataset, sighting, maker):
                    unseen |= dict.fromkeys(self._unseen_around(dataset), maker)
        for dataset, maker in unseen.items():
            board.data.announce(dataset, maker)
        for dataset, holdup in holdups.items():
            self._report(dataset, holdup, incomplete=True)

    def _unseen_around(self, part: Dataset) -> list[Dataset]:
        """The tables without a probe of their own, which change when this part of them does."""
        unseen = self._board.graph.unseen
        around = (d for d in part.overlaps if d.declared in unseen and not d.family)
        return [d for d in around if self._board.graph.contains(d.declared, part.declared)]

    def _report(self, dataset: Dataset, error: str | None, *, incomplete: bool = False) -> None:
        self._board.data.report_error(dataset, error, incomplete=incomplete)
        (self._reported.add if error else self._reported.discard)(dataset)

    def _next_time(self, polled: _Polled) -> float:
        settings = polled.dataset.settings
        interval_s = settings.poll_s or polled.sensor.interval_s
        backoff_s = min(
            interval_s * 2.0 ** min(polled.failures, _MOST_DOUBLINGS), _LONGEST_BACKOFF_S
        )
        settled = (since + (settings.settle_s or 0) for _, since in polled.settling.values())
        return min(
            [time.time() + max(interval_s, backoff_s), *(() if polled.failures else settled)]
        )


def must_exist(output: Dataset) -> bool:
    """Whether it is one remote file. What a job sends to a web address need not be there."""
    return _lists_files(output) and not (output.name.pattern or output.name.text.startswith("http"))


def _lists_files(dataset: Dataset) -> bool:
    from scheduler.datasets.sensors import is_remote_files

    return is_remote_files(dataset.name) and not dataset.settings.probe


def _fresh_sensor(board: Board, dataset: Dataset) -> Sensor:
    """A sensor serves one thread at a time, and a poll may be under way."""
    from scheduler.datasets.sensors import sensor_for

    if dataset.family:
        sensor = sensor_for(
            dataset.name, dataset.settings, board.definitions.connections, board.root
        )
    else:
        sensor = sensor_of(dataset.declared, board.definitions, board.graph, board.root)
    assert sensor
    return sensor
