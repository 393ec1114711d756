"""The faults. Each is dealt at a random moment, or while a process stands at a step of a run."""

import json
import random
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil
from sqlalchemy.exc import DBAPIError

from benchmarks.faults.site import WORKER_TIMEOUT_S, Site
from scheduler.engine.lease_lead import LEASE_S
from tests.servers import execute

_LONGEST_JUMP_S = 2 * 3600


class Blows:
    """A blow says whether it found anything to hit. What it leaves to undo overlaps with others."""

    def __init__(self, site: Site, chance: random.Random) -> None:
        self._site = site
        self._chance = chance
        self._greatest_offset_s = 0
        self._undoings: list[tuple[float, Callable[[], None]]] = []
        #: The process that stands at a step, and its role.
        self._standing: dict[str, psutil.Process] = {}
        has_postgres, has_workers = site.set_up.has_postgres, bool(site.set_up.workers)
        #: By name: how often it is chosen, and what deals it.
        self._kinds: dict[str, tuple[int, Callable[[], bool]]] = {
            "kill-scheduler": (2, partial(self._kill, "scheduler")),
            "kill-keeper": (4, partial(self._kill, "keeper")),
            "kill-worker": (2 * has_workers, partial(self._kill, "worker")),
            "kill-command": (2, partial(self._kill, "command")),
            "kill-everything": (1, self._kill_everything),
            "freeze-scheduler": (2, partial(self._freeze, "scheduler", LEASE_S * has_postgres)),
            "freeze-keeper": (1, partial(self._freeze, "keeper", WORKER_TIMEOUT_S * has_workers)),
            "freeze-worker": (2 * has_workers, partial(self._freeze, "worker", WORKER_TIMEOUT_S)),
            "restart-redis": (2 * has_workers, self._restart_redis),
            "restart-postgres": (2 * has_postgres, self._restart_postgres),
            "fill-disk": (3, self._fill_disk),
            "clock-forward": (2, partial(self._jump_clock, 1)),
            "clock-back": (2, partial(self._jump_clock, -1)),
        }
        self.weights = {name: weight for name, (weight, _) in self._kinds.items() if weight}

    def deal(self, name: str, standing: dict[str, psutil.Process]) -> bool:
        self._standing = standing
        has_hit = self._kinds[name][1]()
        for role, process in self._standing.items():
            if role == "keeper" and self._chance.random() < 0.5:
                self._later(1, partial(_thaw, process))  # it is slow to hear of the blow
            else:
                _thaw(process)
        return has_hit

    def undo_due(self) -> None:
        now_s = time.monotonic()
        due = [undo for at_s, undo in self._undoings if at_s <= now_s]
        self._undoings = [each for each in self._undoings if each[0] > now_s]
        for undo in due:
            undo()

    @property
    def are_undone(self) -> bool:
        return not self._undoings

    def _later(self, least_s: float, undo: Callable[[], None]) -> None:
        self._undoings.append((time.monotonic() + least_s + self._chance.uniform(0.3, 2), undo))

    def _target(self, role: str) -> psutil.Process | None:
        if role in self._standing:
            return self._standing.pop(role)
        found = self._site.of_role(role)
        if role == "scheduler" and found[1:]:
            leader = self._leader_pid()
            found = [process for process in found if process.pid == leader] or found
        return self._chance.choice(found) if found else None

    def _leader_pid(self) -> int | None:
        with suppress(DBAPIError):
            ((leader,),) = execute(
                self._site.store_url, "SELECT CAST(leader AS TEXT) FROM workspace"
            )
            return json.loads(leader)["pid"] if leader else None
        return None

    def _kill(self, role: str) -> bool:
        if process := self._target(role):
            self._site.kill(process)
        return process is not None

    def _kill_everything(self) -> bool:
        for process in self._site.processes():
            self._site.kill(process)
        return True

    def _freeze(self, role: str, least_s: float) -> bool:
        if process := self._target(role):
            self._site.freeze(process)
            self._later(least_s, partial(_thaw, process))
        return process is not None

    def _restart_postgres(self) -> bool:
        site = self._site
        if "postgres" in site.outages:
            return False

        def start() -> None:
            site.postgres.start()
            site.outages.remove("postgres")

        site.begin_outage("postgres")
        # After QUIT it recovers from its log, as from a crash.
        site.postgres.stop_signal = self._chance.choice([signal.SIGINT, signal.SIGQUIT])
        site.postgres.stop()
        self._later(0, start)
        return True

    def _restart_redis(self) -> bool:
        """It saves nothing, so its queues are lost."""
        redis = self._site.redis
        if any(undo == redis.start for _, undo in self._undoings):
            return False
        redis.stop_signal = signal.SIGKILL
        redis.stop()
        self._later(0, redis.start)
        return True

    def _fill_disk(self) -> bool:
        """No file can be written to. Commands and new processes go by the marker."""
        site = self._site
        if "disk" in site.outages:
            return False

        def make_room() -> None:
            (site.folder / "full").unlink()
            for _ in range(2):  # one may have been started in between by one that still had it
                _limit_files(site.processes(), resource.RLIM_INFINITY)
            site.outages.remove("disk")

        site.begin_outage("disk")
        (site.folder / "full").touch()
        _limit_files(
            [p for role in ("scheduler", "worker", "keeper") for p in site.of_role(role)], 0
        )
        self._later(0, make_room)
        return True

    def _jump_clock(self, sign: int) -> bool:
        length_s = self._chance.randint(5, self._chance.choice([120, _LONGEST_JUMP_S]))
        # Back by less, so that cron times keep coming.
        length_s = length_s if sign > 0 else -length_s // 2
        offset_s = self._site.clock_offset_s + length_s
        if offset_s < self._greatest_offset_s - _LONGEST_JUMP_S:
            return False  # much further, and cron times would rightly come again
        self._greatest_offset_s = max(self._greatest_offset_s, offset_s)
        self._site.set_clock(offset_s)
        return True


def _thaw(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.resume()


def _limit_files(processes: list[psutil.Process], size_bytes: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.rlimit(resource.RLIMIT_FSIZE, (size_bytes, resource.RLIM_INFINITY))
