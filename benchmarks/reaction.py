"""How soon a command starts after its input is written. Make does not watch, so has no figure."""

import os
import select
import time
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import graphs
from benchmarks.graphs import Graph, Job
from benchmarks.report import Row
from benchmarks.tools import BenchmarkError, Sched

CHANGES = 20
REST_S = 0.5
TIMEOUT_S = 30

# The command announces itself on a named pipe, so one clock times both ends and nothing polls.
SIGNAL = "started.fifo"
_PROBE = Job("probe", ("data/probe_source",), prologue=f"echo > ../{SIGNAL}; ")


def reaction(repeat: int, slots: int) -> Iterator[Row]:
    """Runs once whatever `repeat` is: a median over repeats would hide the worst case."""
    workspaces = {"alone": [], "among 2,000 jobs": graphs.layered(depth=20, width=100)}
    for label, bystanders in workspaces.items():
        delays_s = _delays_s(bystanders, slots)
        yield Row(f"File closed to command started, {label}: median of {CHANGES}", median(delays_s))
        yield Row(f"File closed to command started, {label}: worst of {CHANGES}", max(delays_s))


def _delays_s(bystanders: Graph, slots: int) -> list[float]:
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        sched = Sched([_PROBE, *bystanders], Path(scratch, "sched"), slots)
        os.mkfifo(Path(scratch, SIGNAL))
        # Open for writing too, so that opening does not block and reading never meets an end.
        with FileIO(Path(scratch, SIGNAL), "r+") as signal:
            sched.register()
            sched.build()
            _await_start(signal)
            source = sched.folder / _PROBE.inputs[0]
            with sched.up():
                return [delay_s(source, f"{change}\n", signal) for change in range(CHANGES)]


def delay_s(source: Path, content: str, signal: FileIO) -> float:
    # Each change should find the scheduler idle, with the run before it finished.
    if select.select([signal], [], [], REST_S)[0]:
        raise BenchmarkError("The job started although its input had not changed.")
    source.write_text(content)
    closed_s = time.perf_counter()
    _await_start(signal)
    return time.perf_counter() - closed_s


def _await_start(signal: FileIO) -> None:
    if not select.select([signal], [], [], TIMEOUT_S)[0]:
        raise BenchmarkError(f"The job did not start within {TIMEOUT_S} s of a change.")
    signal.read(1)
