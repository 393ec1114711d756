"""A steady load, pruned each day: how long that takes, and whether the store stays level."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.history.playback import Playback
from benchmarks.report import Row, Size
from scheduler.core.records import Outcome
from scheduler.core.retention import DAY_S, Keeping
from scheduler.core.tasks import Task
from scheduler.execution.logs.files import LogFiles
from scheduler.operations.pruning import passes
from scheduler.operations.pruning.passes import Pruned
from scheduler.operations.workspace import Workspace

CHAINS, CHANGES_A_DAY = 20, 48
DEPTH = 5
#: In days. The second history is ten times as large, and loses as much at each pass.
AGES = (2, 20)
CYCLES = 6
_FAILS_ONE_IN = 50


class SteadyLoad:
    """Chains of jobs whose sources change at even intervals. Some runs fail, and are retried."""

    def __init__(self, root: Path, chains: int, changes_a_day: int, days_ago: float) -> None:
        workspace = Workspace(root, root)
        workspace.create()
        workspace.store.close()
        self.playback = Playback(root, time.time() - days_ago * DAY_S, slots=chains)
        self.has_logs = True
        self._chains, self._interval_s = range(chains), DAY_S / changes_a_day
        jobs = {
            f"c{chain}/s{step + 1}": {
                "command": "true",
                "inputs": [f"c{chain}/{step}.csv"],
                "outputs": [f"c{chain}/{step + 1}.csv"],
                "retries": "1",
            }
            for chain in self._chains
            for step in range(DEPTH)
        }
        self.playback.define("bench", jobs, {})
        self.playback.at(self.playback.now, self._change)

    def live(self, days: float) -> Workspace:
        until = self.playback.now + days * DAY_S
        self.playback.play(until, self._start)
        self.playback.now = until
        with self.playback.acting_as("bench") as workspace:
            return workspace

    def close(self) -> None:
        self.playback.close()

    def _change(self) -> None:
        for chain in self._chains:
            self.playback.change(f"c{chain}/0.csv", b"%f" % self.playback.now)
        self.playback.at(self.playback.now + self._interval_s, self._change)

    def _start(self, task: Task) -> None:
        assert task.run
        run, ended_at = task.run, self.playback.now + 10
        if self.has_logs:
            log = Path(LogFiles(str(self.playback.workspace.state_dir), run.id).segment(0))
            log.parent.mkdir(parents=True, exist_ok=True)
            log.write_text(f"run {run.id}\n")
        fails = run.attempt == 1 and run.id % _FAILS_ONE_IN == 0
        outcome = Outcome("failed" if fails else "succeeded", ended_at, int(fails))
        content = None if fails else b"%d" % run.id
        self.playback.at(ended_at, partial(self.playback.finish, task, outcome, content))


def prune(_repeat: int, _slots: int) -> Iterator[Row | Size]:
    for days in AGES:
        with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
            load = SteadyLoad(Path(scratch, "sched"), CHAINS, CHANGES_A_DAY, days + CYCLES)
            with closing(load):
                yield from _cycles(load, days)


def _cycles(load: SteadyLoad, days: int) -> Iterator[Row | Size]:
    label = f"{CHAINS * DEPTH * CHANGES_A_DAY:,} runs a day, kept {days} days"
    load.live(days)
    times_s, done = [], list[Pruned]()
    for cycle in range(1, CYCLES + 1):
        workspace, began_s = load.live(1), time.perf_counter()
        done.append(passes.prune(workspace, Keeping(history=f"{days}d")))
        times_s.append(time.perf_counter() - began_s)
        yield Size(f"{label}: the store after pass {cycle}", size_bytes(workspace))
    yield Row(f"{label}: a pass, with its rests", median(times_s))
    yield Row(f"{label}: the longest transaction", max(each.longest_lock_s for each in done))


def size_bytes(workspace: Workspace) -> int:
    with workspace.store.connect() as connection:
        if workspace.store.is_shared:
            connection.exec_driver_sql("VACUUM")  # as autovacuum would, within a day
            query = "SELECT pg_database_size(current_database())"
        else:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(connection.exec_driver_sql(query).scalar_one())
