"""A scheduler and two workers on one machine, with a PostgreSQL and a Redis of their own."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import psutil

from benchmarks import graphs
from benchmarks.graphs import Graph, Job
from benchmarks.report import Rate, Row, Size
from benchmarks.servers import server
from benchmarks.tools import SCHED, BenchmarkError, Make, Sched, run, serving

if TYPE_CHECKING:
    from tests.servers import Postgres, Redis

SLOT_COUNTS = (10, 25, 50, 100)
#: How many one-second jobs there are for each slot.
ROUNDS = 10

_BUILD_TIMEOUT_S = 900
_LOOK_INTERVAL_S = 0.25
_PROGRESS = """
    SELECT count(*) FILTER (WHERE state = 'succeeded'), count(error), max(ended_at) - min(queued_at)
    FROM runs
"""


class Trial(NamedTuple):
    runs_per_s: float
    #: CPU time for each run. The workers' includes their keepers', and not their commands'.
    leader_s: float
    workers_s: float
    servers_s: float
    worker_bytes: float


def workers(repeat: int, slots: int) -> Iterator[object]:
    with server("Postgres", is_durable=True) as database, server("Redis") as broker:

        def measure(graph: Graph, slots: int) -> Trial:
            trials = [_build(graph, slots, database, broker) for _ in range(repeat)]
            return Trial(*map(median, zip(*trials, strict=True)))

        layers = measure(graphs.layered(depth=20, width=100), max(slots, 2))
        label = "2,000 jobs in layers on two workers"
        yield Rate(label, layers.runs_per_s, "runs/s")
        yield Row(f"{label}: the leader's CPU a run", layers.leader_s)
        yield Row(f"{label}: the workers' CPU a run", layers.workers_s)
        yield Row(f"{label}: PostgreSQL's and Redis's CPU a run", layers.servers_s)
        for count in SLOT_COUNTS:
            sleepers = [
                Job(f"job_{n}", ("data/source",), "sleep 1; ") for n in range(ROUNDS * count)
            ]
            trial, label = measure(sleepers, count), f"One-second jobs on {count} slots"
            yield Rate(label, trial.runs_per_s, "runs/s")
        yield Row(f"{label}: the leader's CPU a run", trial.leader_s)
        yield Size(f"{label}: one worker and its keeper", int(trial.worker_bytes))


def _build(graph: Graph, slots: int, database: "Postgres", broker: "Redis") -> Trial:
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch, ExitStack() as stack:
        sched, url = Sched(graph, Path(scratch, "sched"), slots), database.new_store()
        folder = sched.folder
        sched.register_in(database_url=url, broker_url=broker.url)
        run(SCHED, "pause", *(job.name for job in graph), folder=folder)
        leader = stack.enter_context(sched.up())
        crew = [
            stack.enter_context(serving(folder, f"worker-{n}", "worker", "-j", str(share)))
            for n, share in enumerate((slots // 2, slots - slots // 2))
        ]
        keepers = [keeper for worker in crew for keeper in worker.children()]

        def cpu_s() -> tuple[float, float, float]:
            return _cpu_s([leader]), _cpu_s(crew + keepers), _cpu_of_servers_s(database, broker)

        before = cpu_s()
        run(SCHED, "resume", *(job.name for job in graph), folder=folder)
        took_s = _wait_for_runs(url, len(graph))
        costs = [(now - then) / len(graph) for then, now in zip(before, cpu_s(), strict=True)]
        size_bytes = crew[0].memory_info().rss + keepers[0].memory_info().rss
        _require_right_outputs(sched, Path(scratch, "make"))
    return Trial(len(graph) / took_s, costs[0], costs[1], costs[2], size_bytes)


def _wait_for_runs(url: str, count: int) -> float:
    """The seconds from the first task's being ready to the last run's end."""
    from tests.servers import connected

    deadline_s = time.monotonic() + _BUILD_TIMEOUT_S
    with connected(url) as connection:
        while True:
            succeeded, failed, took_s = connection.exec_driver_sql(_PROGRESS).one()
            if failed or succeeded > count or time.monotonic() > deadline_s:
                raise BenchmarkError(f"Of {count} jobs, {succeeded} ran and {failed} failed.")
            if succeeded == count:
                return float(took_s)
            time.sleep(_LOOK_INTERVAL_S)


def _require_right_outputs(sched: Sched, folder: Path) -> None:
    make = Make([Job(job.name, job.inputs) for job in sched.graph], folder, 4)
    make.build()
    if make.outputs() != sched.outputs():
        raise BenchmarkError("The outputs differ from those of make.")


def _cpu_s(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _cpu_of_servers_s(database: "Postgres", broker: "Redis") -> float:
    postgres = psutil.Process(database.pid)
    while True:
        with suppress(psutil.NoSuchProcess):  # a backend has ended, and now counts for its parent
            times = postgres.cpu_times()
            ended_s = times.children_user + times.children_system
            return ended_s + _cpu_s([postgres, *postgres.children(), psutil.Process(broker.pid)])
