"""The two tools under test, each given a graph in a folder of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil
import yaml

from benchmarks.graphs import Graph, write_sources

SCHED = str(Path(sys.executable).with_name("sched"))
START_STOP_TIMEOUT_S = 60
_METER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("meter.py")))

# The caller's settings must not reach either tool, nor those of a `make bench` above us.
_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("SCHED_", "MAKE", "MFLAGS", "GNUMAKEFLAGS"))
}


class BenchmarkError(Exception):
    """A tool failed or gave a wrong result, so its times mean nothing."""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def forget_callers_settings() -> None:
    """Workspaces are opened in this process too, and would fill the caller's own database."""
    for name in [name for name in os.environ if name.startswith("SCHED_")]:
        del os.environ[name]


def run(*command: str, folder: Path | None = None) -> str:
    try:
        result = subprocess.run(
            command, cwd=folder, env=_ENVIRONMENT, capture_output=True, text=True
        )
    except FileNotFoundError:
        raise BenchmarkError(f"{command[0]} is not installed.") from None
    if result.returncode != 0:
        said = (result.stdout + result.stderr)[-2000:]
        raise BenchmarkError(f"`{' '.join(command)}` exited with {result.returncode}:\n{said}")
    return result.stdout


def timed_s(work: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s


def measured(folder: Path, *arguments: str) -> tuple[float, int, dict[str, object]]:
    """Seconds, peak bytes and the answer."""
    with tempfile.TemporaryFile() as answer:
        cost = cost_of(folder, [*arguments, "--json"], answer)
        return *cost, json.load(answer)


def cost_of(folder: Path, arguments: Sequence[str], output: IO[bytes]) -> Cost:
    """Run a command of sched. What it prints is left in `output`, ready to be read."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = [*_METER, report.name, SCHED, "-C", str(folder), *arguments]
        ended = subprocess.run(command, stdout=output, stderr=subprocess.PIPE)
        output.seek(0)
        if ended.returncode:
            said = output.read(2000) + ended.stderr[-2000:]
            raise BenchmarkError(f"`sched {' '.join(arguments)}` failed:\n{said!r}")
        seconds, peak_bytes = report.read().split()
    return Cost(float(seconds), int(peak_bytes))


class Tool(ABC):
    def __init__(self, graph: Graph, folder: Path, slots: int) -> None:
        self.graph = graph
        self.folder = folder
        self.slots = slots
        write_sources(graph, folder)
        self._write_definitions()

    @abstractmethod
    def _write_definitions(self) -> None: ...

    @abstractmethod
    def build(self) -> None:
        """Bring every output up to date."""

    @abstractmethod
    def status(self) -> None:
        """Say what is out of date, and run nothing."""

    def outputs(self) -> dict[str, bytes | None]:
        paths = {job.output: self.folder / job.output for job in self.graph}
        return {name: path.read_bytes() if path.exists() else None for name, path in paths.items()}


class Make(Tool):
    def _write_definitions(self) -> None:
        lines = [
            # The shell that sched uses, so that a command costs both tools the same.
            "SHELL := bash",
            ".SHELLFLAGS := -eo pipefail -c",
            f"all: {' '.join(job.output for job in self.graph)}",
            *(f"{job.output}: {' '.join(job.inputs)}\n\t{job.command}" for job in self.graph),
        ]
        (self.folder / "Makefile").write_text("\n".join(lines) + "\n")

    def build(self) -> None:
        run("make", "--no-builtin-rules", "--silent", f"-j{self.slots}", folder=self.folder)

    def status(self) -> None:
        run("make", "--no-builtin-rules", "--dry-run", folder=self.folder)


class Sched(Tool):
    def _write_definitions(self) -> None:
        jobs = {
            job.name: {"command": job.command, "inputs": list(job.inputs), "outputs": [job.output]}
            for job in self.graph
        }
        (self.folder / "jobs.yaml").write_text(yaml.safe_dump({"jobs": jobs}, sort_keys=False))

    def register(self) -> None:
        run(SCHED, "init", folder=self.folder)
        run(SCHED, "apply", "jobs.yaml", folder=self.folder)

    def register_in(self, **urls: str) -> None:
        """With these settings for the store and the broker."""
        (self.folder / ".sched").mkdir()
        settings = "".join(f'{key} = "{url}"\n' for key, url in urls.items())
        (self.folder / ".sched/config.toml").write_text(settings)
        run(SCHED, "apply", "jobs.yaml", folder=self.folder)

    def build(self) -> None:
        run(SCHED, "run", "-j", str(self.slots), folder=self.folder)

    def status(self) -> None:
        run(SCHED, "status", folder=self.folder)

    def rebuild(self) -> None:
        """Run every job again."""
        outputs = {job.output for job in self.graph}
        roots = [job.name for job in self.graph if outputs.isdisjoint(job.inputs)]
        run(SCHED, "rerun", "--force", *roots, folder=self.folder)

    def up(self) -> AbstractContextManager[psutil.Process]:
        return up(self.folder, self.slots)


@contextmanager
def up(folder: Path, slots: int) -> Iterator[psutil.Process]:
    """Keep the scheduler watching for the length of the block."""
    with serving(folder, "up", "up", "--port", "0", "-j", str(slots)) as process:
        yield process
        run(SCHED, "down", folder=folder)


@contextmanager
def serving(folder: Path, name: str, *arguments: str) -> Iterator[psutil.Process]:
    """Keep a command going for the length of the block, which begins once it says "ready"."""
    # A file, since a pipe that nobody drains would fill and stall it.
    log = folder.with_suffix(f".{name}.log")
    with log.open("w") as sink:
        process = subprocess.Popen(
            [SCHED, *arguments], cwd=folder, env=_ENVIRONMENT, stdout=sink, stderr=sink
        )
    try:
        _wait_until_ready(process, log)
        yield psutil.Process(process.pid)
    finally:
        _end(process)


def _wait_until_ready(process: subprocess.Popen[bytes], log: Path) -> None:
    deadline_s = time.monotonic() + START_STOP_TIMEOUT_S
    while not re.search(r"\bready\b", log.read_text()):
        if process.poll() is not None or time.monotonic() > deadline_s:
            raise BenchmarkError(f"sched did not become ready:\n{log.read_text()}")
        time.sleep(0.02)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(START_STOP_TIMEOUT_S)
    process.kill()
    process.wait()
