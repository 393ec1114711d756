"""All the logs that a workspace holds, a folder at a time. See `files` for their layout."""

import os
import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from scheduler.execution.logs.files import RUNS_A_FOLDER


class LogFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.first_run = int(path.name) * RUNS_A_FOLDER
        self.last_run = self.first_run + RUNS_A_FOLDER - 1

    def logs(self) -> dict[int, list[Path]]:
        """By run: its files, and the folder of its tail."""
        found = defaultdict(list)
        with suppress(FileNotFoundError):
            for leaf in os.listdir(self._path):
                stem, _, ending = leaf.partition(".")
                if _is_number(stem) and ending in ("log", "times", "tail"):
                    found[int(stem)].append(self._path / leaf)
        return {
            run: paths for run, paths in found.items() if self.first_run <= run <= self.last_run
        }

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self._path.rmdir()


def oldest_first(state_dir: Path) -> list[LogFolder]:
    found = (LogFolder(p) for p in state_dir.glob("logs/*/") if _is_number(p.name))
    return sorted(found, key=lambda folder: folder.first_run)


def last_logged_run(state_dir: Path) -> int:
    """The highest id that has a log, or 0."""
    newest_first = (folder.logs() for folder in reversed(oldest_first(state_dir)))
    return next((max(logs) for logs in newest_first if logs), 0)


def size_of(path: Path) -> int:
    with suppress(FileNotFoundError):
        return sum(map(size_of, path.iterdir())) if _is_folder(path) else path.lstat().st_size
    return 0


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):  # another pass may be at work
        if _is_folder(path):
            shutil.rmtree(path)
        else:
            path.unlink()


def _is_folder(path: Path) -> bool:
    return path.suffix == ".tail" and not path.is_symlink()


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdecimal()
