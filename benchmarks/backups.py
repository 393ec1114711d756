"""Backing up and restoring histories of two lengths, whose peaks of memory should be alike."""

import os
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.report import Row, Size
from benchmarks.servers import server
from benchmarks.tools import BenchmarkError, measured, run

_RUNS = (10_000, 100_000)
_JOBS = 200


def backups(repeat: int, slots: int) -> Iterator[object]:
    with server("Postgres") as postgres:
        for runs in _RUNS:
            with TemporaryDirectory() as scratch:
                yield from _of_history(Path(scratch), runs, repeat, postgres.new_database)


def _of_history(
    scratch: Path, runs: int, repeat: int, new_database: Callable[[], str]
) -> Iterator[object]:
    sizes = ("--jobs", str(_JOBS), "--runs", str(runs))
    run(sys.executable, "-m", "benchmarks.history", str(original := scratch / "original"), *sizes)
    trials = defaultdict(list)
    for number in range(repeat):
        there, back = scratch / f"{number}.tar.gz", scratch / f"{number}-back.tar.gz"
        moved, returned = scratch / f"moved-{number}", scratch / f"returned-{number}"
        trials["Back up SQLite"].append(measured(original, "backup", str(there)))
        with patch.dict(os.environ, SCHED_DATABASE_URL=new_database()):
            trials["Restore into PostgreSQL"].append(measured(moved, "restore", str(there)))
            trials["Back up PostgreSQL"].append(measured(moved, "backup", str(back)))
        trials["Restore into SQLite"].append(measured(returned, "restore", str(back)))
    contents = [answer["contents"] for each in trials.values() for _, _, answer in each]
    if len({each["runs"] for each in contents if isinstance(each, dict)}) != 1:
        raise BenchmarkError("the restored workspace is not the one that was backed up.")
    for what, each in trials.items():
        label = f"{what}, {runs:,} runs"
        yield Row(label, statistics.median(seconds for seconds, _, _ in each))
        yield Size(f"{label}: peak memory", max(peak for _, peak, _ in each))
    yield Size(f"The backup of {runs:,} runs", there.stat().st_size)
