"""Workspaces that are extreme in one way each, and how their cost grows with their size."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

from benchmarks import graphs
from benchmarks.graphs import Graph, Job
from benchmarks.report import Growth
from benchmarks.tools import SCHED, BenchmarkError, Cost, Sched, cost_of, run

TIMEOUT_S = 600
_CHANGED_FILES = 'xargs cat < "$SCHED_CHANGED_LIST"'


@dataclass(frozen=True)
class Shape:
    graph: Graph
    #: The file to change, and the last job whose output that changes.
    source: str
    end: Job
    #: Makes the sources that are more than one small file.
    fill: Callable[[Path], None] = lambda _: None


def _chain(length: int) -> Shape:
    graph = graphs.chain(length)
    return Shape(graph, "data/source", graph[-1])


def _join(width: int) -> Shape:
    branches = [Job(f"branch_{n}", (f"data/source_{n}",)) for n in range(width)]
    join = Job("join", tuple(job.output for job in branches), reading=_CHANGED_FILES)
    return Shape([*branches, join], "data/source_0", join)


def _folders(width: int) -> Shape:
    """Each job reads a glob of one folder and writes into another, which the last reads whole."""
    parts = [Job(f"parts/p{n}", (f"data/drop/{n}_*.csv",)) for n in range(width)]
    whole = Job("whole", ("data/parts/",), reading=_CHANGED_FILES)
    return Shape([*parts, whole], "data/drop/0_a.csv", whole, lambda root: _drop(root, width))


def _crowded_folder(count: int) -> Shape:
    job = Job("load", ("data/drop/",), reading='cat "$SCHED_CHANGED_LIST"')
    return Shape([job], "data/drop/new.csv", job, lambda root: _drop(root, count))


def _large_input(size_mb: int) -> Shape:
    job = Job("load", ("data/source",), reading="tail -c 100 data/source")
    return Shape(
        [job], "data/source", job, lambda root: os.truncate(root / "data/source", size_mb * 10**6)
    )


def _loud_job(size_mb: int) -> Shape:
    prologue = f"head -c {size_mb * 10**6} <(yes 'a line of some length, as programs print'); "
    job = Job("loud", ("data/source",), prologue)
    return Shape([job], "data/source", job)


def _many_jobs(count: int) -> Shape:
    """The change reaches the same few jobs at any size."""
    line = graphs.chain(3)
    return Shape([*line, *graphs.layered(depth=20, width=count // 20)], "data/source", line[-1])


def _drop(root: Path, count: int) -> None:
    (root / "data/drop").mkdir()
    for number in range(count):
        (root / f"data/drop/{number}_a.csv").write_text(f"{number}\n")


SHAPES: dict[str, tuple[Callable[[int], Shape], int]] = {
    "Chain of {:,}": (_chain, 5000),
    "Join of {:,}": (_join, 5000),
    "{:,} globs into one folder": (_folders, 5000),
    "Folder of {:,} files": (_crowded_folder, 200_000),
    "Input of {:,} MB": (_large_input, 5000),
    "Log of {:,} MB": (_loud_job, 1000),
    "{:,} jobs": (_many_jobs, 20_000),
}


def shapes(repeat: int, slots: int) -> Iterator[Growth]:
    """Runs once whatever `repeat` is."""
    for label, (shape_of, size) in SHAPES.items():
        tenth, full = (_afresh(shape_of, each, slots) for each in (size // 10, size))
        for step in full:
            yield Growth(f"{label.format(size)}: {step}", tenth[step], full[step])


def _afresh(shape_of: Callable[[int], Shape], size: int, slots: int) -> dict[str, Cost]:
    """In a new process, since a command's peak memory starts from that of its parent."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_by_step, shape_of, size, slots).result()


def _by_step(shape_of: Callable[[int], Shape], size: int, slots: int) -> dict[str, Cost]:
    return dict(costs(shape_of(size), slots))


def costs(shape: Shape, slots: int) -> Iterator[tuple[str, Cost]]:
    first, end = shape.graph[0].name, shape.end.name
    steps = {
        "`apply`": ["apply", "jobs.yaml"],
        "`run`": ["run", "-j", str(slots)],
        "`run` with nothing to do": ["run"],
        "`status`": ["status"],
        "`why`": ["why", end],
        "`rerun`": ["rerun", first],
        "`lineage`": ["lineage", f"job:{end}"],
        "`logs`": ["logs", first],
    }
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        sched = Sched(shape.graph, Path(scratch, "sched"), slots)
        shape.fill(sched.folder)
        run(SCHED, "init", folder=sched.folder)
        for step, arguments in steps.items():
            with TemporaryFile() as output:
                yield step, cost_of(sched.folder, arguments, output)
        with sched.up() as leader:
            _await_rest(leader)
            yield "one change under `up`, to its last output", _change(shape, sched.folder, leader)


def _change(shape: Shape, root: Path, leader: psutil.Process) -> Cost:
    output = root / shape.end.output
    before = output.read_bytes()
    with (root / shape.source).open("a") as source:
        source.write("more\n")
    began_s = time.perf_counter()
    while output.read_bytes() in (before, b""):
        if time.perf_counter() > began_s + TIMEOUT_S:
            raise BenchmarkError(f"A change did not reach {shape.end.name} in {TIMEOUT_S} s.")
        time.sleep(0.005)
    return Cost(time.perf_counter() - began_s, leader.memory_info().rss)


def _await_rest(leader: psutil.Process) -> None:
    """Once it is ready, it still has its first look at the data to take."""
    for _ in range(TIMEOUT_S):
        if leader.cpu_percent(interval=1) < 2:
            return
    raise BenchmarkError(f"The scheduler did not come to rest in {TIMEOUT_S} s.")
