"""The rules that judge each row by itself, as conditions that can share one pass."""

from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import ColumnElement, String, and_, case, func, literal, literal_column, or_

from scheduler.catalog.checks import rules as r
from scheduler.catalog.checks.expressions import as_number, as_text, exactly, matching, number
from scheduler.catalog.data.shapes import Column, Data
from scheduler.core.units import listed

Condition = ColumnElement[bool]

ZERO: ColumnElement[int] = literal_column("0")
ONE: ColumnElement[int] = literal_column("1")
#: A file's column of these words is read as true and false.
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}


class RowTest(NamedTuple):
    columns: list[Column]
    #: 1 for a row that breaks the rule, and else 0.
    violation: ColumnElement[int]
    #: What such a row has, like "no id".
    fault: str


def column_in(data: Data, column: r.Column) -> Column:
    return data.column(".".join(column.parts))


def row_test(rule: r.RowRule, data: Data) -> RowTest:
    if isinstance(rule, r.NotNull):
        columns = [column_in(data, each) for each in rule.columns]
        lacks = or_(*(each.value.is_(None) for each in columns))
        names = listed(each.path for each in columns).replace(" and ", " or ")
        return RowTest(columns, case((lacks, ONE), else_=ZERO), f"no {names}")
    column, dialect = column_in(data, rule.column), data.dialect
    match rule:
        case r.Between():
            holds, fault = _between(rule, column, dialect), _outside(rule)
        case r.OneOf():
            holds, fault = _one_of(rule, column, dialect), "outside the listed values"
        case r.Matches():
            holds, fault = _matches(rule, column, dialect), "outside the pattern"
    # A condition that comes out null, as for a word among numbers, does not hold.
    violation = case((column.value.is_(None), ZERO), (holds, ZERO), else_=ONE)
    return RowTest([column], violation, f"{column.path} {fault}")


def _outside(rule: r.Between) -> str:
    ends = (f"{word} {end}" for word, end in (("from", rule.low), ("to", rule.high)) if end)
    return f"outside the range {' '.join(ends)}"


def _between(rule: r.Between, column: Column, dialect: str) -> Condition:
    bounds = [bound for bound in (rule.low, rule.high) if bound]
    kinds = {bound.kind for bound in bounds}
    are_codes = column.kind == "text" and all(bound.is_quoted for bound in bounds)
    if kinds == {"number"} and not are_codes:
        low, high = (bound.number if bound else None for bound in (rule.low, rule.high))
        return _number_between(column, low, high, dialect)
    if kinds == {"time"}:
        return _time_between(rule, column, dialect)
    text = exactly(as_text(column, dialect), dialect)
    tests = [text >= _text(rule.low.text)] if rule.low else []
    return and_(*tests, *([text <= _text(rule.high.text)] if rule.high else []))


def _number_between(
    column: Column, low: Decimal | None, high: Decimal | None, dialect: str
) -> Condition:
    value = as_number(column, dialect)
    tests = [] if low is None else [value >= number(low, dialect)]
    if high is not None:
        tests.append(value <= number(high, dialect))
    elif dialect in ("duckdb", "postgresql"):  # where NaN is above every number
        tests.append(value <= literal(float("inf")))
    return and_(*tests)


def _time_between(rule: r.Between, column: Column, dialect: str) -> Condition:
    """As ISO text, which all can give. A day as the upper bound takes in all of that day."""
    text = as_text(column, dialect)
    is_time = column.kind == "time" and dialect != "sqlite"
    tests = [] if is_time else [matching(text, r.ISO_TIME, dialect)]
    spaced = text if is_time else func.replace(text, "T", " ")
    if rule.low:
        tests.append(spaced >= _text(str(rule.low.time).removesuffix(" 00:00:00")))
    if rule.high:
        last = str(rule.high.time)
        tests.append(func.substr(spaced, ONE, literal_column(str(len(last)))) <= _text(last))
    return and_(*tests)


def _one_of(rule: r.OneOf, column: Column, dialect: str) -> Condition:
    texts = [value.text for value in rule.values]
    truths = sorted({_TRUTHS[text.lower()] for text in texts if text.lower() in _TRUTHS})
    if column.type.upper().startswith("BOOL") and truths:
        return column.value.in_(truths)
    is_listed = exactly(as_text(column, dialect), dialect).in_([*map(_text, texts)])
    numbers = [number(v.number, dialect) for v in rule.values if v.number is not None]
    if column.kind == "number" and numbers:
        return or_(as_number(column, dialect).in_(numbers), is_listed)
    return is_listed


def _matches(rule: r.Matches, column: Column, dialect: str) -> Condition:
    return matching(as_text(column, dialect), rule.pattern, dialect)


def _text(text: str) -> ColumnElement[str]:
    return literal(text, String)
