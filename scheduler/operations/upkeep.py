"""What `sched up` sees to beside its loop, such as reading schemas and profiling.

Like scheduling, it compares state: a duty says from the store what is due, so nothing is lost while
the scheduler is down. Reading data is left to a child process, to keep the loop quick and small.
"""

import importlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol, cast

import msgspec

from scheduler.core.errors import RefusedError, StoreError, exiting_on_trouble
from scheduler.operations.workspace import Workspace
from scheduler.resources import module_command
from scheduler.store import restored

#: Modules, each of which is a `Duty`.
DUTIES: tuple[str, ...] = (
    "scheduler.operations.catalog.checks.duty",
    "scheduler.operations.catalog.freshness.duty",
    "scheduler.operations.catalog.profiles.duty",
    "scheduler.operations.catalog.schemas.duty",
    "scheduler.operations.pruning.duty",
)

LOOK_INTERVAL_S = 1.0
#: After a round has failed.
REST_S = 60.0
_NICENESS = 10

_log = logging.getLogger(__name__)


class Workload(NamedTuple):
    due: Sequence[str] = ()
    #: When something becomes due, even if the store stays as it is.
    next_at: float | None = None


class Duty(Protocol):
    #: Whether `carry_out` needs only the store, and so no process of its own.
    IS_LIGHT: bool

    def workload(self, workspace: Workspace, now: float) -> Workload:
        """Asked once a second while the store changes, so it has to be cheap."""

    def carry_out(self, workspace: Workspace, due: Sequence[str]) -> None:
        """It records failures too, so that they are no longer due."""


class Upkeep:
    def __init__(self, workspace: Workspace) -> None:
        self._rounds = [_Round(workspace, name) for name in DUTIES]
        self._store = workspace.store
        self._pool = ThreadPoolExecutor(len(DUTIES), thread_name_prefix="sched-duty")
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sched-upkeep", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """What is under way is given up, and is due again for the next scheduler."""
        self._closing.set()
        for each in self._rounds:
            each.stop()
        self._thread.join()
        self._pool.shutdown()

    def _run(self) -> None:
        while not self._closing.wait(LOOK_INTERVAL_S):
            try:
                self._look()
            except Exception:  # or every duty would end with this thread
                _log.exception("Upkeep could not read the store.")

    def _look(self) -> None:
        with suppress(RefusedError):  # the loop tells of trouble with the store
            with self._store.connect() as connection:
                if restored.pause(connection):
                    return
            commits, now = self._store.counters().commits, time.time()
            for each in self._rounds:
                if not self._closing.is_set() and each.claim(commits, now):
                    self._pool.submit(each.make)


class _Round:
    """One duty, of which one round is under way at most."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace = workspace
        self._name = name
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._is_busy = self._is_stopped = False
        self._commits = -1
        self._next_at: float | None = None
        self._resting_until = 0.0

    def claim(self, commits: int, now: float) -> bool:
        has_news = commits != self._commits or now >= (self._next_at or float("inf"))
        if self._is_busy or now < self._resting_until or not has_news:
            return False
        self._is_busy, self._commits = True, commits
        return True

    def make(self) -> None:
        try:
            duty = _duty(self._name)
            due, self._next_at = duty.workload(self._workspace, time.time())
            if due and duty.IS_LIGHT:
                duty.carry_out(self._workspace, due)
            elif due:
                self._in_child(due)
        except StoreError:  # the loop tells of that
            self._commits = -1
        except Exception as error:  # or one odd dataset would end the duty, with nobody told
            if not self._is_stopped:
                _log.warning("%s failed, and is tried again in a minute: %s", self._name, error)
            self._resting_until = self._next_at = time.time() + REST_S
        finally:
            self._is_busy = False

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            if self._child:
                self._child.kill()

    def _in_child(self, due: Sequence[str]) -> None:
        argv = child_command(self._name, self._workspace)
        with self._lock:
            if self._is_stopped:
                return
            self._child = subprocess.Popen(argv, stdin=subprocess.PIPE, start_new_session=True)
        self._child.communicate(msgspec.json.encode(due))
        if self._child.returncode:
            raise ChildProcessError(f"its process ended with {self._child.returncode}")


def child_command(duty: str, workspace: Workspace) -> list[str]:
    """It carries out what its standard input says is due."""
    return module_command(__name__, duty, workspace.root)


def _duty(name: str) -> Duty:
    return cast(Duty, importlib.import_module(name))


if __name__ == "__main__":
    os.nice(_NICENESS)
    root = Path(sys.argv[2])
    due = msgspec.json.decode(sys.stdin.buffer.read() or b"[]")
    # The loop tells of trouble with the store, and what was due stays so.
    with exiting_on_trouble(), suppress(StoreError):
        _duty(sys.argv[1]).carry_out(Workspace(root, root), due)
