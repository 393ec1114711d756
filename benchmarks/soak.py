"""Whether the processes of `sched up` stay the same size while run follows run."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import graphs
from benchmarks.dashboard.client import Client, served
from benchmarks.report import Series
from benchmarks.tools import BenchmarkError, Sched

RUNS = 100_000
SAMPLES = 10
ROUND_TIMEOUT_S = 120


def soak(repeat: int, slots: int, runs: int = RUNS) -> Iterator[Series]:
    """Runs once whatever `repeat` is. Each round changes every source, and waits for every job."""
    samples: dict[str, list[int]] = defaultdict(list)
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        sched = Sched(graphs.layered(depth=5, width=20), Path(scratch, "sched"), slots)
        sources = list(sched.folder.glob("data/source_*"))
        sched.register()
        with served(sched.folder, slots) as client:
            last_run = _await_runs(client, after=0)
            for sample in range(1, SAMPLES + 1):
                while last_run < runs * sample // SAMPLES:
                    for source in sources:
                        source.write_text(f"{source.name} after run {last_run}\n")
                    last_run = _await_runs(client, after=last_run)
                for label, value in _sizes():
                    samples[label].append(value)
    for label, values in samples.items():
        yield Series(f"After each {runs // SAMPLES:,} runs: {label}", values)


def _await_runs(client: Client, after: int) -> int:
    """Returns the last run's id. Asking keeps the server at work too."""
    deadline_s = time.monotonic() + ROUND_TIMEOUT_S
    while time.monotonic() < deadline_s:
        time.sleep(0.1)
        last = max((run["id"] for run in client.get("runs?limit=1")), default=0)
        if last > after and all(task["state"] == "ok" for task in client.get("status")):
            return int(client.get("runs?limit=1")[0]["id"])
    raise BenchmarkError(f"A round of changes did not end within {ROUND_TIMEOUT_S} s.")


def _sizes() -> Iterator[tuple[str, int]]:
    (leader,) = (child for child in psutil.Process().children() if "up" in child.cmdline())
    processes = {"scheduler": leader}
    for child in leader.children():
        processes["keeper" if "keeper" in " ".join(child.cmdline()) else "server"] = child
    for name, process in processes.items():
        yield f"{name}, resident kB", process.memory_info().rss // 1024
        yield f"{name}, file descriptors", process.num_fds()
        yield f"{name}, threads", process.num_threads()
