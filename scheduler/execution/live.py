"""The files in `.sched/live/`, through which a run outlives its scheduler.

    keeper-*@HOST.lock  locked for as long as that keeper lives; lists the processes it started
    ….lock.draft        the next file that that keeper will write, and rename into place
    ID.start            the start record: a hard link to the lock file of the run's keeper
    ID.inputs           $SCHED_INPUT_LIST
    ID.changed          $SCHED_CHANGED_LIST, when that differs
    ID.report           $SCHED_REPORT, if the command writes it
    ID.errands          the socket at which it can ask for errands, on a shared store
    ID.cancel           asks the keeper to stop the run
    ID.exit             the result, as JSON
    ID.checks           what the preventive checks found of its outputs
    ID.publish          which inodes an atomic run is about to rename into place

A later release adopts runs through these files, so their formats may only be added to.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, get_args

from scheduler.execution.protocol import Exit

RunFile = Literal["inputs", "changed", "report", "errands", "cancel", "exit", "start"]
_RUN_FILES: tuple[RunFile, ...] = get_args(RunFile)


class LiveFolder:
    """Paths here are plain strings: pathlib would cost more than the system calls do."""

    def __init__(self, state_dir: str) -> None:
        self.folder = f"{state_dir}/live"
        #: A keeper's own. Others write so seldom that each file gets one.
        self.draft: str | None = None
        self._is_draft_used = False

    def create(self) -> None:
        os.makedirs(self.folder, exist_ok=True)

    def path(self, run_id: int, file: RunFile) -> str:
        return f"{self.folder}/{run_id}.{file}"

    def has(self, run_id: int, file: RunFile) -> bool:
        return os.access(self.path(run_id, file), os.F_OK)

    def is_claimed(self, run_id: int) -> bool:
        # Nothing is synced, so a power cut may spare the result and not the start record.
        return self.has(run_id, "start") or self.has(run_id, "exit")

    def mark_cancelled(self, run_id: int) -> None:
        self.create()
        _write(self.path(run_id, "cancel"), b"")

    def prepare_draft(self) -> None:
        """Making a file can take ten times as long as the rest, so it is done while waiting."""
        if self.draft and self._is_draft_used:
            self._is_draft_used = False
            with suppress(OSError):  # Whoever writes it tries again.
                _write(self.draft, b"")

    def write_list(self, run_id: int, file: RunFile, names: list[str]) -> str:
        """Write one name a line, and return the file's path."""
        # A line break inside a name must not forge a line, and many readers take CR for one.
        lines = [name.replace("\n", "\\n").replace("\r", "\\r") + "\n" for name in names]
        path = self.path(run_id, file)
        self._put(path, os.fsencode("".join(lines)))
        return path

    def write_result(self, result: Exit) -> None:
        self._put(self.path(result.run_id, "exit"), json.dumps(result._asdict()).encode("ascii"))

    def read_result(self, run_id: int) -> Exit | None:
        try:
            with open(self.path(run_id, "exit"), "rb") as file:
                return Exit.from_fields(json.load(file))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            error = "its result is unreadable, as after a power cut"
            return Exit.without_status(run_id, "lost", error)

    def remove(self, run_id: int) -> None:
        for file in _RUN_FILES:
            # Half of these seldom exist, and asking is cheaper than an exception.
            if self.has(run_id, file):
                with suppress(OSError):
                    os.unlink(self.path(run_id, file))

    def sweep(self, is_over: Callable[[int], bool]) -> None:
        """Remove what a scheduler left that died between storing a run's end and tidying up."""
        with suppress(OSError):
            for leaf in os.listdir(self.folder):
                number = leaf.partition(".")[0]
                if number.isdecimal() and is_over(int(number)):
                    os.unlink(f"{self.folder}/{leaf}")

    def _put(self, path: str, data: bytes) -> None:
        draft = self.draft or f"{path}.{os.urandom(4).hex()}"
        self._is_draft_used = True
        try:
            _write(draft, data)
            os.rename(draft, path)
        except OSError:
            with suppress(OSError):
                os.unlink(draft)
            raise


def _write(path: str, data: bytes) -> None:
    """Into a file that is new or empty. After truncating one, ext4 would send it to the disk."""
    fd = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        while data:
            data = data[os.write(fd, data) :]
    finally:
        os.close(fd)
