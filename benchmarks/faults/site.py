"""The processes of one trial: starting them, finding them, and starting them again."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from glob import glob
from multiprocessing import forkserver, util
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import psutil

from benchmarks.faults import steps
from benchmarks.faults.ledger import Ledger
from benchmarks.servers import server
from benchmarks.tools import BenchmarkError
from scheduler.operations.upkeep import DUTIES

#: Far below the default, since every lost worker is waited out.
WORKER_TIMEOUT_S = 9
#: Forking from a process that has done these imports saves a second of each restart.
_PRELOADED = (
    *("cli.main", "cli.service", "cli.run", "cli.act", "engine.loop", "engine.observing.monitor"),
    *("engine.lease_lead", "execution.workers.dispatcher", "execution.workers.worker"),
    *("cli.workers", "catalog.checks.running"),
)
_context = multiprocessing.get_context("forkserver")


class SetUp(NamedTuple):
    schedulers: int
    has_postgres: bool = False
    workers: int = 0


SET_UPS = {
    "sqlite": SetUp(1),
    "standby": SetUp(2, has_postgres=True),
    "workers": SetUp(1, has_postgres=True, workers=2),
}


@dataclass
class Service:
    """A process that is started again when it ends, as systemd would."""

    name: str
    role: steps.Role
    arguments: tuple[str, ...]
    process: BaseProcess | None = None
    #: It was killed, or may have found the store out of order as it started.
    may_end: bool = False


class Site:
    def __init__(self, folder: Path, set_up: SetUp, postgres: Any, redis: Any) -> None:
        self.folder = folder
        self.root = folder / "workspace"
        self.set_up = set_up
        self.postgres = postgres
        self.redis = redis
        self.store_url = postgres.url if postgres else f"sqlite:///{self.root}/.sched/sched.db"
        self.ledger = Ledger(folder)
        self.services = [
            Service(f"scheduler-{n}", "scheduler", ("up", "--no-web", "-j", "4"))
            for n in range(set_up.schedulers)
        ] + [Service(f"worker-{n}", "worker", ("worker", "-j", "3")) for n in range(set_up.workers)]
        #: The faults that are keeping the store out of order.
        self.outages: set[str] = set()
        self._scaffolding: set[psutil.Process] = set()
        self.set_clock(0)

    def now(self) -> float:
        """By the clock of its processes."""
        return time.time() + self.clock_offset_s

    def set_clock(self, offset_s: int) -> None:
        self.clock_offset_s = offset_s
        (self.folder / "clock.new").write_text(f"{offset_s:+}\n")
        (self.folder / "clock.new").replace(self.folder / "clock")

    def spawn(
        self, *arguments: str, log: str = os.devnull, role: steps.Role = "scheduler"
    ) -> BaseProcess:
        """Type a `sched` command."""
        process = _context.Process(target=_become, args=(self.folder, log, role, arguments))
        process.start()
        return process

    def sched(self, *arguments: str) -> None:
        process = self.spawn(*arguments)
        process.join()
        if process.exitcode:
            raise BenchmarkError(f"`sched {' '.join(arguments)}` failed. See {self.folder}/errors.")

    def keep_services_up(self) -> None:
        for service in self.services:
            if service.process and service.process.is_alive():
                continue
            if service.process and not service.may_end:
                self.ledger.note("died", service.name, f"exit code {service.process.exitcode}")
            if service.process and service.process.exitcode == 2 and self.outages:
                continue
            (log := self._log_of(service)).write_text("")
            service.process = self.spawn(*service.arguments, log=str(log), role=service.role)
            service.may_end = bool(self.outages)

    def begin_outage(self, name: str) -> None:
        self.outages.add(name)
        for service in self.services:
            service.may_end |= not self.has_started(service)

    def has_started(self, service: Service) -> bool:
        return bool(service.process and self._log_of(service).stat().st_size)

    def processes(self) -> list[psutil.Process]:
        """All that live and descend from those that it started. No other is ever signalled."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get(steps.TRIAL) == str(self.folder):
                    found.append(process)
        return [process for process in found if process not in self._scaffolding]

    def of_role(self, role: str) -> list[psutil.Process]:
        pids = {s.process.pid for s in self.services if s.process and s.role == role}
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                if process.pid in pids or _role_by_looks(process) == role:
                    found.append(process)
        return found

    def kill(self, process: psutil.Process) -> None:
        for service in self.services:
            service.may_end |= bool(service.process and service.process.pid == process.pid)
        with suppress(psutil.NoSuchProcess):
            process.kill()

    def freeze(self, process: psutil.Process) -> None:
        """One that is still connecting wakes past its timeout, as if the store were away."""
        with suppress(psutil.NoSuchProcess):
            process.suspend()
        for service in self.services:
            if service.process and service.process.pid == process.pid:
                service.may_end |= not self.has_started(service)

    def _log_of(self, service: Service) -> Path:
        return self.folder / f"{service.name}.log"

    def _start_forkserver(self) -> None:
        env = {name: value for name, value in os.environ.items() if not name.startswith("SCHED_")}
        env |= {
            steps.TRIAL: str(self.folder),
            "TMPDIR": str(self.folder / "tmp"),
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "LD_PRELOAD": _libfaketime(),
            "FAKETIME_TIMESTAMP_FILE": str(self.folder / "clock"),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",  # or threads spin while they wait for the GIL
            "NO_FAKE_STAT": "1",
        }
        if self.postgres:
            env["SCHED_DATABASE_URL"] = self.store_url
        if self.redis:
            env["SCHED_BROKER_URL"] = self.redis.url
            env["SCHED_WORKER_TIMEOUT"] = f"{WORKER_TIMEOUT_S}s"
        _context.set_forkserver_preload(
            [steps.__name__, __name__, *DUTIES, *(f"scheduler.{m}" for m in _PRELOADED)]
        )
        # Chosen now, since under the trial's TMPDIR its socket's path could be too long.
        util.get_temp_dir()
        with mock.patch.dict(os.environ, env, clear=True):
            forkserver.ensure_running()
        self._scaffolding = set(self.processes())


