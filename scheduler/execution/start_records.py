"""Which keeper has a run, whether that keeper lives, and which process it started.

A keeper claims a run by hard-linking its lock file to the run's start record. The one system call
is exclusive, allocates no inode, and leaves no moment at which the record exists but is empty.
Whoever opens the record has opened the lock, and can test it.

The file holds lines of a fixed width: its own identity, then `RUN_ID PID STARTED_BY` for each
command. A line is reused once its run has ended, so the file stays small.
"""

import fcntl
import os
from contextlib import suppress

from scheduler.execution.live import LiveFolder
from scheduler.execution.process_table import pid_space
from scheduler.execution.process_tree import SessionLeader

_LINE_BYTES = 128
_DRAFT = ".draft"


class StartRecords:
    """A keeper's lock file, and the runs claimed with it."""

    def __init__(self, live: LiveFolder) -> None:
        self._live = live
        self._lock()
        self._line_of_run: dict[int, int] = {}
        self._free_lines: list[int] = []

    def claim(self, run_id: int) -> bool:
        """Create the run's start record; False if it has one."""
        if not os.access(self._path, os.F_OK):
            # Someone cleared the folder, which must not fail every launch from now on.
            self._lock()
        try:
            os.link(self._path, self._live.path(run_id, "start"))
        except FileExistsError:
            return False
        return True

    def note_leader(self, run_id: int, leader: SessionLeader) -> None:
        line = self._free_lines.pop() if self._free_lines else len(self._line_of_run) + 1
        self._line_of_run[run_id] = line
        _write_line(self._fd, line, f"{run_id} {leader.pid} {leader.started_by_s:.6f}")

    def release(self, run_id: int) -> None:
        self._free_lines.append(self._line_of_run.pop(run_id))

    def close(self) -> None:
        _remove_lock(self._path)

    def _lock(self) -> None:
        self._path, self._fd = _create_lock(self._live)
        self._live.draft = self._path + _DRAFT


def keeper_is_alive(live: LiveFolder, run_id: int) -> bool:
    try:
        with open(live.path(run_id, "start"), "rb") as record:
            return _is_locked(record.fileno())
    except FileNotFoundError:
        return False


def recorded_leader(live: LiveFolder, run_id: int) -> SessionLeader | None:
    """The run's first process, unless the record is damaged or its pids mean nothing here."""
    with suppress(OSError, ValueError), open(live.path(run_id, "start"), encoding="ascii") as file:
        if file.readline().strip() != _identity(file.fileno()):
            return None
        for line in file:
            if line.startswith(f"{run_id} "):
                _, pid, started_by_s, *_ = line.split()
                return SessionLeader(int(pid), float(started_by_s))
    return None


def was_started(live: LiveFolder, run_id: int) -> bool:
    """On this machine or on another."""
    with suppress(OSError, ValueError), open(live.path(run_id, "start"), encoding="ascii") as file:
        return any(line.startswith(f"{run_id} ") for line in file.readlines()[1:])
    return False


def remove_stale_locks(live: LiveFolder) -> None:
    """Remove the locks of this machine's dead keepers. Their start records keep the contents."""
    for name in os.listdir(live.folder):
        # Another machine's lock may look free, as on NFS that is mounted with `nolock`.
        if name.endswith(_lock_suffix()):
            with suppress(OSError), open(f"{live.folder}/{name}", "rb") as file:
                if not _is_locked(file.fileno()):
                    _remove_lock(file.name)


def has_keepers(live: LiveFolder) -> bool:
    """Whether a scheduler, a worker or a command that they left still uses the folder."""
    for name in os.listdir(live.folder) if os.path.isdir(live.folder) else ():
        if name.endswith(".lock"):
            with suppress(FileNotFoundError), open(f"{live.folder}/{name}", "rb") as file:
                if _is_locked(file.fileno()):
                    return True
    return False


def _create_lock(live: LiveFolder) -> tuple[str, int]:
    live.create()
    while True:
        path = f"{live.folder}/keeper-{os.urandom(8).hex()}{_lock_suffix()}"
        fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
        fcntl.flock(fd, fcntl.LOCK_EX)
        # Until it was locked, another keeper could take it for stale.
        if os.path.exists(path):
            _write_line(fd, 0, _identity(fd))
            return path, fd
        os.close(fd)


def _remove_lock(path: str) -> None:
    for each in (path + _DRAFT, path):
        with suppress(OSError):
            os.unlink(each)


def _lock_suffix() -> str:
    return f"@{os.uname().nodename.replace('/', '-')}.lock"


def _identity(fd: int) -> str:
    # With the inode, a copy of a workspace cannot kill the commands of the original.
    return f"{os.fstat(fd).st_ino} {pid_space()}".strip()


def _write_line(fd: int, line: int, text: str) -> None:
    # Only read if this keeper dies, so a full disk is no reason to fail the run.
    with suppress(OSError):
        os.pwrite(fd, f"{text:<{_LINE_BYTES - 1}}\n".encode("ascii"), line * _LINE_BYTES)


def _is_locked(fd: int) -> bool:
    try:
        # Shared, so that two who ask at once do not take each other for the keeper.
        fcntl.flock(fd, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False
