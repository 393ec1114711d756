"""Each command that reports, as a whole process and with no scheduler up."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.scale.subjects import Subjects
from benchmarks.scale.trials import median_of
from benchmarks.tools import Cost, cost_of

REPORTS = (
    *("status", "status --json", "why {job}", "jobs", "datasets", "export", "doctor"),
    *("runs", "runs {job}", "runs --state failed", "runs --owner {owner}"),
    *("events", "events {job}", "logs {run}", "diff {earlier_run} {run}"),
    *("show {job}", "show {dataset}", "show {run}"),
    *("lineage", "lineage {job}", "lineage {job} --at {last_week}", "impact {dataset}"),
    *("search invoices", "schema {dataset}", "check list", "check results", "incident list"),
    *("owner list", "namespace list", "glossary list", "subscription list", "token list"),
    *("connection list", "import list", "templates", "workers"),
    *("run --dry-run", "rerun {job} --dry-run", "prune --dry-run"),
)


def costs(folder: Path, subjects: Subjects, repeat: int) -> Iterator[tuple[str, Cost]]:
    for line in REPORTS:
        words = [subjects.fill(word) for word in line.split()]
        yield f"`sched {line}`", median_of(repeat, partial(_cost, folder, words))


def _cost(folder: Path, words: list[str]) -> Cost:
    with TemporaryFile() as output:
        return cost_of(folder, words, output)
