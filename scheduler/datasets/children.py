"""Running a sensor's child process, with bounds on its time and its output."""

import atexit
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from scheduler.core.units import format_duration, format_size
from scheduler.datasets import limits
from scheduler.datasets.readings import SensorError

_CHUNK_BYTES = 64 * 1024
_EXIT_CHECK_S = 0.05
#: The process groups of the children that are running.
_groups: set[int] = set()


class Finished(NamedTuple):
    exit_code: int
    output: bytes
    #: The end of its standard error.
    complaints: str


def run_child(
    what: str,
    argv: Sequence[str],
    cwd: str,
    env: Mapping[str, str],
    *,
    stdin: IO[bytes] | None = None,
    timeout_s: float | None = None,
) -> Finished:
    """Run to the end, or kill its whole process group. `what` names it in errors."""
    with subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        _groups.add(child.pid)
        try:
            return _follow(what, child, timeout_s or limits.TIMEOUT_S)
        except BaseException:
            _kill(child.pid)
            raise
        finally:
            _groups.discard(child.pid)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


@atexit.register
def _kill_all() -> None:
    """Nobody would be left to stop a probe that hangs."""
    for group in list(_groups):
        _kill(group)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _follow(what: str, child: subprocess.Popen[bytes], timeout_s: float) -> Finished:
    assert child.stdout
    assert child.stderr
    deadline = time.monotonic() + timeout_s
    output, complaints = bytearray(), bytearray()
    with selectors.DefaultSelector() as pipes:
        pipes.register(child.stdout, selectors.EVENT_READ, output)
        pipes.register(child.stderr, selectors.EVENT_READ, complaints)
        while time.monotonic() < deadline:
            # Its exit counts, not the pipes' end: a daemon that it starts may keep them open.
            exit_code = child.poll()
            ready = pipes.select(_EXIT_CHECK_S if exit_code is None and pipes.get_map() else 0.001)
            if exit_code is not None and not ready:
                return Finished(exit_code, bytes(output), complaints.decode(errors="replace"))
            for pipe, _ in ready:
                if chunk := os.read(pipe.fd, _CHUNK_BYTES):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fd)
            del complaints[:-_CHUNK_BYTES]
            if len(output) > limits.MOST_OUTPUT_BYTES:
                raise SensorError(f"{what} printed over {format_size(limits.MOST_OUTPUT_BYTES)}.")
    raise SensorError(f"{what} was stopped after {format_duration(timeout_s)}.")
