"""A workspace with a long synthetic history, for benchmarks and screenshots."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.history.company import Company
from benchmarks.history.copies import multiply
from benchmarks.history.playback import Playback
from benchmarks.history.story import DAY_S, Story
from scheduler.operations.workspace import Workspace


class Size(NamedTuple):
    jobs: int
    runs: int

    def __str__(self) -> str:
        return f"{self.jobs:,} jobs, {self.runs:,} runs"


SIZES = SMALL, MEDIUM, LARGE = Size(40, 2000), Size(2000, 100_000), Size(20_000, 1_000_000)


@contextmanager
def workspace_of(size: Size) -> Iterator[Path]:
    """BENCHMARK_WORKSPACES may name a folder in which they are kept for the next time."""
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        yield _made(size, Path(os.environ.get("BENCHMARK_WORKSPACES", scratch)).resolve())


def _made(size: Size, parent: Path) -> Path:
    folder = parent / f"{size.jobs}-jobs"
    if folder.exists():
        return folder
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    if size == LARGE:
        multiply(_made(MEDIUM, parent), draft, LARGE.jobs // MEDIUM.jobs)
    else:
        generate(draft, jobs=size.jobs, runs=size.runs)
    return draft.rename(folder)


def generate(
    folder: Path,
    *,
    jobs: int = 2000,
    runs: int = 100_000,
    days: int = 30,
    seed: int = 1,
    until: float | None = None,
) -> int:
    """Make the workspace, and return its number of runs, which comes close to `runs`.

    The same arguments give the same history. It ends at `until`, by default now.
    """
    until = time.time() if until is None else until
    root, random = folder.resolve(), Random(seed)
    workspace = Workspace(root, root)
    workspace.create()
    workspace.store.close()
    with closing(Playback(root, until - days * DAY_S, slots=max(4, jobs // 40))) as playback:
        Story(Company(jobs, random), playback, random, runs, until).play()
        return playback.board.last_run_id
