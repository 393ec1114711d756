"""Slow work in threads, with its results handed back to the loop."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

#: Enough that a few huge files being hashed leave room for the small looks.
_THREADS = 16


class Background:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="sched-background")
        self._calls: deque[Callable[[], None]] = deque()
        self._woken, self._waker = os.pipe()
        os.set_blocking(self._woken, False)
        os.set_blocking(self._waker, False)
        self.under_way = 0

    def fileno(self) -> int:
        return self._woken

    def do(self, work: Callable[[], T], then: Callable[[T], None], *, quick: bool = False) -> None:
        """Call `then` on the loop with the result of `work`: at once if that is `quick`."""
        if quick:
            then(work())
            return

        def deliver(done: Future[T]) -> None:
            self.under_way -= 1
            then(done.result())

        self.under_way += 1
        self._pool.submit(work).add_done_callback(lambda done: self.post(lambda: deliver(done)))

    def post(self, call: Callable[[], None]) -> None:
        """Have the loop make a call. Safe from any thread and from signal handlers."""
        self._calls.append(call)
        with suppress(BlockingIOError):
            os.write(self._waker, b"!")

    def make_calls(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._woken, 65536)
        for _ in range(len(self._calls)):
            self._calls.popleft()()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        os.close(self._woken)
        os.close(self._waker)
