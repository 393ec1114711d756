"""Telling a whole file from one that is still being written."""

import fcntl
import os
import signal
import sys
from typing import NamedTuple

from scheduler.core.units import format_duration
from scheduler.datasets.files import stamp

#: The quiet time after a writer was seen to finish, and where that cannot be seen.
AFTER_CLOSE_S = 0.05
STILL_FOR_S = 2.0

_RECHECK_OPEN_S = 0.5
#: Setting a file's time alone is reported as a write that no close will follow.
_CLOSE_OVERDUE_S = 600
#: File systems to which only this machine's kernel writes.
_LOCAL_TYPES = {
    "bcachefs",
    "btrfs",
    "ext2",
    "ext3",
    "ext4",
    "f2fs",
    "overlay",
    "tmpfs",
    "xfs",
    "zfs",
}


class Wait(NamedTuple):
    until: float
    #: None for the moment's quiet after a close.
    reason: str | None


class Writes:
    """What is known about who is writing which file."""

    def __init__(self, *, watching: bool) -> None:
        self._can_see_closing = watching and sys.platform == "linux"
        self._is_local: dict[int, bool] = {}
        #: By path: whether the last event was a close, and since when the stat has held still.
        self._closed: dict[str, bool] = {}
        self._still: dict[str, tuple[str, float]] = {}
        #: The stamp with which a file was last seen closed, for its other datasets to go by.
        self._whole: dict[str, str] = {}

    def note(self, path: str, closed: bool) -> None:
        self._closed[path] = closed

    def forget(self, path: str, *, gone: bool) -> None:
        if gone:
            self._whole.pop(path, None)
        self._closed.pop(path, None)
        self._still.pop(path, None)

    def wait_for(
        self, path: str, status: os.stat_result, settle_s: float | None, now: float
    ) -> Wait | None:
        """None if the file may be taken now."""
        seen, changed_at = self._still.get(path, ("", now))
        if seen != stamp(status):
            changed_at = now
        self._still[path] = (stamp(status), changed_at)
        local = self._on_local_disk(path, status)
        if local:  # another machine's clock cannot be compared with ours
            changed_at = min(changed_at, status.st_ctime)
        if settle_s is not None:
            wait = settling(changed_at, settle_s)
        else:
            visible = local and self._can_see_closing
            closed = self._is_closed(path, status, now - changed_at) if visible else None
            if closed is False:
                return Wait(now + _RECHECK_OPEN_S, "is open for writing")
            wait = Wait(changed_at + AFTER_CLOSE_S, None)
            if closed is None:
                wait = Wait(changed_at + STILL_FOR_S, "may still be being written")
        return wait if wait.until > now else None

    def _is_closed(self, path: str, status: os.stat_result, quiet_s: float) -> bool | None:
        if (is_open := _is_open_for_writing(path)) is not None:
            return not is_open
        closed = self._closed.get(path)
        if closed:
            self._whole[path] = stamp(status)
        elif closed is None and self._whole.get(path) == stamp(status):
            return True
        return closed if quiet_s < _CLOSE_OVERDUE_S else None

    def _on_local_disk(self, path: str, status: os.stat_result) -> bool:
        if status.st_dev not in self._is_local:
            import psutil  # slow to import, and a foreground run never needs it

            real = f"{os.path.realpath(path)}/"
            types = {
                mount.mountpoint: mount.fstype
                for mount in psutil.disk_partitions(all=True)
                if real.startswith(f"{mount.mountpoint.rstrip('/')}/")
            }
            innermost = types[max(types, key=len)] if types else ""
            self._is_local[status.st_dev] = innermost in _LOCAL_TYPES or innermost == "apfs"
        return self._is_local[status.st_dev]


def settling(changed_at: float, settle_s: float) -> Wait:
    return Wait(changed_at + settle_s, f"has to rest for {format_duration(settle_s)}")


def _is_open_for_writing(path: str) -> bool | None:
    """Ask the kernel, which grants a read lease only on a file that nobody has open for writing.

    Unlike events, this also knows of a second writer and of one that began before we did.
    None if it will not say, as for a file that belongs to another user.
    """
    if sys.platform != "linux":
        return None
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        # A writer that arrives during the lease has us signalled, and SIGIO would be fatal.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except OSError:
        return None
    finally:
        os.close(descriptor)
    return False
