"""Searching 100,000 columns, through the API and with the command."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import psutil

from benchmarks.dashboard.api import p95
from benchmarks.dashboard.client import Client, served
from benchmarks.report import Row, Size
from benchmarks.search.warehouse import COLUMNS, Warehouse
from benchmarks.tools import SCHED, run, timed_s
from scheduler.core.findings import Finding, SchemaField
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace

ROUNDS = 40


def search(repeat: int, slots: int) -> Iterator[object]:
    """BENCHMARK_TABLES may give another size."""
    tables = int(os.environ.get("BENCHMARK_TABLES", "4000"))
    warehouse, label = Warehouse(tables), f"Search, {tables * COLUMNS:,} columns"
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        workspace = warehouse.record_in(folder := Path(scratch, "warehouse"))
        command = partial(run, SCHED, "search", "refunds", folder=folder)
        yield Row(f"{label}: the command", median(timed_s(command) for _ in range(repeat)))
        with served(folder, slots) as client:
            client.get("datasets?limit=1")
            before = _memory_bytes()
            yield Row(f"{label}: the first answer", _ask(client, "refunds"))
            yield from _typing(client, warehouse, label)
            yield Size(f"{label}: memory added", _memory_bytes() - before)
            names = list(warehouse.finding.schemas)[:repeat]
            yield from _after_changes(client, workspace, names, label)


def _typing(client: Client, warehouse: Warehouse, label: str) -> Iterator[Row]:
    samples_s = defaultdict(list)
    for sort, text in warehouse.queries(ROUNDS):
        samples_s[sort].append(_ask(client, text))
    every = [sample for samples in samples_s.values() for sample in samples]
    yield Row(f"{label}: {len(every)} queries, median", median(every))
    yield Row(f"{label}: {len(every)} queries, 95th percentile", p95(every))
    for sort, samples in samples_s.items():
        yield Row(f"{label}: {sort}, 95th percentile", p95(samples))


def _after_changes(
    client: Client, workspace: Workspace, names: list[str], label: str
) -> Iterator[Row]:
    edits_s, versions_s = [], []
    for name in names:
        client.send("PATCH", "dataset", {"name": name, "description": "Checked today."})
        edits_s.append(_ask(client, "checked"))
        findings.record(workspace, [Finding("database", "dw", schemas={name: [SchemaField("x")]})])
        versions_s.append(_ask(client, "checked"))
    yield Row(f"{label}: the answer after an edit", median(edits_s))
    yield Row(f"{label}: the answer after a new schema version", median(versions_s))


def _ask(client: Client, text: str) -> float:
    return timed_s(partial(client.send, "GET", f"search?{urlencode({'q': text})}"))


def _memory_bytes() -> int:
    return sum(each.memory_info().rss for each in psutil.Process().children(recursive=True))
