"""Importing a large PostgreSQL database, for the first time and again."""

import random
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from benchmarks.report import Row, Size
from benchmarks.servers import server
from benchmarks.tools import SCHED, BenchmarkError, measured, run

TABLES = 4000
COLUMNS = 25
#: They come on top of the tables, and each joins two.
VIEWS = 200

_STATEMENTS_AT_ONCE = 500
_SCHEMAS = ("raw", "staging", "core", "finance", "marketing", "logistics", "support", "sandbox")
#: Each with its Korean, since every fifth comment is in that.
_THINGS = {
    "order": "주문",
    "payment": "결제",
    "customer": "고객",
    "product": "상품",
    "refund": "환불",
    "invoice": "청구서",
    "shipment": "배송",
    "coupon": "쿠폰",
    "review": "후기",
    "store": "매장",
    "session": "세션",
    "campaign": "광고",
    "supplier": "공급사",
    "ticket": "문의",
    "user": "회원",
    "account": "계정",
    "contract": "계약",
    "employee": "직원",
    "device": "기기",
    "stock": "재고",
    "subscription": "구독",
    "warehouse": "창고",
    "settlement": "정산",
    "cart": "장바구니",
    "driver": "기사",
}
_KINDS = (
    *("events", "history", "daily", "monthly", "snapshot", "items", "audit", "summary", "scores"),
    *("by_region", "by_channel", "forecast", "archive", "changes", "features", "cohorts"),
    *("metrics", "errors", "mapping", "latest", "backlog", "targets", "hourly", "exports"),
)
_ASPECTS = {
    "id": ("bigint", "Identifies the {}"),
    "name": ("varchar(200)", "What the {} is called in the app"),
    "status": ("text", "Where the {} is in its life cycle"),
    "amount": ("numeric(14, 2)", "Value of the {} in won, before tax"),
    "count": ("integer", "How many times the {} occurred in the period"),
    "created_at": ("timestamptz", "When the {} was first recorded"),
    "updated_at": ("timestamptz", "When the {} last changed upstream"),
    "date": ("date", "The business day of the {}"),
    "country": ("char(2)", "ISO code of the country of the {}"),
    "is_active": ("boolean", "Whether the {} is still in use"),
    "score": ("double precision", "The model's risk score for the {}"),
    "details": ("jsonb", "Further attributes of the {}, as the source sent them"),
}


def database(repeat: int, _slots: int) -> Iterator[object]:
    trials: dict[str, list[tuple[float, int]]] = {"import": [], "import again": []}
    with warehouse() as url, tempfile.TemporaryDirectory() as scratch:
        for trial in range(repeat):
            (folder := Path(scratch, str(trial))).mkdir()
            run(SCHED, "init", folder=folder)
            run(SCHED, "connection", "add", "dw", url, folder=folder)
            for figures in trials.values():
                seconds, peak, report = measured(folder, "import", "database", "dw")
                if (read := (report["tables"], report["views"])) != (TABLES, VIEWS):
                    raise BenchmarkError(f"the import found other tables and views: {read}")
                figures.append((seconds, peak))
    label = f"{TABLES:,} tables of {COLUMNS} columns and {VIEWS} views in PostgreSQL"
    for what, figures in trials.items():
        yield Row(f"{label}: {what}", statistics.median(seconds for seconds, _ in figures))
        yield Size(f"{label}: {what}, peak memory", max(peak for _, peak in figures))


@contextmanager
def warehouse() -> Iterator[str]:
    """The URL of a server of its own, on loopback."""
    from tests.servers import execute

    script = list(statements(TABLES, VIEWS))
    starts = range(0, len(script), _STATEMENTS_AT_ONCE)
    with server("Postgres") as postgres:
        execute(postgres.url, *(";".join(script[n : n + _STATEMENTS_AT_ONCE]) for n in starts))
        execute(postgres.url, "ANALYZE")
        yield postgres.url


def statements(tables: int, views: int) -> Iterator[str]:
    chance = random.Random(1)
    yield from (f"CREATE SCHEMA {schema}" for schema in _SCHEMAS)
    made = {}
    for schema, thing, kind in chance.sample(list(product(_SCHEMAS, _THINGS, _KINDS)), tables):
        table, others = f"{schema}.{thing}_{kind}", chance.sample(sorted(_THINGS), 4)
        possible = list(product(dict.fromkeys([thing, *others]), _ASPECTS))
        chosen = [possible[0], *chance.sample(possible[1:], COLUMNS - 1)]
        made[table] = [f"{about}_{aspect}" for about, aspect in chosen]
        typed = (f"{about}_{aspect} {_ASPECTS[aspect][0]}" for about, aspect in chosen)
        yield f"CREATE TABLE {table} ({', '.join(typed)})"
        text = (
            f"{thing.title()} {kind.replace('_', ' ')} for {schema}, with the {others[0]} of each"
        )
        yield _comment(f"TABLE {table}", text, thing, chance)
        for about, aspect in chosen:
            text = _ASPECTS[aspect][1].format(about)
            yield _comment(f"COLUMN {table}.{about}_{aspect}", text, about, chance)
    for table in chance.sample(sorted(made), views):
        other = chance.choice(sorted(made))
        selected = [f"a.{name}" for name in made[table][:12]]
        selected += [f"b.{name} AS other_{name}" for name in made[other][:4]]
        yield (
            f"CREATE VIEW {table}_report AS SELECT {', '.join(selected)} FROM {table} a "
            f"LEFT JOIN {other} b ON a.{made[table][0]} = b.{made[other][0]}"
        )


def _comment(target: str, text: str, thing: str, chance: random.Random) -> str:
    korean = f"{_THINGS[thing]} {chance.choice(['정보', '내역', '집계 기준', '원천 값'])}"
    return f"COMMENT ON {target} IS $${korean if chance.random() < 0.2 else text}$$"
