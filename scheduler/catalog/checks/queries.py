"""The rules that ask the data a question. Samples are fetched only for a failure."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, func, null, select, union_all

from scheduler.catalog.checks import rules as r
from scheduler.catalog.checks.expressions import Expression, as_number, as_text, exactly
from scheduler.catalog.checks.row_rules import ONE, ZERO, RowTest, column_in
from scheduler.catalog.checks.rulings import (
    MOST_SAMPLE_COLUMNS,
    MOST_SAMPLES,
    of_rows,
    samples_of,
)
from scheduler.catalog.data.opening import together
from scheduler.catalog.data.shapes import Column, Data
from scheduler.catalog.data.source import Source
from scheduler.core.checks import Ruling
from scheduler.core.units import counted, listed


def count(data: Data, tests: Sequence[RowTest]) -> list[int]:
    """The rows, and then the violations of each test, from one pass."""
    sums = (func.sum(test.violation) for test in tests)
    [counts] = data.rows(select(func.count(), *sums).select_from(data.table))
    return [int(each or 0) for each in counts]


def of_test(data: Data, test: RowTest, rows: int, violations: int) -> Ruling:
    if not violations:
        return of_rows(rows, 0, test.fault)
    # The columns that it tests come first, and those that tell which row it is follow.
    others = (each for each in data.columns if each.path in data.table.c)
    shown = [*{each.path: each for each in (*test.columns, *others)}.values()][:MOST_SAMPLE_COLUMNS]
    query = select(*(each.value for each in shown)).where(test.violation == ONE)
    samples = samples_of([each.path for each in shown], data.rows(query.limit(MOST_SAMPLES)))
    return of_rows(rows, violations, test.fault, samples)


def unique(data: Data, rule: r.Unique, rows: int) -> Ruling:
    columns = [column_in(data, each) for each in rule.columns]
    keys = [_key(each, each, data.dialect).label(f"key_{i}") for i, each in enumerate(columns)]
    complete = select(*keys).where(*(each.value.is_not(None) for each in columns)).subquery()
    repeated = (
        select(*complete.c, func.count().label("n"))
        .group_by(*complete.c)
        .having(func.count() > ONE)
    )
    names = [each.path for each in columns]
    return _of_groups(data, repeated, names, rows, f"the same {listed(names)} as another")


def references(data: Data, rule: r.References, other: Source, rows: int) -> Ruling:
    """Grouping both sides needs no index, which a join on converted values would lack."""
    paths = [".".join(each.parts) for each in (rule.column, rule.key)]
    with together(data, paths[:1], other, paths[1:]) as (child, parent):
        column, key, dialect = child.column(paths[0]), parent.column(paths[1]), child.dialect
        used, known = _key(column, key, dialect), _key(key, column, dialect)
        shown = as_text(column, dialect).label("shown")
        both = union_all(
            select(used.label("k"), shown, ZERO.label("is_known")).where(column.value.is_not(None)),
            select(known, null(), ONE).where(known.is_not(None)),
        ).subquery()
        orphans = (
            select(func.min(both.c.shown).label("value"), func.count().label("n"))
            .group_by(both.c.k)
            .having(func.max(both.c.is_known) == ZERO)
        )
        fault = f"{column.path} not found in {key.path} of {rule.dataset}"
        return _of_groups(child, orphans, [column.path], rows, fault)


def sql(data: Data, rule: r.Sql, rows: int) -> Ruling:
    answer = data.ask(rule.query, MOST_SAMPLES)
    summary = f"the query returned {counted(answer.total, 'row')}"
    if not answer.total:
        return Ruling("passed", summary, rows, 0)
    return Ruling("failed", summary, rows, answer.total, samples_of(answer.columns, answer.rows))


def _key(column: Column, other: Column, dialect: str) -> Expression:
    """The column in the form in which it can be compared with the other."""
    if column.kind == other.kind != "text":
        return column.value
    if "number" in (column.kind, other.kind):
        return as_number(column, dialect)
    return exactly(as_text(column, dialect), dialect)


def _of_groups(
    data: Data, groups: Select[*tuple[Any, ...]], names: list[str], rows: int, fault: str
) -> Ruling:
    """Each group is some values, and `n`, the number of rows that have them."""
    found = groups.subquery()
    [(violations,)] = data.rows(select(func.sum(found.c.n)))
    if not violations:
        return of_rows(rows, 0, fault)
    commonest = data.rows(select(found).order_by(found.c.n.desc(), *found.c).limit(MOST_SAMPLES))
    return of_rows(rows, int(violations), fault, samples_of([*names, "(rows)"], commonest))
