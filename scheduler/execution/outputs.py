"""A run's output paths: preparing them, checking them, and publishing them atomically.

An atomic job writes into a hidden folder beside each output. Publishing first records which
inode is to end up where, so a successor can repeat it from any point.
"""

import ctypes
import json
import os
import shutil
import sys
from pathlib import Path

import msgspec

from scheduler.core.checks import CheckResult
from scheduler.core.layout import names_in_run
from scheduler.core.names import Kind, Name
from scheduler.core.records import Run
from scheduler.execution.revalidation import revalidate, revalidate_below
from scheduler.store.file_systems import network_kind

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


class OutputError(Exception):
    """The command exited with 0, but its outputs are not as declared."""


def in_words(error: OutputError | OSError) -> str:
    if isinstance(error, OSError):
        return f"cannot take in {error.filename}: {error.strerror}"
    return str(error)


class Outputs:
    def __init__(self, run: Run, root: str, state_dir: Path) -> None:
        self._run = run
        self.is_atomic = run.definition.job.atomic
        self._names = names_in_run(run, run.definition.job.outputs, root)
        self._state_dir = state_dir
        self._has_results = False

    def locations(self) -> list[str]:
        """Where the command is told to write."""
        return [self._staged(name) if self.is_atomic else name.location for name in self._names]

    def folders(self) -> list[str]:
        """What has to exist before it starts."""
        folders = []
        for name in self._names:
            if name.is_local:
                path = self._staged(name) if self.is_atomic else name.base_path
                folders.append(os.path.dirname(path) if name.kind is Kind.FILE else path)
        return folders

    def staged_paths(self) -> dict[str, str]:
        """By its real path, where each output lies until it is published."""
        return {_target(name): self._staged(name) for name in self._names if self.is_atomic}

    @property
    def are_files(self) -> bool:
        return all(name.kind is Kind.FILE or not name.is_local for name in self._names)

    def revalidate(self) -> None:
        """Before any look at what a worker wrote."""
        for name in filter(lambda name: name.is_local, self._names):
            revalidate(path := self._staged(name) if self.is_atomic else name.base_path)
            if name.kind is not Kind.FILE and network_kind(path):
                revalidate_below(path)

    def verify(self) -> None:
        """That the command has written what it declares."""
        for name in self._names:
            if self.is_atomic:
                self._check_staged(name)
            elif name.kind in (Kind.FILE, Kind.FOLDER) and not os.path.exists(name.base_path):
                raise OutputError(f"exit code 0, but its output {name.text} is missing")

    def keep_results(self, results: list[CheckResult]) -> None:
        self._has_results = True
        _write_durably(self._results, msgspec.json.encode(results))

    def kept_results(self) -> list[CheckResult] | None:
        """None if it has yet to be checked. Once publishing has begun, it is too late for that."""
        if not self._results.exists():
            return [] if self._intent.exists() else None
        self._has_results = True
        return msgspec.json.decode(self._results.read_bytes(), type=list[CheckResult])

    def publish(self) -> None:
        if not self.is_atomic:
            self.verify()
            return
        if not self._intent.exists():
            self._record_intent()
        for name, inode in zip(self._names, json.loads(self._intent.read_text()), strict=True):
            target = _target(name)
            if not os.path.lexists(target) or os.lstat(target).st_ino != inode:
                _move_into_place(self._staged(name), target)
                flush(os.path.dirname(target))

    def clear_staging(self) -> None:
        for name in self._names if self.is_atomic else ():
            shutil.rmtree(os.path.dirname(self._staged(name)), ignore_errors=True)

    def forget(self) -> None:
        """The run's end is stored, so nobody will repeat its publishing."""
        if self.is_atomic:
            self._intent.unlink(missing_ok=True)
        if self._has_results:
            self._results.unlink(missing_ok=True)

    @property
    def _results(self) -> Path:
        return self._intent.with_suffix(".checks")

    @property
    def _intent(self) -> Path:
        return self._state_dir / "live" / f"{self._run.id}.publish"

    def _staged(self, name: Name) -> str:
        # Beside the target, to be on its file system; under its name, for tools that read endings.
        folder, leaf = os.path.split(_target(name))
        return f"{folder}/.sched-run-{self._run.id}/{leaf}"

    def _record_intent(self) -> None:
        self.verify()
        for staged in self.locations():
            flush(staged)
            for folder, _, leaves in os.walk(staged):
                for leaf in (*leaves, "."):
                    flush(f"{folder}/{leaf}")
        inodes = [os.lstat(staged).st_ino for staged in self.locations()]
        _write_durably(self._intent, json.dumps(inodes).encode())

    def _check_staged(self, name: Name) -> None:
        staged, target = self._staged(name), _target(name)
        unwritten = not os.path.lexists(staged)
        if not unwritten and os.path.isdir(staged) and not os.listdir(staged):
            # Publishing an empty folder over what the command wrote there would destroy it.
            unwritten = any(
                os.lstat(f"{folder}/{leaf}").st_ctime >= self._run.started_at - 0.01
                for folder, _, leaves in os.walk(target)
                for leaf in leaves
            )
        if unwritten:
            position = self._names.index(name) + 1
            variable = "SCHED_OUTPUT" + (f"_{position}" if position > 1 else "")
            raise OutputError(
                f"exit code 0, but its output {name.text} is missing from ${variable}, "
                "where an atomic job has to write it"
            )
        if os.path.isdir(target) and not os.path.isdir(staged):
            raise OutputError(f"{name.text} is a folder, and the run would replace it with a file")


def _target(name: Name) -> str:
    return os.path.realpath(name.base_path)


def _move_into_place(staged: str, target: str) -> None:
    if not os.path.isdir(staged) or not os.path.lexists(target):
        os.replace(staged, target)
    elif not _exchange(staged, target):
        os.rename(target, f"{staged}.replaced")
        os.rename(staged, target)


def _exchange(one: str, other: str) -> bool:
    """Swap two paths in one step, where the system can. Python has no call for it."""
    if sys.platform != "linux":
        return False
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None)
    arguments = (_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE)
    return renameat2 is not None and renameat2(*arguments) == 0


def _write_durably(path: Path, data: bytes) -> None:
    draft = path.with_suffix(".draft")
    try:
        draft.write_bytes(data)
        flush(str(draft))
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def flush(path: str) -> None:
    if os.path.islink(path) or not (os.path.isfile(path) or os.path.isdir(path)):
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
