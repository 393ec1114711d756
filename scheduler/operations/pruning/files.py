"""What goes from `.sched/`, besides rows of the store."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from scheduler.execution.keeper_process import KEEPER_LOG
from scheduler.execution.logs import folders
from scheduler.store import retention
from scheduler.store.pruning import runs
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import Pruner

_LARGEST_KEEPER_LOG_BYTES = 2**20
#: The copies that upgrades make, and nothing that a user would name so.
_BACKUPS = "backup-0[0-9][0-9][0-9].db"


class FileSweep:
    def __init__(self, pruner: Pruner, state_dir: Path) -> None:
        self._pruner = pruner
        self._state_dir = state_dir
        self.removed: Counter[str] = Counter()
        self.freed_bytes = 0
        #: What could not be removed. It must not keep the rest from going.
        self.problems: list[str] = []

    def sweep(self, cut: Cut) -> None:
        if not self._pruner.is_dry:
            with self._pruner.writing() as tx, retention.changing(tx) as state:
                state.logs_from = max(state.logs_from, cut.at)
        for folder in folders.oldest_first(self._state_dir):
            if folder.first_run <= cut.last_run:
                self._sweep_logs(folder, cut)
        for backup in sorted(self._state_dir.glob(_BACKUPS))[:-1]:
            with suppress(FileNotFoundError):
                if backup.stat().st_mtime < cut.at:
                    self._remove("backups", [backup])
        self._empty_keeper_log(cut)

    def _sweep_logs(self, folder: folders.LogFolder, cut: Cut) -> None:
        in_use = runs.with_logs_in_use(self._pruner, cut, folder.first_run, folder.last_run)
        for run_id, paths in folder.logs().items():
            if run_id <= cut.last_run and run_id not in in_use:
                self._remove("logs", paths)
        # A run that has yet to print anything counts on its folder.
        if folder.last_run <= cut.last_run and not in_use and not self._pruner.is_dry:
            folder.remove_if_empty()

    def _remove(self, kind: str, paths: list[Path]) -> None:
        try:
            size_bytes = sum(map(folders.size_of, paths))
            for path in () if self._pruner.is_dry else paths:
                folders.remove(path)
        except OSError as error:
            self.problems.append(f"{error.filename}: {error.strerror}")
        else:
            self.removed[kind] += 1
            self.freed_bytes += size_bytes

    def _empty_keeper_log(self, cut: Cut) -> None:
        """In place, since keepers have it open."""
        with suppress(OSError):
            status = (path := self._state_dir / KEEPER_LOG).stat()
            if (
                status.st_size and status.st_mtime < cut.at
            ) or status.st_size > _LARGEST_KEEPER_LOG_BYTES:
                if not self._pruner.is_dry:
                    os.truncate(path, 0)
                self.freed_bytes += status.st_size
