"""Knowing when each dataset with `fresh_within` has been looked at, so none is late in error."""

from scheduler.core.board import Board
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.engine.observing.observer import Observer


class FirstLooks:
    def __init__(self, board: Board, observer: Observer) -> None:
        self._board = board
        self._observer = observer
        self._asked: dict[str, DatasetSettings] = {}
        self._under_way = 0

    @property
    def are_done(self) -> bool:
        return not self._under_way

    def follow_definitions(self) -> None:
        board, before = self._board, self._asked
        self._asked = {
            n: each for n, each in board.definitions.datasets.items() if each.fresh_within_s
        }
        if new := [name for name, each in self._asked.items() if before.get(name) != each]:
            self._under_way += 1
            self._observer.refresh(map(board.wiring.declared, new), self._count_down)

    def _count_down(self) -> None:
        self._under_way -= 1
