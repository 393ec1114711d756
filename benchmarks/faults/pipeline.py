"""The jobs that run during a trial, and what a build from scratch makes of their sources."""

import hashlib
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

_WIDTH = _DEPTH = 5
#: What its one reader writes has a preventive check, which costs too much to give to many.
CHECKED_SOURCE = "sources/checked"
TICK_S, HOUR_S = 300, 3600

_READS = 'source job.sh "$SCHED_INPUT"'
_OTHER_JOBS: dict[str, dict[str, object]] = {
    "day": {"command": _READS, "inputs": ["raw/{date}"], "outputs": ["day/{date}"]},
    "days": {"command": "source job.sh day/*", "inputs": ["day/{date}"], "outputs": ["days"]},
    "tick": {"cron": "*/5 * * * *", "catchup": "all", "outputs": ["tick"]},
    "hourly": {"cron": "@hourly", "outputs": ["hourly/{hour}"], "atomic": True},
    # Each request and each notification has a partition to itself, so no other can cover for it.
    "ticket": {"when": "manual", "outputs": ["ticket/{date}"]},
    "batch": {"inputs": ["queue://batches/{date}"], "outputs": ["batch/{date}"]},
}


@dataclass(frozen=True)
class Job:
    name: str
    inputs: tuple[str, ...]
    is_atomic: bool = False
    #: Besides its file, so that publishing it takes two renames.
    has_folder: bool = False
    #: Its first attempt fails, and leaves half an output.
    is_flaky: bool = False
    pause_s: float = 0

    @property
    def files(self) -> tuple[str, ...]:
        return (f"out/{self.name}", f"out/{self.name}.d/part")[: 1 + self.has_folder]

    def definition(self) -> dict[str, object]:
        knobs = {"PAUSE_S": self.pause_s, "IS_FLAKY": self.is_flaky}
        return {
            "command": f"source job.sh {' '.join(self.inputs)}",
            "inputs": self.inputs,
            "outputs": [file.removesuffix("part") for file in self.files],
            "atomic": self.is_atomic,
            "env": {name: str(value) for name, value in knobs.items() if value},
        }


class Pipeline:
    """Blocks of 25 jobs, each with two sources. Some jobs also read from the block before."""

    def __init__(self, size: int, chance: random.Random) -> None:
        self.jobs = [Job("checked", (CHECKED_SOURCE,), is_atomic=True)]
        self.sources: list[str] = []
        size -= len(_OTHER_JOBS)
        neighbours: list[list[str]] = [[]] * _DEPTH
        while len(self.jobs) < size:
            block = len(self.sources) // 2
            files = [f"sources/{block}{letter}" for letter in "ab"]
            self.sources += files
            for depth in range(_DEPTH):
                names = (f"job_{block}_{depth}_{column}" for column in range(_WIDTH))
                layer = [_job(name, files, neighbours[depth], chance) for name in names]
                self.jobs += layer
                neighbours[depth], files = files, [file for job in layer for file in job.files]
        del self.jobs[size:]

    def job_file(self) -> dict[str, object]:
        others = {name: {"command": "source job.sh"} | job for name, job in _OTHER_JOBS.items()}
        return {
            "defaults": {"retries": 50, "retry_delay": "0.05s", "timezone": "UTC"},
            "jobs": {job.name: job.definition() for job in self.jobs} | others,
            "checks": {"out/checked": ['shell: grep -q end "$SCHED_INPUT"']},
        }

    def from_scratch(self, sources: Mapping[str, str]) -> dict[str, str]:
        """The text of each output that follows from the texts of the sources."""
        made = dict(sources)
        for job in self.jobs:
            made |= dict.fromkeys(job.files, output_of(job.name, (made[i] for i in job.inputs)))
        days = sorted(path.removeprefix("raw/") for path in sources if path.startswith("raw/"))
        made |= {f"day/{day}": output_of(f"day@{day}", [sources[f"raw/{day}"]]) for day in days}
        made["days"] = output_of("days", (made[f"day/{day}"] for day in days))
        return {path: text for path, text in made.items() if path not in sources}


def output_of(task: str, inputs: Iterable[str] = ()) -> str:
    """What `job.sh` writes."""
    return f"{hashlib.md5((task + ''.join(inputs) + chr(10)).encode()).hexdigest()}\nend\n"


def text_of(path: Path) -> str | None:
    try:
        return path.read_text()
    except FileNotFoundError:
        return None


def _job(name: str, files: list[str], neighbours: list[str], chance: random.Random) -> Job:
    inputs = chance.sample(files, chance.choice([1, 2]))
    if neighbours and chance.random() < 0.05:
        inputs.append(chance.choice(neighbours))
    is_atomic = chance.random() < 0.35
    return Job(
        name,
        tuple(inputs),
        is_atomic,
        has_folder=is_atomic and chance.random() < 0.5,
        is_flaky=chance.random() < 0.04,
        pause_s=chance.choice([0, 0, 0, 0, 0, 0, 0.05, 0.3]),
    )
