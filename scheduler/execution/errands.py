"""Errands: what a run needs of a shared store, whose password it is not told.

Each run has a socket in `.sched/live/`. For each caller its keeper starts a process that knows the
password, takes over the caller's folder and streams, and does one of the few things that a run may
ask for (`cli/errand.py`). The keeper outlives the scheduler, so this works while none is up.
"""

import json
import os
import socket
import sys
import threading
from collections.abc import Sequence
from contextlib import chdir, suppress
from fcntl import F_DUPFD_CLOEXEC, fcntl
from pathlib import Path

from scheduler.core.errors import RefusedError
from scheduler.execution.errand_sockets import SOCKET_VARIABLE, STORE_VARIABLE
from scheduler.state_folder import STATE_FOLDER, nearest_root

#: Descriptors below this number are passed on. A message can carry 253.
_MOST_STREAMS = 250


def is_offered(folder: str) -> bool:
    """Whether this is a run of the workspace around the folder, with no other way to its store."""
    path = os.environ.get(SOCKET_VARIABLE)
    if not path or os.environ.get(STORE_VARIABLE):
        return False
    root = nearest_root(Path(folder).resolve())
    return root is not None and (root / STATE_FOLDER).resolve() == Path(path).parent.parent


def send(words: Sequence[str], folder: str = ".") -> int:
    """Have an errand run, and give its exit code."""
    live, leaf = os.path.split(os.environ[SOCKET_VARIABLE])
    streams = [fd for fd in map(int, os.listdir("/dev/fd")) if _is_inherited(fd)]
    request = json.dumps([words, os.path.abspath(folder), streams])
    with suppress(OSError, IndexError), socket.socket(socket.AF_UNIX) as keeper:
        with chdir(live):
            keeper.connect(leaf)
        socket.send_fds(keeper, [b" "], streams)
        keeper.sendall(f"{request}\n".encode("ascii"))
        return keeper.recv(1)[0]
    raise RefusedError(
        "the store is reached through this run's keeper, which did not see it through. "
        "Call sched before the job's command ends, as the same user, on the same machine."
    )


class Errand:
    """The end of the process that runs it. It stands where its caller does, and dies with it."""

    def __init__(self) -> None:
        self._caller = socket.socket(fileno=_moved_up(0))
        received = list(map(_moved_up, socket.recv_fds(self._caller, 1, _MOST_STREAMS)[1]))
        words, folder, streams = json.loads(self._caller.makefile("rb").readline())
        self.words: list[str] = words
        # More than the first three: a shell passes <(…) as /dev/fd/63.
        for mine, theirs in zip(received, streams, strict=True):
            os.dup2(mine, theirs)
        os.chdir(folder)
        threading.Thread(target=self._end_with_caller, daemon=True).start()

    def answer(self, exit_code: int) -> None:
        sys.stdout.flush()
        self._caller.sendall(bytes([exit_code]))

    def _end_with_caller(self) -> None:
        with suppress(OSError):
            self._caller.recv(1)
        os._exit(1)


def _is_inherited(fd: int) -> bool:
    with suppress(OSError):  # the listing has its own, which is closed by now
        return fd < _MOST_STREAMS and os.get_inheritable(fd)
    return False


def _moved_up(fd: int) -> int:
    """Out of the way of the numbers that the caller uses."""
    moved = fcntl(fd, F_DUPFD_CLOEXEC, _MOST_STREAMS)
    if fd:
        os.close(fd)
    return moved
