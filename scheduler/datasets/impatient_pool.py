"""Threads for work that may hang on a server."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_S = 2.0


class ImpatientPool:
    """Work that takes long gives up its place to the next, and never delays the process's exit.

    A `ThreadPoolExecutor` would fill up with hanging calls, and is joined at exit.
    """

    def __init__(self, places: int, patience_s: float | None = _PATIENCE_S) -> None:
        self._places = places
        self._patience_s = patience_s
        self._ushers = 0
        self._waiting: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._is_closed = False

    def submit(self, work: Callable[[], T]) -> Future[T]:
        outcome: Future[T] = Future()

        def carry_out() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        self._waiting.put(carry_out)
        if self._ushers < self._places:
            self._ushers += 1
            Thread(target=self._usher, name="sched-usher", daemon=True).start()
        return outcome

    def close(self) -> None:
        """Drop the work that has not begun, and wait for none."""
        self._is_closed = True
        for _ in range(self._ushers):
            self._waiting.put(None)

    def _usher(self) -> None:
        while (work := self._waiting.get()) and not self._is_closed:
            worker = Thread(target=work, name="sched-remote", daemon=True)
            worker.start()
            worker.join(self._patience_s)
