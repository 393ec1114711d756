"""What a scheduler and its keeper say to each other, and the pipes that carry it.

A message is one line of JSON, `[kind, body]`. Neither side ever waits on a pipe, so they cannot
deadlock, and a message cut short by its sender's death is simply never delivered.
"""

import json
import os
import select
import time
from typing import Any, Literal, NamedTuple

Ending = Literal["exited", "timeout", "cancelled", "lost", "unstarted", "deferred"]

Kind = Literal[
    "environment",  # To the keeper: the base environment of later launches.
    "launch",  # To the keeper: a Launch.
    "renew",  # To the keeper: some run ids, and their new Lease.
    "exit",  # From the keeper: an Exit.
    "taken",  # From the keeper: the id of a run that had been claimed already.
]

PIPE_READ_BYTES = 64 * 1024


class UnlaunchableError(Exception):
    """The command lacks something that it was promised."""


class Lease(NamedTuple):
    """How long a worker's claim on a run is sure to hold."""

    until_s: float  # On the monotonic clock. Then the command is stopped, and ends "lost".
    grace_s: float  # Between TERM and KILL.


class Launch(NamedTuple):
    """A command to run."""

    run_id: int
    argv: list[str]
    cwd: str
    env: dict[str, str]  # Added on top of the base environment.
    secrets: list[str]  # Values to mask in the log and the report.
    timeout_s: float | None
    folders: list[str]  # Absolute; made before the command starts.
    inputs: list[str]  # The lines of $SCHED_INPUT_LIST.
    changed: list[str]  # The lines of $SCHED_CHANGED_LIST.
    takes_slot: bool = True
    # Start only while fewer than this many take a slot. If that is not soon, it ends "deferred".
    slots: int | None = None
    # On the monotonic clock. After it another scheduler may lead, so it ends "deferred" too.
    not_after_s: float | None = None
    lease: Lease | None = None


class Exit(NamedTuple):
    """How a run ended."""

    run_id: int
    ending: Ending
    exit_code: int | None  # 128 + N after signal N, as in a shell.
    signal: int | None
    error: str | None  # Why it is "unstarted" or "lost".
    started_at: float | None
    ended_at: float
    cpu_s: float | None
    peak_memory_bytes: int | None
    report: dict[str, str]  # What the command wrote to $SCHED_REPORT.
    worker: str | None = None

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Exit":
        """Another release may have written more of them, or fewer."""
        return cls(**{name: fields[name] for name in cls._fields if name in fields})

    @classmethod
    def without_status(cls, run_id: int, ending: Ending, error: str | None = None) -> "Exit":
        """The end of a run whose process never existed, or was not seen to exit."""
        return cls(run_id, ending, None, None, error, None, time.time(), None, None, {})


class Outbox:
    """The writing end of a pipe. What does not fit waits for the next `flush`."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self.fd = fd
        self._unsent = bytearray()
        #: Whether the last flush got rid of anything, so that the reader is at work.
        self.is_moving = False

    @property
    def has_backlog(self) -> bool:
        return bool(self._unsent)

    def send(self, kind: Kind, body: object) -> None:
        # ASCII-only JSON also carries the surrogates that stand for bytes that are not UTF-8.
        self._unsent += f"{json.dumps([kind, body])}\n".encode("ascii")
        self.flush()

    def flush(self) -> None:
        self.is_moving = False
        try:
            while self._unsent:
                del self._unsent[: os.write(self.fd, self._unsent)]
                self.is_moving = True
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # The reader is gone, which the Inbox is about to tell.


class Inbox:
    """The reading end of a pipe."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self.fd = fd
        self.is_closed = False
        self._unfinished = bytearray()
        self._hang_ups = select.poll()
        self._hang_ups.register(fd, select.POLLHUP)

    @property
    def has_writer(self) -> bool:
        """Unlike `is_closed`, it knows before all that was sent has been read."""
        return not self._hang_ups.poll(0)

    def receive(self) -> list[tuple[Kind, Any]]:
        """The messages that one more read completes."""
        try:
            data = os.read(self.fd, PIPE_READ_BYTES)
        except BlockingIOError:
            return []
        self.is_closed = not data
        self._unfinished += data
        if b"\n" not in data:
            return []
        *lines, self._unfinished = self._unfinished.split(b"\n")
        return [tuple(json.loads(line.decode("ascii"))) for line in lines]
