"""One scheduler leads a workspace, and a bell tells it that the store has something new."""

import errno
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

LOOK = b"!"
#: These two bypass the store, so that `sched down` works on a store that awaits an upgrade.
STOP = b"s"
DRAIN = b"d"


def take_lead(state_dir: Path) -> FileLock | None:
    """The held lock, or None if another process leads. A leader's death frees it."""
    return _try_lock(state_dir / "leader.lock", 0)


def take_service(state_dir: Path, patience_s: float = 0) -> FileLock | None:
    """The lock that `sched up` holds from start to end, even while it waits for the lead."""
    return _try_lock(state_dir / "up.lock", patience_s)


def _try_lock(path: Path, patience_s: float) -> FileLock | None:
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=patience_s)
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

    def hear(self) -> bytes:
        try:
            return os.read(self._descriptor, 65536)
        except BlockingIOError:
            return b""

    def close(self) -> None:
        os.close(self._descriptor)


def is_led(state_dir: Path) -> bool:
    return ring(state_dir, b"")


def ring(state_dir: Path, sound: bytes = LOOK) -> bool:
    """False if no leader is listening."""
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
