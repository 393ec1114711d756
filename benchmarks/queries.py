"""Importing a warehouse's query history, and asking what lies below one of its tables."""

import csv
import json
import random
import statistics
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.report import Row, Size
from benchmarks.tools import SCHED, BenchmarkError, measured, run

TABLES = 2000
QUERIES = 100_000

_MEASURES = [f"{what}_{unit}" for what in ("gross", "net", "tax", "fee") for unit in ("eur", "usd")]
_LABELS = ("country", "channel", "segment", "plan")
_HEADER = "QUERY_TEXT DATABASE_NAME SCHEMA_NAME SESSION_ID USER_NAME EXECUTION_STATUS START_TIME"
_FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)


def queries(repeat: int, _slots: int) -> Iterator[object]:
    imports, peaks, impacts = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        history = Path(scratch, "history.csv")
        edges = write_history(history, TABLES, QUERIES)
        for trial in range(repeat):
            (folder := Path(scratch, str(trial))).mkdir()
            run(SCHED, "init", folder=folder)
            run(SCHED, "connection", "add", "dw", "--dialect", "snowflake", folder=folder)
            seconds, peak, report = measured(
                folder, "import", "queries", str(history), "--connection=dw"
            )
            if (report["tables"], report["edges"]) != (TABLES, edges):
                raise BenchmarkError(f"the import found another graph: {report}")
            imports.append(seconds)
            peaks.append(peak)
            seconds, _, impact = measured(folder, "impact", f"db://dw/prod.{_table(0)}")
            if not impact["datasets"]:
                raise BenchmarkError("impact found nothing below the first table.")
            impacts.append(seconds)
    label = f"{QUERIES:,} logged queries, {TABLES:,} tables, {edges:,} edges"
    yield Row(f"{label}: import", statistics.median(imports))
    yield Size(f"{label}: peak memory", int(statistics.median(peaks)))
    yield Row(f"{label}: impact", statistics.median(impacts))


def write_history(path: Path, tables: int, count: int) -> int:
    """Each table but the first is written daily from a few before it. Returns the edges."""
    chance = random.Random(1)
    sources = {
        n: chance.sample(range(max(n - 150, 0), n), min(n, 1 + n % 3)) for n in range(1, tables)
    }
    lacking = 2 * tables - sum(map(len, sources.values()))
    for some in [each for each in sources.values() if 0 not in each][:lacking]:
        some.append(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER.split())
        # Newest first, as histories are usually exported.
        for number in reversed(range(count)):
            day, target = divmod(number, tables - 1)
            at = _FIRST_DAY + timedelta(days=day, seconds=target * 30)
            text = _query(target + 1, sources[target + 1], at, chance)
            writer.writerow(
                [text, "PROD", "PUBLIC", number // 5, f"TEAM_{target // 50}", "SUCCESS", at]
            )
    return sum(map(len, sources.values()))


def _table(number: int) -> str:
    return f"layer_{number // 400}.table_{number}"


def _query(target: int, sources: list[int], at: datetime, chance: random.Random) -> str:
    parts = [f"part_{n} AS (\n{_part(source, at, chance)}\n)" for n, source in enumerate(sources)]
    sums = [
        " + ".join(f"COALESCE(p{n}.{measure}, 0)" for n in range(len(sources))) + f" AS {measure}"
        for measure in _MEASURES
    ]
    selected = ",\n  ".join(["p0.account_id", "p0.day", *(f"p0.{each}" for each in _LABELS), *sums])
    joins = "".join(
        f"\nLEFT JOIN part_{n} p{n} ON p{n}.account_id = p0.account_id AND p{n}.day = p0.day"
        for n in range(1, len(sources))
    )
    query = f"WITH {', '.join(parts)}\nSELECT\n  {selected}\nFROM part_0 p0{joins}"
    columns = ", ".join(["account_id", "day", *_LABELS, *_MEASURES])
    head = f"INSERT INTO {_table(target)} ({columns})"
    if target % 4 == 0:
        head = f"CREATE OR REPLACE TABLE {_table(target)} AS"
    note = json.dumps({"job": f"load_{target}", "run": f"{chance.getrandbits(64):x}"})
    return f"/* {note} */\n{head}\n{query}\nWHERE p0.net_eur > {chance.random():.4f} -- {at:%F}"


def _part(source: int, at: datetime, chance: random.Random) -> str:
    sums = ",\n    ".join(
        f"SUM(CASE WHEN state = 'paid' THEN {each} ELSE 0 END) AS {each}" for each in _MEASURES
    )
    shops = ", ".join(str(chance.randrange(10**6)) for _ in range(chance.randint(1, 20)))
    return (
        f"  SELECT account_id, day, {', '.join(_LABELS)},\n    {sums}\n  FROM {_table(source)}\n"
        f"  WHERE day BETWEEN '{at - timedelta(days=7):%F}' AND '{at:%F}' AND shop IN ({shops})\n"
        "  GROUP BY 1, 2, 3, 4, 5, 6"
    )
