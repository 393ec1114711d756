"""How long the commands that change things take, and what a scheduler costs at rest."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from shlex import split
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil

from benchmarks import graphs
from benchmarks.dashboard.client import url_of
from benchmarks.report import Row, Share, Size
from benchmarks.tools import SCHED, Sched, run

DEPTH = 20
#: Jobs in each layer.
SMALL, MEDIUM, LARGE = 2, 100, 1000
#: Long enough for the server to prepare its first pages, and then for two scans of all files.
SETTLING_S, IDLE_S = 10, 60
_MEMORY = "pss" if sys.platform == "linux" else "rss"

#: Each changes something whatever came before, since {n} is new every time.
_CHANGES = (
    "register extra_{n} -i data/job_0_0 -o extra_{n} -- true",
    "set job_19_0 --retries {n}",
    "pause extra_{n}",
    "notify data/source_0",
)


def commands(repeat: int, slots: int) -> Iterator[Row]:
    yield Row("`sched --help`", _median_s(repeat, partial(run, SCHED, "--help")))
    for width in (SMALL, MEDIUM):
        yield from _from_nothing(width, repeat, slots)
    for width in (SMALL, MEDIUM, LARGE):
        yield from _changes(width, repeat, slots)


def idle(repeat: int, slots: int) -> Iterator[Row | Size | Share]:
    for width in (SMALL, MEDIUM):
        label = f"{DEPTH * width:,} jobs"
        with _laid_out(width, slots) as sched:
            sched.register()
            sched.build()
            ready_s = median(_ready_s(sched) for _ in range(repeat))
            yield Row(f"{label}: `sched up` to ready", ready_s)
            with sched.up() as process:
                time.sleep(SETTLING_S)
                tree = [process, *process.children(recursive=True)]
                before_s = _cpu_s(tree)
                time.sleep(IDLE_S)
                yield Share(f"{label}: idle, with the server", (_cpu_s(tree) - before_s) / IDLE_S)
                yield Size(f"{label}: idle, with the server ({_MEMORY.upper()})", _used_bytes(tree))
                urlopen(url_of(sched.folder)).close()
                time.sleep(SETTLING_S)
                yield Size(f"{label}: the same, once the dashboard was opened", _used_bytes(tree))


def _from_nothing(width: int, repeat: int, slots: int) -> Iterator[Row]:
    label = f"{DEPTH * width:,} jobs"
    yield Row(f"{label}: `apply`", median(_first_apply_s(width, slots) for _ in range(repeat)))
    with _laid_out(width, slots) as sched:
        sched.register()
        sched.build()
        yield Row(f"{label}: `run`, with nothing to do", _median_s(repeat, sched.build))
        yield Row(f"{label}: `status`", _median_s(repeat, sched.status))


def _changes(width: int, repeat: int, slots: int) -> Iterator[Row]:
    with _laid_out(width, slots) as sched:
        sched.register()
        for line in _CHANGES:
            typed = (split(line.format(n=n + 1)) for n in range(repeat))
            times_s = [_timed_s(partial(run, SCHED, *each, folder=sched.folder)) for each in typed]
            yield Row(f"{DEPTH * width:,} jobs: `{line.split()[0]}`", median(times_s))


@contextmanager
def _laid_out(width: int, slots: int) -> Iterator[Sched]:
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        yield Sched(graphs.layered(DEPTH, width), Path(scratch, "sched"), slots)


def _first_apply_s(width: int, slots: int) -> float:
    with _laid_out(width, slots) as sched:
        run(SCHED, "init", folder=sched.folder)
        return _timed_s(partial(run, SCHED, "apply", "jobs.yaml", folder=sched.folder))


def _ready_s(sched: Sched) -> float:
    began_s = time.perf_counter()
    with sched.up():
        return time.perf_counter() - began_s


def _used_bytes(processes: list[psutil.Process]) -> int:
    return sum(getattr(each.memory_full_info(), _MEMORY) for each in processes)


def _cpu_s(processes: list[psutil.Process]) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def _median_s(repeat: int, work: Callable[[], object]) -> float:
    return median(_timed_s(work) for _ in range(repeat))


def _timed_s(work: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s
