"""Profiling a Parquet file, beside the same query in DuckDB alone."""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.report import Row
from benchmarks.tools import SCHED, run, timed_s
from scheduler.operations.catalog.profiles.profiling import profile as take_profile
from scheduler.operations.workspace import Workspace

ROWS = int(os.environ.get("PROFILE_ROWS", 10_000_000))
TARGET = 1.5

_ORDERS = """
SELECT i AS id, (hash(i, 1) % 1000000)::BIGINT AS customer_id,
    CASE WHEN i % 50 > 0 THEN (hash(i, 2) % 100000) / 100 END AS amount,
    (1 + hash(i, 3) % 9)::INTEGER AS quantity,
    TIMESTAMP '2026-01-01' + to_seconds(i * 3) AS ordered_at,
    ['new', 'paid', 'sent', 'returned'][1 + (hash(i, 4) % 4)::INTEGER] AS status,
    'sku-' || hash(i, 5) % 50000 AS sku,
    CASE WHEN i % 20 > 0 THEN 'user' || hash(i, 1) % 1000000 || '@example.com' END AS email
FROM range({rows}) AS numbers(i)
"""
_RANGED, _TEXTS = (
    ("id", "customer_id", "amount", "quantity", "ordered_at"),
    ("status", "sku", "email"),
)
_MEASURES = ", ".join(
    [f"count({name}), min({name}), max({name})" for name in _RANGED]
    + [f"count({name}), count(DISTINCT {name})" for name in _TEXTS]
)
_ALONE = "import duckdb, sys; print(duckdb.connect().execute(sys.argv[1]).fetchall())"


def profile(repeat: int, _slots: int) -> Iterator[object]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        path = folder / "orders.parquet"
        _query(f"COPY ({_ORDERS.format(rows=ROWS)}) TO '{path}'")
        run(SCHED, "init", folder=folder)
        same = f"SELECT count(*), {_MEASURES} FROM '{path}'"
        yield _compared(
            "the command beside a Python process",
            repeat,
            partial(run, SCHED, "profile", path.name, "--json", folder=folder),
            partial(run, sys.executable, "-c", _ALONE, same),
        )
        in_process = partial(take_profile, Workspace(folder, folder), path.name)
        yield _compared("in one process", repeat, in_process, partial(_query, same))


def _query(sql: str) -> None:
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false").execute(sql).fetchall()


def _compared(
    how: str, repeat: int, ours: Callable[[], object], alone: Callable[[], object]
) -> Row:
    """In turns, after one of each to warm the caches."""
    trials = [(timed_s(ours), timed_s(alone)) for _ in range(repeat + 1)][1:]
    own_s, alone_s = map(statistics.median, zip(*trials, strict=True))
    return Row(
        f"Profile {ROWS:,} rows of Parquet, {how}: DuckDB alone takes {alone_s:.2f} s "
        f"({own_s / alone_s:.2f} times that, target {TARGET})",
        own_s,
    )
