"""Noticing changes while a scheduler is up: file events, and a periodic scan behind them."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC

from apscheduler.schedulers.background import BackgroundScheduler

from scheduler.core import names
from scheduler.core.board import Board
from scheduler.core.names import Name
from scheduler.core.tasks import Dataset
from scheduler.datasets import files
from scheduler.datasets.watcher import Hint, Watcher
from scheduler.datasets.writing import Writes
from scheduler.engine import looks
from scheduler.engine.background import Background
from scheduler.engine.observer import Observer
from scheduler.engine.settings import Settings


class Lookout:
    def __init__(
        self,
        board: Board,
        observer: Observer,
        writes: Writes,
        background: Background,
        settings: Settings,
        on_links: Callable[[Mapping[str, Name]], None],
    ) -> None:
        self._board = board
        self._observer = observer
        self._writes = writes
        self._background = background
        self._on_links = on_links
        self._scanning = False
        self._watcher = None
        if settings.watch:
            self._watcher = Watcher(board.root, lambda: background.post(self._read_news))
            self._watcher.start(self._local_names())
        self._alarm_clock = BackgroundScheduler(timezone=UTC)
        self._alarm_clock.add_job(
            background.post,
            "interval",
            args=[self._scan],
            seconds=settings.scan_interval_s,
            misfire_grace_time=None,
            coalesce=True,
        )
        self._alarm_clock.start()

    def follow_definitions(self) -> None:
        if self._watcher:
            self._watcher.watch(self._local_names())

    def close(self) -> None:
        self._alarm_clock.shutdown()
        if self._watcher:
            self._watcher.close()

    def _local_names(self) -> list[Name]:
        return [name for name in self._board.graph.names.values() if name.is_local]

    def _read_news(self) -> None:
        assert self._watcher
        news, now = self._watcher.take(), time.time()
        if news.links is not None:
            self._on_links(news.links)
        for path, hint in news.hints.items():
            found = names.found(names.split(path), is_folder=hint is Hint.FOLDER)
            for text in self._board.graph.overlapping(found):
                self._pass_on(self._board.datasets[text], found, hint, now)

    def _pass_on(self, dataset: Dataset, found: Name, hint: Hint, now: float) -> None:
        member = looks.member_at(self._board, dataset, found.base)
        if member and any(files.is_ignored(dataset.name, part) for part in member.split("/")):
            return
        if member is None or hint is Hint.FOLDER:
            self._observer.stir(dataset, member or None, now, changing=False)
            return
        look = looks.from_outside(self._board, dataset)
        if look is None or (look.keep and not look.keep(member)):
            return
        path = dataset.name.member_path(member)
        # The events of a run's own writes trail its end, and must not hold up its readers.
        changing = not files.has_stamp(path, dataset.memory.members.get(member))
        if changing and hint is not Hint.TOUCHED:
            self._writes.note(path, closed=hint is Hint.FINISHED)
        self._observer.stir(dataset, member, now, changing=changing)

    def _scan(self) -> None:
        """Find what no event told of. It only gives hints, so that it holds nothing up."""
        if self._scanning:
            return
        self._scanning = True
        self.follow_definitions()
        local = (dataset for dataset in self._board.datasets.values() if dataset.name.is_local)
        planned = list(filter(None, (looks.from_outside(self._board, d) for d in local)))

        def stir(suspects: list[Dataset]) -> None:
            self._scanning = False
            for dataset in suspects:
                self._observer.stir(dataset, None, time.time(), changing=False)

        self._background.do(lambda: [look.dataset for look in planned if _differs(look)], stir)


def _differs(look: looks.Look) -> bool:
    try:
        survey = look.survey()
    except OSError:
        return True
    dataset = look.dataset
    if not dataset.memory.present:
        return bool(survey.suspects or survey.is_folder or dataset.error)
    is_empty = not survey.is_folder and not dataset.memory.members
    return bool(survey.suspects or survey.gone or is_empty or dataset.error)
