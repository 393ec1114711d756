"""How soon a command starts after its input changes. Make does not watch, so has no figure."""

import os
import select
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from io import FileIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import graphs
from benchmarks.dashboard.client import served
from benchmarks.graphs import Graph, Job
from benchmarks.report import Row
from benchmarks.tools import SCHED, BenchmarkError, Sched, run

CHANGES = 20
REST_S = 0.5
TIMEOUT_S = 30

# The command announces itself on a named pipe, so one clock times both ends and nothing polls.
SIGNAL = "started.fifo"
_PROBE = Job("probe", ("data/probe_source",), prologue=f"echo > ../{SIGNAL}; ")
_TOPIC = "kafka://probe"

_Trial = Callable[[Sched, FileIO], list[float]]


def reaction(repeat: int, slots: int) -> Iterator[Row]:
    return _rows("File closed", _after_writing, slots)


def notify(repeat: int, slots: int) -> Iterator[Row]:
    return _rows("`POST notify`", _after_notifying, slots)


def _rows(event: str, delays_s_of: _Trial, slots: int) -> Iterator[Row]:
    """Runs once whatever `repeat` is: a median over repeats would hide the worst case."""
    workspaces = {"alone": [], "among 2,000 jobs": graphs.layered(depth=20, width=100)}
    for label, bystanders in workspaces.items():
        with _built(bystanders, slots) as (sched, signal):
            delays_s = delays_s_of(sched, signal)
        yield Row(f"{event} to command started, {label}: median of {CHANGES}", median(delays_s))
        yield Row(f"{event} to command started, {label}: worst of {CHANGES}", max(delays_s))


@contextmanager
def _built(bystanders: Graph, slots: int) -> Iterator[tuple[Sched, FileIO]]:
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        sched = Sched([_PROBE, *bystanders], Path(scratch, "sched"), slots)
        os.mkfifo(Path(scratch, SIGNAL))
        # Open for writing too, so that opening does not block and reading never meets an end.
        with FileIO(Path(scratch, SIGNAL), "r+") as signal:
            sched.register()
            sched.build()
            _await_start(signal)
            yield sched, signal


def _after_writing(sched: Sched, signal: FileIO) -> list[float]:
    source = sched.folder / _PROBE.inputs[0]
    with sched.up():
        return [delay_s(source, f"{change}\n", signal) for change in range(CHANGES)]


def _after_notifying(sched: Sched, signal: FileIO) -> list[float]:
    """The input is no file, so that only the call can tell of its change."""
    run(SCHED, "set", _PROBE.name, "--input", _TOPIC, folder=sched.folder)
    delays_s = []
    with served(sched.folder, sched.slots) as client:
        for _ in range(CHANGES):
            _rest(signal)
            sent_s = time.perf_counter()
            with closing(client.connect("POST", "notify", {"dataset": _TOPIC})) as connection:
                _await_start(signal)
                delays_s.append(time.perf_counter() - sent_s)
                connection.getresponse().read()
    return delays_s


def delay_s(source: Path, content: str, signal: FileIO) -> float:
    _rest(signal)
    source.write_text(content)
    closed_s = time.perf_counter()
    _await_start(signal)
    return time.perf_counter() - closed_s


def _rest(signal: FileIO) -> None:
    """Each change should find the scheduler idle, with the run before it finished."""
    if select.select([signal], [], [], REST_S)[0]:
        raise BenchmarkError("The job started although its input had not changed.")


def _await_start(signal: FileIO) -> None:
    if not select.select([signal], [], [], TIMEOUT_S)[0]:
        raise BenchmarkError(f"The job did not start within {TIMEOUT_S} s of a change.")
    signal.read(1)
