"""Temporary folders that do not pile up when their processes are killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

#: A file in each, locked for as long as its process lives.
_LOCK = ".sched-scratch.lock"


@contextmanager
def scratch_folder(prefix: str = "sched-scratch-", parent: Path | None = None) -> Iterator[Path]:
    """A private one. Making it removes the like that dead processes left, with any data in them."""
    parent = parent or Path(tempfile.gettempdir())
    for lock in parent.glob(f"{prefix}*/{_LOCK}"):
        _remove_if_abandoned(lock)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        with open(folder / "new", "xb") as held:
            # Locked before it gets its name. Where there are no locks, nobody removes it for us.
            with suppress(OSError):
                fcntl.flock(held, fcntl.LOCK_EX)
                os.rename(held.name, folder / _LOCK)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_if_abandoned(lock: Path) -> None:
    with suppress(OSError):
        if lock.parent.lstat().st_uid == os.geteuid():
            with open(lock, "r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(lock.parent)
