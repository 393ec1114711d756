"""A workspace in which tests run real commands through real keepers."""

import os
import select
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from scheduler.execution.local import LocalExecutor
from scheduler.execution.logs import reader
from scheduler.execution.logs.reader import Log
from scheduler.execution.protocol import Exit, Launch

T = TypeVar("T")

DEADLINE_S = 60
UNTIL_GO = "until [ -e go ]; do sleep 0.02; done"


def wait_until(condition: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + DEADLINE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    wait_until(lambda: not is_alive(process))


class Workbench:
    def __init__(self, folder: Path, log_limit_bytes: int = 1 << 20) -> None:
        self.folder = folder.resolve()
        self.state_dir = self.folder / ".sched"
        self.live = self.state_dir / "live"
        self._log_limit_bytes = log_limit_bytes
        self._exits: dict[int, Exit] = {}
        self.executor = self._new_executor()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.executor.close()
        while leftovers := self._own_processes():
            for process in leftovers:
                kill(process)

    def restart(self) -> None:
        """Replace the executor, as a new scheduler would."""
        self.executor.close()
        self.executor = self._new_executor()

    def describe(self, script: str, run_id: int = 1, **fields: Any) -> Launch:
        launch = Launch(run_id, ["bash", "-c", script], str(self.folder), {}, [], None, [], [], [])
        return launch._replace(**fields)

    def start(self, script: str, run_id: int = 1, **fields: Any) -> None:
        self.executor.launch(self.describe(script, run_id, **fields))

    def run(self, script: str, run_id: int = 1, **fields: Any) -> Exit:
        self.start(script, run_id, **fields)
        return self.exit_of(run_id)

    def exit_of(self, run_id: int = 1) -> Exit:
        """Wait as the engine does, so that a missing wake-up fails the test."""
        deadline = time.monotonic() + DEADLINE_S
        while run_id not in self._exits:
            fd, interval_s = self.executor.fileno(), self.executor.poll_interval_s
            timeout_s = DEADLINE_S if interval_s is None else interval_s
            select.select([] if fd is None else [fd], [], [], timeout_s)
            assert time.monotonic() < deadline, f"run {run_id} never ended"
            for result in self.executor.poll():
                assert result.run_id not in self._exits, "a run was reported twice"
                self._exits[result.run_id] = result
        return self._exits[run_id]

    def log(self, run_id: int = 1) -> bytes:
        return b"".join(Log(self.state_dir, run_id).chunks())

    def go(self) -> None:
        """Release the commands that wait in `UNTIL_GO`."""
        (self.folder / "go").touch()

    def process(self, pid_file: str) -> psutil.Process:
        """The process whose pid a command writes to this file."""
        path = self.folder / pid_file
        return psutil.Process(int(wait_until(lambda: path.exists() and path.read_text())))

    def keeper(self) -> psutil.Process:
        """The only living keeper, once it has its lock."""
        wait_until(lambda: list(self.live.glob("*.lock")))
        (keeper,) = wait_until(lambda: [p for p in self._own_processes() if self._is_keeper(p)])
        return keeper

    def _new_executor(self) -> LocalExecutor:
        executor = LocalExecutor(self.state_dir, self._log_limit_bytes)
        executor.set_environment({"PATH": os.environ["PATH"]})
        return executor

    def _is_keeper(self, process: psutil.Process) -> bool:
        # A command on its way to exec still has the keeper's arguments, as its parent does.
        with suppress(psutil.Error):
            parent = process.parent()
            return self._names_state_dir(process) and not (parent and self._names_state_dir(parent))
        return False

    def _names_state_dir(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return str(self.state_dir) in process.cmdline()
        return False

    def _own_processes(self) -> list[psutil.Process]:
        """The keepers of this workspace, and the commands working in its private folder."""
        return [
            process
            for process in psutil.process_iter(["cwd"])
            if process.pid != os.getpid()
            and (process.info["cwd"] == str(self.folder) or self._names_state_dir(process))
        ]


def parts_of(log, is_running=None, last=None, by_line=False):
    """As `sched logs` reads them, and with `is_running` as it follows them."""

    def read(offset, last=None):
        return log.stretch(offset, last, by_line=by_line, running=bool(is_running and is_running()))

    return reader.parts_from(read(0, last), read, is_running and 0)


def timed_lines(log, is_running=None, last=None):
    return reader.timed_lines(parts_of(log, is_running, last, by_line=True))
