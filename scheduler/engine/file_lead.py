"""Leadership on one machine: a file lock, which a leader's death frees, and a FIFO for a bell."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from scheduler.core.errors import RefusedError
from scheduler.datasets.files import stat_or_none
from scheduler.engine.leadership import LOOK, Bell, Lead, Post, TakenError
from scheduler.store.database import Store
from scheduler.store.sqlite import SqliteStore

if TYPE_CHECKING:
    from filelock import FileLock

#: `sched down` tries the same lock for an instant, which is not another scheduler.
_POST_PATIENCE_S = 0.5


class FileLeadership:
    is_open_to_commands = True

    def __init__(self, store: SqliteStore) -> None:
        self._store = store
        self._folder = store.path.parent

    def take(self) -> Lead | None:
        lock = _try_lock(self._folder / "leader.lock")
        return _Lead(self._store, lock) if lock else None

    @contextmanager
    def post(self) -> Iterator[Post]:
        if not (lock := _try_lock(self._folder / "up.lock", _POST_PATIENCE_S)):
            raise TakenError
        try:
            yield _Post()
        finally:
            lock.release()

    def is_led(self) -> bool:
        return ring_fifo(self._folder, b"")

    def is_served(self) -> bool:
        if lock := _try_lock(self._folder / "up.lock"):
            lock.release()
        return lock is None

    def ring(self, sound: bytes = LOOK) -> None:
        ring_fifo(self._folder, sound)


class _Post:
    def is_dismissed(self, wait_s: float) -> bool:
        time.sleep(wait_s)
        return False  # only a leader hears the FIFO


class _Lead:
    certain_until_s = None

    def __init__(self, store: SqliteStore, lock: "FileLock") -> None:
        self.store: Store = store
        self._lock = lock
        self._folder = store.path.parent
        self._inode = store.path.stat().st_ino

    def bell(self) -> Bell:
        return Fifo(self._folder)

    def check(self) -> None:
        # By inode: a workspace made afresh in its place has its own locks and its own leader.
        status = stat_or_none(self.store.name)
        if status is None or status.st_ino != self._inode:
            raise RefusedError(f"{self.store.name} is gone, so the scheduler stops.")

    def release(self) -> None:
        self._lock.release()


def _try_lock(path: Path, patience_s: float = 0) -> "FileLock | None":
    from filelock import FileLock, Timeout  # slow to import, and most commands only ring

    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=patience_s)
    except Timeout:
        return None
    return lock


class Fifo:
    """Not a socket, whose path may not be long."""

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


def ring_fifo(state_dir: Path, sound: bytes) -> bool:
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
