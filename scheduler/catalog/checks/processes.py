"""The processes that run checks. Starting one costs several small checks, so each stays a while."""

import atexit
import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from scheduler.catalog.checks.protocol import Batch
from scheduler.resources import module_command
from scheduler.scratch import scratch_folder

#: One that gets no batch for so long ends, so that a scheduler at rest stays small.
LINGER_S = 5.0


class Process:
    """Its standard input stays open: when that closes, it knows that we have died."""

    def __init__(self) -> None:
        self.environment = dict(os.environ)
        self._cleanup = ExitStack()
        scratch = self._cleanup.enter_context(scratch_folder())
        self._child = subprocess.Popen(
            module_command("scheduler.catalog.checks.child", scratch),
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._child.stdin
        assert self._child.stdout
        self._batches = self._child.stdin
        #: The descriptor on which it answers.
        self.messages = self._child.stdout.fileno()

    @property
    def is_fit(self) -> bool:
        return self._child.poll() is None and self.environment == dict(os.environ)

    def give(self, batch: Batch) -> None:
        self._batches.write(msgspec.json.encode(batch) + b"\n")
        self._batches.flush()

    def end(self) -> None:
        with suppress(OSError), self._child:
            os.killpg(self._child.pid, signal.SIGKILL)
        self._cleanup.close()


_lock = threading.Lock()
#: Each with the timer that ends it.
_idle: dict[Process, threading.Timer] = {}


@contextmanager
def carrying_out(batch: Batch) -> Iterator[Process]:
    """Leave it by an exception, unless the process has said that it is done."""
    process = _take()
    try:
        process.give(batch)
        yield process
    except BaseException:
        process.end()
        raise
    timer = threading.Timer(LINGER_S, _retire, [process])
    timer.daemon = True
    with _lock:
        _idle[process] = timer
        timer.start()


def _take() -> Process:
    """The one that was used last, so that those that are too many come to an end."""
    with _lock:
        while _idle:
            process, timer = _idle.popitem()
            timer.cancel()
            if process.is_fit:
                return process
            process.end()
    return Process()


def _retire(process: Process) -> None:
    with _lock:
        if _idle.pop(process, None):
            process.end()


@atexit.register
def _retire_all() -> None:
    for process in list(_idle):
        _retire(process)