@contextmanager
def opened(folder: Path, set_up: SetUp) -> Iterator[Site]:
    """At most once in a process, which can have only one fork server."""
    for name in ("workspace", "locks", "traps", "tmp"):
        (folder / name).mkdir(parents=True)
    with ExitStack() as cleanup:
        postgres = cleanup.enter_context(server("Postgres")) if set_up.has_postgres else None
        redis = cleanup.enter_context(server("Redis")) if set_up.workers else None
        cleanup.enter_context(_collecting_errors(folder))
        site = Site(folder, set_up, postgres, redis)
        site._start_forkserver()
        try:
            yield site
        finally:
            while left := site.processes():
                for process in left:
                    site.kill(process)


@contextmanager
def _collecting_errors(folder: Path) -> Iterator[None]:
    """Through a pipe, so that a full disk hides no traceback."""
    os.mkfifo(folder / "errors.pipe")
    with open(folder / "errors.pipe", "r+b", 0) as pipe, open(folder / "errors", "ab") as file:
        copier = subprocess.Popen(["cat"], stdin=pipe, stdout=file)
    try:
        yield
    finally:
        copier.kill()
        copier.wait()
        (folder / "errors.pipe").unlink()


def _become(folder: Path, log: str, role: steps.Role, arguments: tuple[str, ...]) -> None:
    from scheduler.cli.main import main

    os.setsid()
    os.chdir(folder / "workspace")
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(os.open(folder / "errors.pipe", os.O_WRONLY), 2)
    sys.stdout, sys.stderr = os.fdopen(1, "w", closefd=False), os.fdopen(2, "w", 1, closefd=False)
    if (folder / "full").exists():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    steps.rig(role)
    sys.argv = ["sched", *arguments]
    main()


def _role_by_looks(process: psutil.Process) -> str | None:
    if "SCHED_RUN_ID" in process.environ():
        return "command"
    return "keeper" if any("steps.rig('keeper')" in word for word in process.cmdline()) else None


def _libfaketime() -> str:
    if not (found := glob("/usr/lib*/**/faketime/libfaketimeMT.so.1")):
        raise BenchmarkError("libfaketime is not installed. Install the package faketime.")
    return found[0]
