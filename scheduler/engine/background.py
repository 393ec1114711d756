"""Slow work in threads, with its results handed back to the loop."""

import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from scheduler.datasets.impatient_pool import ImpatientPool

T = TypeVar("T")

#: Enough that a few huge files being hashed leave room for the small looks.
_THREADS = 16


def after_all(count: int, then: Callable[[], None]) -> Callable[[], None]:
    """A function that calls `then` on being called for the `count`th time, or now for none."""

    def count_down() -> None:
        nonlocal count
        count -= 1
        if not count:
            then()

    if not count:
        then()
    return count_down


class Background:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="sched-background")
        self._remote_pool = ImpatientPool(_THREADS)
        self._calls: deque[Callable[[], None]] = deque()
        self._woken, self._waker = socket.socketpair()
        self._woken.setblocking(False)
        self._waker.setblocking(False)
        self.under_way = 0

    def fileno(self) -> int:
        return self._woken.fileno()

    def do(
        self,
        work: Callable[[], T],
        then: Callable[[T], None],
        *,
        quick: bool = False,
        remote: bool = False,
    ) -> None:
        """Call `then` on the loop with the result of `work`: at once if that is `quick`.

        `remote` work may hang on a server, and has threads of its own so as to hold up no other.
        """
        if quick:
            then(work())
            return

        def deliver(done: Future[T]) -> None:
            self.under_way -= 1
            then(done.result())

        self.under_way += 1
        (self._remote_pool if remote else self._pool).submit(work).add_done_callback(
            lambda done: self.post(lambda: deliver(done))
        )

    def post(self, call: Callable[[], None]) -> None:
        """Have the loop make a call. Safe from any thread and from signal handlers."""
        self._calls.append(call)
        with suppress(OSError):  # full, and so awake already; or closed
            self._waker.send(b"!")

    def make_calls(self) -> None:
        with suppress(BlockingIOError):
            self._woken.recv(65536)
        for _ in range(len(self._calls)):
            self._calls.popleft()()

    def close(self) -> None:
        self._remote_pool.close()
        self._pool.shutdown(cancel_futures=True)
        self._woken.close()
        self._waker.close()
