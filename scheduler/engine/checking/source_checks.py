"""Checking the versions that no run has checked: those of sources, and outside edits."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from scheduler.core.board import Board
from scheduler.core.checks import CheckResult, Inspection, Ruling
from scheduler.core.clearances import due
from scheduler.core.tasks import Dataset
from scheduler.engine.background import after_all
from scheduler.engine.checking.checker import Checker
from scheduler.engine.observing import looks
from scheduler.engine.observing.observer import Observer

#: How often a command checks data that changes meanwhile, before it gives up. `sched up` goes on.
_MOST_CHASES = 3
_RESTLESS = Ruling("error", "the data kept changing while it was checked")


class SourceChecks:
    def __init__(self, board: Board, observer: Observer, checker: Checker) -> None:
        self._board = board
        self._observer = observer
        self._checker = checker
        #: What cancels the checks of each dataset, until their results are in.
        self._under_way: dict[Dataset, Callable[[], None]] = {}
        #: Who waits for all that a dataset has not passed to be run again.
        self._rechecks: dict[Dataset, list[Callable[[], None]]] = defaultdict(list)
        self._chases: Counter[Dataset] = Counter()

    @property
    def due_at(self) -> float | None:
        return min(self._board.clearances.retries.values(), default=None)

    def tick(self, now: float, *, only_rechecks: bool) -> None:
        """Begin what there is room for. What holds nothing up leaves half of it to what does."""
        clearances, most = self._board.clearances, self._checker.most_at_once
        for dataset in [d for d, at in clearances.retries.items() if at <= now]:
            del clearances.retries[dataset]
            clearances.urgent[dataset] = None
        self._begin_among(dict.fromkeys(self._rechecks), most)
        if not only_rechecks:
            self._begin_among(clearances.urgent, most)
            self._begin_among(clearances.idle, most // 2)

    def recheck(self, datasets: Iterable[Dataset], then: Callable[[], None]) -> None:
        wanted = set(datasets)
        count_down = after_all(len(wanted), then)
        for dataset in wanted:
            self._rechecks[dataset].append(count_down)

    def abandon(self) -> None:
        """Nothing waits for any ruling now."""
        self._board.clearances.urgent.clear()
        self.cancel(self._under_way)

    def cancel(self, datasets: Iterable[Dataset]) -> None:
        for dataset in self._under_way.keys() & datasets:
            self._under_way[dataset]()

    def _begin_among(self, wanted: dict[Dataset, None], most: int) -> None:
        dealt_with = []
        for dataset in wanted:
            if self._checker.under_way >= most:
                break
            if dataset not in self._under_way and self._begin(dataset):
                dealt_with.append(dataset)
        for dataset in dealt_with:
            del wanted[dataset]

    def _begin(self, dataset: Dataset) -> bool:
        """False if it has to wait."""
        board = self._board
        checks = due(dataset, unrun=True, failed=dataset in self._rechecks)
        is_left_by_failure = not dataset.streams and any(
            w.memory.failure for w in dataset.declarers
        )
        if not checks or not board.wiring.has(dataset) or is_left_by_failure:
            self._answer(self._rechecks.pop(dataset, []))
            return True
        if _is_changing(board, dataset) or not board.queue.lend_files(dataset):
            if not board.autonomous and dataset.unsettled_since is None:
                self._answer(self._rechecks.pop(dataset, []))  # its writer's run is checked anyway
            return False
        inspection = Inspection(dataset.declared, dataset.partition.text, tuple(checks))
        waiters = self._rechecks.pop(dataset, [])
        end = partial(self._look_again, dataset, _stamp(dataset), waiters)
        self._under_way[dataset] = self._checker.check([inspection], end, {})
        return True

    def _look_again(
        self,
        dataset: Dataset,
        stamp: object,
        waiters: list[Callable[[], None]],
        results: list[CheckResult] | None,
    ) -> None:
        """The results hold only for data that stood still."""
        board = self._board
        del board.queue.lent[dataset]

        def take_in() -> None:
            del self._under_way[dataset]
            if results and board.wiring.has(dataset):
                is_still = _stamp(dataset) == stamp and not _is_changing(board, dataset)
                self._take_in(dataset, results, is_still)
            self._answer(waiters)

        self._observer.refresh([dataset] if results else [], take_in)

    def _take_in(self, dataset: Dataset, results: list[CheckResult], is_still: bool) -> None:
        board = self._board
        self._chases[dataset] += 1
        if not is_still and (board.autonomous or self._chases[dataset] < _MOST_CHASES):
            board.clearances.urgent[dataset] = None
            return
        del self._chases[dataset]
        if not is_still:
            results = [replace(result, ruling=_RESTLESS) for result in results]
        board.clearances.source_checked(dataset, results, time.time())
        board.clearances.urgent.pop(dataset, None)
        board.clearances.idle.pop(dataset, None)
        if due(dataset):  # added meanwhile
            board.clearances.note_version(dataset)

    def _answer(self, waiters: list[Callable[[], None]]) -> None:
        for waiter in waiters:
            waiter()


def _is_changing(board: Board, dataset: Dataset) -> bool:
    return dataset.unsettled_since is not None or looks.is_being_written(board, dataset)


def _stamp(dataset: Dataset) -> object:
    """It differs after any write, even one that put the same content back, and after a waiver."""
    runs = [writer.memory.last_run_id for writer in dataset.writers if writer.memory.last_run_id]
    files = {path: member.stamp for path, member in dataset.memory.members.items()}
    return (
        dataset.number,
        dataset.memory.present,
        max(runs, default=0),
        files,
        dataset.memory.clearance,
    )
