"""How long reads take, each with other parameters, while the store keeps changing."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any
from urllib.parse import urlencode

from benchmarks.dashboard.client import Client
from benchmarks.report import Row

ROUNDS = 40
SLOWEST_SHOWN = 3


def figures(client: Client, source: Path) -> Iterator[Row]:
    jobs = [job["name"] for job in client.get("overview")]
    datasets = [dataset["name"] for dataset in client.get("datasets")]
    last_run, random = client.get("runs?limit=1")[0]["id"], Random(0)
    samples_s = defaultdict(list)
    for number in range(ROUNDS):
        source.write_text(f"round {number}")
        reads = list(_reads(random, jobs, datasets, last_run))
        for label, path in random.sample(reads, len(reads)):
            began_s = time.perf_counter()
            client.send("GET", path)
            samples_s[label].append(time.perf_counter() - began_s)
    every = [sample for samples in samples_s.values() for sample in samples]
    yield Row(f"API: {len(every):,} reads of {len(samples_s)} kinds, 95th percentile", p95(every))
    for label in sorted(samples_s, key=lambda label: -p95(samples_s[label]))[:SLOWEST_SHOWN]:
        yield Row(f"API: {label}, 95th percentile", p95(samples_s[label]))


def _reads(
    random: Random, jobs: list[str], datasets: list[str], last_run: int
) -> Iterator[tuple[str, str]]:
    job, dataset, run = random.choice(jobs), random.choice(datasets), random.randint(2, last_run)
    at = datetime.now(UTC) - timedelta(days=random.uniform(0, 29))
    span, first = timedelta(hours=random.choice([1, 24, 720])), random.randrange(len(jobs))
    window = {"from": (at - span).isoformat(), "to": at.isoformat()}
    asked: list[tuple[str, dict[str, Any]]] = [
        *((path, {}) for path in ("status", "overview", "failures", "jobs", "datasets")),
        *((path, {}) for path in ("runs", "events", "lineage", "lineage/layout")),
        *((path, {"job": job}) for path in ("why", "runs", "events")),
        *((path, {"name": job}) for path in ("job", "lineage", "lineage/layout")),
        *((f"runs/{{run}}{part}", {}) for part in ("", "/chain", "/relatives", "/log")),
        ("runs", {"state": "failed"}),
        ("diff", {"before": run - 1, "after": run}),
        ("dataset", {"name": dataset}),
        ("impact", {"dataset": dataset}),
        ("timeline", {"job": jobs[first : first + 80], **window}),
        ("lineage/states", {"at": at.isoformat()}),
    ]
    for path, query in asked:
        label = f"`GET {path}{'?' if query else ''}{'&'.join(query)}`"
        yield label, f"{path.format(run=run)}?{urlencode(query, doseq=True)}"


def p95(samples: list[float]) -> float:
    return quantiles(samples, n=20, method="inclusive")[-1]
