"""What only `sched up` does: watch files, poll, and hear the clock."""

import time
from collections.abc import Callable, Mapping

from scheduler.core import cron_times
from scheduler.core.board import Board
from scheduler.core.names import Name
from scheduler.core.retries import SMALLEST_CLOCK_STEP_S
from scheduler.core.tasks import Dataset
from scheduler.core.units import format_duration
from scheduler.datasets.writing import Writes
from scheduler.engine.background import Background
from scheduler.engine.leadership import TermOverError
from scheduler.engine.observing.alarms import Alarms
from scheduler.engine.observing.file_watch import FileWatch
from scheduler.engine.observing.first_looks import FirstLooks
from scheduler.engine.observing.observer import Observer
from scheduler.engine.settings import Settings


class Monitor:
    """`on_relinked` is called when a symlink has come to lead elsewhere."""

    def __init__(
        self,
        board: Board,
        background: Background,
        settings: Settings,
        on_relinked: Callable[[], None],
    ) -> None:
        self._board = board
        self._on_relinked = on_relinked
        self._links = {text: link for text, link in board.graph.links.items() if link.is_local}
        self._seen_as: dict[Dataset, object] = {}
        #: No cron time is struck before what changed while nothing was watching has been seen.
        self._is_awake = self._has_looked = False
        self._alarms = Alarms(background)
        writes = Writes(watching=settings.watch)
        self.observer = Observer(board, background, writes, self._alarms)
        self.first_looks = FirstLooks(board, self.observer)
        on_links = self._follow_links if settings.watch else None
        self._file_watch = FileWatch(board, self.observer, writes, background, on_links)
        self._alarms.every(settings.scan_interval_s, self._file_watch.scan)
        self._clock_lead_s = time.time() - time.monotonic()

    def follow_definitions(self) -> None:
        """Look at each dataset that is new, or is now to be seen in another way."""
        board, before = self._board, self._seen_as
        self._file_watch.follow_definitions()
        local = (board.wiring.declared(t) for t, name in board.graph.names.items() if name.is_local)
        self._seen_as = {dataset: self._how_it_is_seen(dataset) for dataset in local}
        changed = [dataset for dataset, how in self._seen_as.items() if before.get(dataset) != how]
        jobs = (definition.job for definition in board.definitions.jobs.values())
        schedules = {(job.cron, job.timezone or "UTC") for job in jobs if job.cron}
        self._alarms.on_cron(schedules, self._strike)
        # Partitions too: a cron job with a free key gets a task only for those that are known.
        self.observer.refresh(changed, self._strike if self._has_looked else self._wake)
        self._has_looked = True
        self.first_looks.follow_definitions()

    def check_clock(self) -> None:
        """Notice that the clock was set, or that the machine slept."""
        before_s, self._clock_lead_s = self._clock_lead_s, time.time() - time.monotonic()
        step_s = self._clock_lead_s - before_s
        if step_s > SMALLEST_CLOCK_STEP_S:
            self._alarms.wake()
        elif step_s < -SMALLEST_CLOCK_STEP_S:
            # Every scan, poll and look that is pending would be that much late.
            raise TermOverError(f"the clock was set back by {format_duration(round(-step_s))}.")

    def close(self) -> None:
        self._alarms.close()
        self._file_watch.close()

    def _wake(self) -> None:
        self._is_awake = True
        self._strike()

    def _strike(self) -> None:
        if self._is_awake:
            cron_times.strike(self._board, time.time())

    def _how_it_is_seen(self, dataset: Dataset) -> object:
        graph, text = self._board.graph, dataset.name.text
        writers = [(graph.jobs[w].outputs, graph.jobs[w].streaming) for w in graph.writers[text]]
        return graph.links.get(text), dataset.settings, writers

    def _follow_links(self, links: Mapping[str, Name]) -> None:
        if links != self._links:
            self._links = dict(links)
            self._on_relinked()
