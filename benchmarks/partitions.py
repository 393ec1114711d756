"""200 daily jobs, in 20 chains, with 1,000 partitions each already built."""

import os
import time
from collections.abc import Iterator
from datetime import date, timedelta
from io import FileIO
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import yaml

from benchmarks.reaction import SIGNAL, delay_s
from benchmarks.report import Row, Size
from benchmarks.tools import Sched, timed_s

CHAINS, DEPTH, DAYS = 20, 10, 1000
LATE_FILES = 20

_DAYS = [date(2024, 1, 1) + timedelta(days=day) for day in range(DAYS)]


def partitions(repeat: int, slots: int) -> Iterator[Row | Size]:
    label = f"{CHAINS * DEPTH} jobs of {DAYS:,} partitions"
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        sched = Sched([], Path(scratch, "sched"), slots)
        _lay_out(sched.folder)
        sched.register()
        os.mkfifo(Path(scratch, SIGNAL))
        began_s = time.perf_counter()
        with FileIO(Path(scratch, SIGNAL), "r+") as signal, sched.up() as process:
            yield Row(f"{label}: `sched up` to ready", time.perf_counter() - began_s)
            yield from _late_files(sched, signal, f"{label}: late file, during the first scan")
            _await_rest(process)
            yield from _late_files(sched, signal, f"{label}: late file, at rest")
            yield Row(
                f"{label}: `sched status`", median(timed_s(sched.status) for _ in range(repeat))
            )
            tree = [process, *process.children()]
            yield Size(f"{label}: memory (RSS)", sum(each.memory_info().rss for each in tree))
        yield Row(f"{label}: `sched status`, no scheduler up", timed_s(sched.status))


def _late_files(sched: Sched, signal: FileIO, label: str) -> Iterator[Row]:
    late = [sched.folder / f"c00/s00/{day}.csv" for day in _DAYS[:: DAYS // LATE_FILES]]
    delays_s = [delay_s(path, f"{label}\n", signal) for path in late]
    yield Row(f"{label}: median of {LATE_FILES}", median(delays_s))
    yield Row(f"{label}: worst of {LATE_FILES}", max(delays_s))


def _lay_out(folder: Path) -> None:
    """The outputs are written here and taken as a baseline, which saves 200,000 runs."""
    jobs = {}
    for chain in range(CHAINS):
        stages = [f"c{chain:02}/s{stage:02}" for stage in range(DEPTH + 1)]
        for stage in stages:
            (folder / stage).mkdir(parents=True)
            for day in _DAYS:
                (folder / stage / f"{day}.csv").write_text(f"{day}\n")
        for source, target in pairwise(stages):
            announce = f"echo > ../{SIGNAL}; " if source == "c00/s00" else ""
            jobs[target] = {
                "command": announce + 'cat "$SCHED_INPUT" > "$SCHED_OUTPUT"',
                "inputs": [f"{source}/{{date}}.csv"],
                "outputs": [f"{target}/{{date}}.csv"],
                "baseline": True,
            }
    (folder / "jobs.yaml").write_text(yaml.safe_dump({"jobs": jobs}))


def _await_rest(process: psutil.Process) -> None:
    """Until the scan with which a scheduler begins is over."""
    while process.cpu_percent(interval=1) > 10:
        pass
