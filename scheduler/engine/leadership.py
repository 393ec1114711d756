"""One scheduler leads a workspace, and a bell tells it that the store has something new."""

import errno
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


def take_lead(state_dir: Path) -> FileLock | None:
    """The held lock, or None if another process leads. A leader's death frees it."""
    lock = FileLock(state_dir / "leader.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


class Bell:
    """The leader's end. It is a FIFO, since the path of a socket may not be long."""

    def __init__(self, state_dir: Path) -> None:
        with suppress(FileExistsError):
            os.mkfifo(state_dir / "bell", 0o600)
        # Open for writing too, or it would read as ended after the first ring.
        self._descriptor = os.open(state_dir / "bell", os.O_RDWR | os.O_NONBLOCK)

    def fileno(self) -> int:
        return self._descriptor

    def silence(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._descriptor, 65536)

    def close(self) -> None:
        os.close(self._descriptor)


def ring(state_dir: Path) -> bool:
    """Tell the leader to look at the store. False if there is none."""
    return _send(state_dir, b"!")


def is_led(state_dir: Path) -> bool:
    return _send(state_dir, b"")


def _send(state_dir: Path, sound: bytes) -> bool:
    try:
        descriptor = os.open(state_dir / "bell", os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENXIO):
            return False
        raise
    # Full means that it is ringing already; broken, that the leader has just left.
    with suppress(BlockingIOError, BrokenPipeError):
        os.write(descriptor, sound)
    os.close(descriptor)
    return True
