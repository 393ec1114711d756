"""What checks and a subscription add to a build, in seconds of CPU."""

import resource
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml

from benchmarks.report import Row
from benchmarks.tools import SCHED, run

JOBS = 2000


def checks(repeat: int, slots: int, jobs: int = JOBS) -> Iterator[Row]:
    checked = {f"out/{n}.csv": ["not_null(id)"] for n in range(jobs)}
    for label, count, more in (
        ("One job", 1, {}),
        ("One job with a check", 1, {"checks": {"out/0.csv": checked["out/0.csv"]}}),
        (f"{jobs:,} jobs", jobs, {}),
        (f"{jobs:,} jobs and a subscription", jobs, {"subscriptions": [{"command": "true"}]}),
        (f"{jobs:,} jobs with a check each", jobs, {"checks": checked}),
    ):
        yield Row(f"{label}: CPU", median(_build_s(count, more, slots) for _ in range(repeat)))


def _build_s(count: int, more: Mapping[str, object], slots: int) -> float:
    """Of `sched run` and the children that it waits for, which leaves out the jobs' commands."""
    job = {"command": 'cp raw.csv "$SCHED_OUTPUT"', "inputs": "raw.csv"}
    jobs = {f"job_{n}": job | {"outputs": f"out/{n}.csv"} for n in range(count)}
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        folder = Path(scratch)
        (folder / "raw.csv").write_text("id,name\n" + "".join(f"{n},a\n" for n in range(100)))
        (folder / "jobs.yaml").write_text(yaml.safe_dump({"jobs": jobs, **more}))
        run(SCHED, "init", folder=folder)
        run(SCHED, "apply", "jobs.yaml", folder=folder)
        before_s = _cpu_s()
        run(SCHED, "run", "-j", str(slots), folder=folder)
        return _cpu_s() - before_s


def _cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
