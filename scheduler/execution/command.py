"""A command that the keeper has started: its output, its deadline and its end."""

import math
import os
import resource
import sys
import time

from scheduler.execution.live import LiveFolder
from scheduler.execution.logs.writer import LogWriter
from scheduler.execution.masking import Masker
from scheduler.execution.process_table import process_clock_s
from scheduler.execution.process_tree import GRACE_S, ProcessTree, SessionLeader
from scheduler.execution.protocol import PIPE_READ_BYTES, Ending, Exit, Launch, Lease
from scheduler.execution.report import read_report

_LAPSED = "it was stopped, since its worker was stopped or had lost touch with the store"
#: For what a failed command leaves to end by itself, such as a `tee` with its last words.
_LINGER_S = 1.0
_LARGEST_PIPE_BYTES = 1024 * 1024
_MAXRSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Capture:
    """Copies a command's pipe to its log. Processes left in the background keep it open."""

    def __init__(self, fd: int, masker: Masker, log: LogWriter) -> None:
        os.set_blocking(fd, False)
        self.fd = fd
        self.at_end = False
        self._masker = masker
        self._log = log

    def copy_chunk(self) -> int:
        """Copy one chunk at most, so that other commands get their turn. Returns its size."""
        try:
            chunk = os.read(self.fd, PIPE_READ_BYTES)
        except BlockingIOError:
            return 0
        self.at_end = not chunk
        self._log.write(self._masker.feed(chunk) if chunk else self._masker.flush())
        return len(chunk)

    def drain(self) -> None:
        """Copy what the pipe holds now, without chasing a process that keeps filling it."""
        left_bytes = _LARGEST_PIPE_BYTES
        while not self.at_end and left_bytes > 0 and (copied_bytes := self.copy_chunk()):
            left_bytes -= copied_bytes
        self._log.write(self._masker.flush())
        self._log.share()

    def share(self) -> None:
        self._log.share()

    def close(self) -> None:
        os.close(self.fd)
        self._log.close()


class Command:
    def __init__(
        self, launch: Launch, pid: int, started_at: float, capture: Capture, live: LiveFolder
    ) -> None:
        self.run_id = launch.run_id
        self.leader = SessionLeader(pid, process_clock_s())
        self.capture = capture
        self.stopping: ProcessTree | None = None
        self.lease = Lease(*launch.lease or (math.inf, GRACE_S))
        self._live = live
        self._secrets = launch.secrets
        self._started_at = started_at
        timeout_s = math.inf if launch.timeout_s is None else launch.timeout_s
        self._deadline_s = time.monotonic() + timeout_s
        self._ending: Ending = "exited"
        #: After a failure: when what it has left running is stopped, or a retry would overlap it.
        self._sweep_at_s: float | None = None
        self._reaped: tuple[int, resource.struct_rusage] | None = None

    def stop_if_due(self) -> None:
        """Begin to stop, if the run is cancelled, out of time, or no longer its worker's."""
        if self.stopping:
            return
        if self._live.has(self.run_id, "cancel"):
            self._ending = "cancelled"
        elif time.monotonic() >= self._deadline_s:
            self._ending = "timeout"
        elif time.monotonic() >= self.lease.until_s:
            self._ending = "lost"
        elif self._sweep_at_s is None or time.monotonic() < self._sweep_at_s:
            return
        # Whatever stops it, it has to be gone before the leader may give the run to another.
        grace_s = min(GRACE_S, max(self.lease.until_s - time.monotonic(), 0) + self.lease.grace_s)
        self.stopping = ProcessTree(self._live.path(self.run_id, "report"), self.leader, grace_s)

    def note_exit(self, status: int, usage: resource.struct_rusage) -> None:
        self._reaped = status, usage
        if status:
            self._sweep_at_s = time.monotonic() + (0 if _was_killed(status) else _LINGER_S)

    def result(self) -> Exit | None:
        """How it ended, once its process has exited and any tree being stopped is gone."""
        if self._reaped is None or (self.stopping and not self.stopping.is_gone):
            return None
        status, usage = self._reaped
        if status and not self.stopping and (_was_killed(status) or _has_members(self.leader.pid)):
            return None
        signum = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
        has_report = self._live.has(self.run_id, "report")  # Cheaper than an open that fails.
        report_path = self._live.path(self.run_id, "report")
        return Exit(
            run_id=self.run_id,
            ending=self._ending,
            exit_code=128 + signum if signum else os.WEXITSTATUS(status),
            signal=signum,
            error=_LAPSED if self._ending == "lost" else None,
            started_at=self._started_at,
            ended_at=time.time(),
            cpu_s=round(usage.ru_utime + usage.ru_stime, 6),
            peak_memory_bytes=usage.ru_maxrss * _MAXRSS_UNIT_BYTES,
            report=read_report(report_path, self._secrets) if has_report else {},
        )


def _was_killed(status: int) -> bool:
    """It, or a shell below it, had no chance to wait for its children."""
    return os.WIFSIGNALED(status) or os.WEXITSTATUS(status) > 128


def _has_members(group: int) -> bool:
    """Far cheaper than reading the process table."""
    try:
        os.killpg(group, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
