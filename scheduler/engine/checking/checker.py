"""Running checks off the loop, a few sets at a time."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from threading import Event

from scheduler.core.board import Board
from scheduler.core.checks import CheckResult, Inspection
from scheduler.engine.background import Background
from scheduler.store import check_results
from scheduler.store.database import Store

#: Each takes a process, and one of the background's threads.
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 4, 8

#: It is given None if the checks were cancelled.
OnResults = Callable[[list[CheckResult] | None], None]


class Checker:
    def __init__(self, board: Board, store: Store, background: Background) -> None:
        self._board = board
        self._store = store
        self._background = background
        self.most_at_once = min(max(board.queue.slots, _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        self._under_way: set[Event] = set()
        self._waiting: deque[tuple[Event, Callable[[], None]]] = deque()

    @property
    def under_way(self) -> int:
        return len(self._under_way)

    def check(
        self, inspections: Sequence[Inspection], then: OnResults, staged: Mapping[str, str]
    ) -> Callable[[], None]:
        """Call `then` on the loop, once. Returns what cancels the checks."""
        cancelled = Event()
        self._waiting.append(
            waiting := (cancelled, partial(self._begin, inspections, then, staged, cancelled))
        )
        self._fill()

        def cancel() -> None:
            cancelled.set()
            if waiting in self._waiting:
                self._waiting.remove(waiting)
                self._background.post(lambda: then(None))

        return cancel

    def close(self) -> None:
        """What is cut short here is checked again by the next leader."""
        self._waiting.clear()
        for cancelled in self._under_way:
            cancelled.set()

    def _fill(self) -> None:
        while self._waiting and self.under_way < self.most_at_once:
            cancelled, begin = self._waiting.popleft()
            self._under_way.add(cancelled)
            begin()

    def _begin(
        self,
        inspections: Sequence[Inspection],
        then: OnResults,
        staged: Mapping[str, str],
        cancelled: Event,
    ) -> None:
        from scheduler.catalog.checks.running import run_checks  # most workspaces have none

        definitions, root = self._board.definitions, self._board.root

        def run() -> list[CheckResult]:
            with self._store.read() as connection:
                ready = check_results.with_baselines(connection, inspections)
            return run_checks(ready, definitions, root, staged=staged, cancel=cancelled)

        def end(results: list[CheckResult]) -> None:
            self._under_way.remove(cancelled)
            self._fill()
            then(None if cancelled.is_set() else results)

        self._background.do(run, end)
