"""Noticing changes while a scheduler is up: file events, and a periodic scan behind them."""

import time
from collections.abc import Callable, Mapping

from scheduler.core import names
from scheduler.core.board import Board
from scheduler.core.families import Family
from scheduler.core.names import Name
from scheduler.core.tasks import Dataset
from scheduler.datasets import files
from scheduler.datasets.listings import Listings
from scheduler.datasets.watcher import Hint, Watcher
from scheduler.datasets.writing import Writes
from scheduler.engine.background import Background
from scheduler.engine.observing import looks
from scheduler.engine.observing.observer import Observer

#: Each folder takes a watch from the kernel. Past this many partitions that jobs wrote,
#: outside edits to further ones are left to the scan.
MOST_WATCHED_OUTPUTS = 20_000
#: However large the data, scanning takes no more than this share of the time.
_SCANNING_SHARE = 0.02


class FileWatch:
    def __init__(
        self,
        board: Board,
        observer: Observer,
        writes: Writes,
        background: Background,
        on_links: Callable[[Mapping[str, Name]], None] | None,
    ) -> None:
        """Without `on_links`, to hear where symlinks lead, it listens for no events."""
        self._board = board
        self._observer = observer
        self._writes = writes
        self._background = background
        self._on_links = on_links
        self._next_scan_at = 0.0
        #: The families being searched for partitions, and whether more may have come since.
        self._searching: dict[Family, bool] = {}
        self._watcher = None
        if on_links:
            self._watcher = Watcher(board.root, lambda: background.post(self._read_news))
            self._watcher.start(self._watched_names())

    def follow_definitions(self) -> None:
        if self._watcher:
            self._watcher.watch(self._watched_names())

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def scan(self) -> None:
        """Find what no event told of. It only gives hints, so that it holds nothing up."""
        began, wiring = time.time(), self._board.wiring
        if began < self._next_scan_at:
            return
        self._next_scan_at = float("inf")
        self.follow_definitions()
        local = (dataset for dataset in wiring.datasets.values() if dataset.name.is_local)
        planned = list(filter(None, (looks.from_outside(self._board, d) for d in local)))

        def go_on(suspects: list[Dataset]) -> None:
            self._stir_all(suspects)
            self._observer.discover([f for f in wiring.families.values() if f.name.is_local], end)

        def end(suspects: list[Dataset]) -> None:
            self._stir_all(suspects)
            self._next_scan_at = began + (time.time() - began) / _SCANNING_SHARE

        self._background.do(lambda: _differing(planned), go_on)

    def _watched_names(self) -> list[Name]:
        board, budget = self._board, MOST_WATCHED_OUTPUTS
        watched = [dataset.name for dataset in board.wiring.datasets.values()]
        for text, family in board.wiring.families.items():
            # No more partitions than versions.
            budget -= family.head.number if board.graph.writers[text] else 0
            if budget >= 0 or not board.graph.writers[text]:
                watched.append(family.name)
        return [name for name in watched if name.is_local]

    def _read_news(self) -> None:
        assert self._watcher
        assert self._on_links
        news, now = self._watcher.take(), time.time()
        if news.links is not None:
            self._on_links(news.links)
        wiring = self._board.wiring
        for path, hint in news.hints.items():
            found = names.found(names.split(path), is_folder=hint is Hint.FOLDER)
            for text in self._board.graph.overlapping(found):
                if text in wiring.datasets:
                    self._pass_on(wiring.datasets[text], found, hint, now)
                else:
                    self._pass_on_to_partition(wiring.families[text], found, hint, now)

    def _pass_on_to_partition(self, family: Family, found: Name, hint: Hint, now: float) -> None:
        member = looks.member_at(self._board.graph.spellings(family.name.text), found.base) or ""
        keys = None if _is_ignored(family.name, member) else family.template.bind(member)
        if keys and family.template.is_complete(keys):
            self._pass_on(self._board.wiring.part(family, keys), found, hint, now)
        elif keys:
            self._search(family)

    def _pass_on(self, dataset: Dataset, found: Name, hint: Hint, now: float) -> None:
        member = looks.member_at(dataset.spellings, found.base)
        if member and _is_ignored(dataset.name, member):
            return
        if member is None or hint is Hint.FOLDER:
            self._observer.files.stir(dataset, member or None, now, changing=False)
            return
        look = looks.from_outside(self._board, dataset)
        if look is None or (look.keep and not look.keep(member)):
            return
        path = dataset.name.member_path(member)
        # The events of a run's own writes trail its end, and must not hold up its readers.
        changing = not files.has_stamp(path, dataset.memory.members.get(member))
        if changing and hint is not Hint.TOUCHED:
            self._writes.note(path, closed=hint is Hint.FINISHED)
        self._observer.files.stir(dataset, member, now, changing=changing)

    def _search(self, family: Family) -> None:
        def end(suspects: list[Dataset]) -> None:
            self._stir_all(suspects)
            if self._searching.pop(family):
                self._search(family)

        is_under_way = self._searching[family] = family in self._searching
        if not is_under_way:
            self._observer.discover([family], end)

    def _stir_all(self, suspects: list[Dataset]) -> None:
        for dataset in suspects:
            self._observer.files.stir(dataset, None, time.time(), changing=False)


def _is_ignored(name: Name, member: str) -> bool:
    return any(files.is_ignored(name, part) for part in member.split("/"))


def _differing(planned: list[looks.Look]) -> list[Dataset]:
    listings = Listings()
    return [look.dataset for look in planned if _differs(look, listings)]


def _differs(look: looks.Look, listings: Listings) -> bool:
    try:
        survey = look.survey(listings)
    except OSError:
        return True
    dataset = look.dataset
    if not dataset.memory.present:
        return bool(survey.suspects or survey.is_folder or dataset.error)
    is_empty = not survey.is_folder and not dataset.memory.members
    return bool(survey.suspects or survey.gone or is_empty or dataset.error)
