"""Measuring a dataset's columns in one query, where the data lies."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BINARY, ColumnElement, String, cast, func, literal_column, or_, select

from scheduler.catalog.data.shapes import Column, Data
from scheduler.catalog.data.source import DataError
from scheduler.catalog.profiles.values import LONGEST_TEXT, as_json, time_as_json
from scheduler.core.errors import nearest
from scheduler.core.profiles import MEASURES, Choice, ColumnProfile, Value

MOST_COLUMNS = 5000
SAMPLES = 5
_SAMPLED_ROWS = 200
#: PostgreSQL gives 1,664 results at most, and a column has up to four.
_COLUMNS_PER_QUERY = 400
_USUAL = {
    "number": ("range", "samples"),
    "time": ("range", "samples"),
    "text": ("distinct", "samples"),
    "other": ("samples",),
}
_BYTES = re.compile(r"(\w*BLOB|BYTEA|\w*BINARY)\b(?!\[)")

Expression = ColumnElement[Any]


class _Wanted(NamedTuple):
    column: Column
    measures: Sequence[str]


def measure(data: Data, chosen: Sequence[Choice]) -> tuple[int, list[ColumnProfile]]:
    """The rows, and the chosen columns or else all. A very wide table takes several queries."""
    wanted = [_wanted(data, each) for each in chosen]
    wanted = wanted or [_Wanted(column, _USUAL[column.kind]) for column in data.columns]
    if len(wanted) > MOST_COLUMNS:
        raise DataError(
            f"{data.source.name} has over {MOST_COLUMNS:,} columns. Choose some with "
            f"{data.source.setting('--profile-columns', 'a,b')}."
        )
    rows, profiles = 0, []
    for start in range(0, len(wanted) or 1, _COLUMNS_PER_QUERY):
        rows, some = _measured(data, wanted[start : start + _COLUMNS_PER_QUERY])
        profiles += some
    return rows, profiles


def _wanted(data: Data, choice: Choice) -> _Wanted:
    name, _, tail = choice.column.rpartition(":")
    paths = {each.path for each in data.columns}
    if name in paths and choice.column not in paths:
        remedy = nearest(tail, MEASURES, f"Join any of {', '.join(MEASURES)} with +.")
        raise DataError(f'"{tail}" names no measure of column "{name}". {remedy}')
    column = data.column(choice.column)
    measures = choice.measures or _USUAL[column.kind]
    if column.kind == "other" and "range" in measures:
        raise DataError(
            f'column "{column.path}" is a {column.type}, which has no range. Drop that.'
        )
    return _Wanted(column, measures)


def _measured(data: Data, wanted: Sequence[_Wanted]) -> tuple[int, list[ColumnProfile]]:
    asked = [_aggregates(data, each) for each in wanted]
    aggregates = (aggregate for each in asked for aggregate in each.values())
    [(rows, *flat)] = data.rows(select(func.count(), *aggregates).select_from(data.table))
    results = iter(flat)
    found = [{key: next(results) for key in each} for each in asked]
    columns = [each.column for each in wanted]
    _pass_over_nan(data, columns, found)
    pairs = zip(wanted, found, strict=True)
    samples = _samples(data, [w.column for w, f in pairs if "samples" in w.measures and f["count"]])
    return rows, [
        ColumnProfile(
            column.path,
            column.type,
            rows - figures["count"],
            distinct=figures.get("distinct"),
            samples=samples.get(column.path, []),
            **{k: _shown(column, figures[k]) for k in ("min", "max") if figures.get(k) is not None},
        )
        for column, figures in zip(columns, found, strict=True)
    ]


def _aggregates(data: Data, wanted: _Wanted) -> dict[str, Expression]:
    column, measures = wanted
    value = column.value
    found: dict[str, Expression] = {"count": func.count(value)}
    if "range" in measures:
        found |= {
            "min": _fetchable(column, func.min(value)),
            "max": _fetchable(column, func.max(value)),
        }
    if "distinct" in measures:
        # MySQL would take "a", "A" and "ä" for one.
        is_lax = data.dialect == "mysql" and column.kind == "text"
        found["distinct"] = func.count((cast(value, BINARY) if is_lax else value).distinct())
    return found


def _fetchable(column: Column, value: Expression) -> Expression:
    """Python has no place for some times, such as infinity, and text may be huge."""
    if column.kind == "time":
        return cast(value, String)
    if column.kind == "text":
        first, length = (literal_column(str(n), String) for n in (1, LONGEST_TEXT + 1))
        return func.substr(cast(value, String), first, length)
    return value


def _pass_over_nan(data: Data, columns: Sequence[Column], found: Sequence[dict[str, Any]]) -> None:
    """NaN sorts above all numbers. It is rare, so it is cheaper to ask again than to test each."""
    pairs = zip(columns, found, strict=True)
    if hidden := [(c, f) for c, f in pairs if f.get("max") != f.get("max")]:
        largest = (func.max(func.nullif(c.value, literal_column("'NaN'"))) for c, _ in hidden)
        for (_, figures), value in zip(hidden, data.rows(select(*largest))[0], strict=True):
            figures["max"] = figures["max"] if value is None else value


def _samples(data: Data, columns: Sequence[Column]) -> dict[str, list[Value]]:
    """From the first rows, and for columns that are null in those, from the first that are not."""
    samples: dict[str, list[Value]] = {}
    for _ in range(3):
        if not (lacking := [each for each in columns if not samples.get(each.path)]):
            break
        query = select(*(_sampled(data, each) for each in lacking)).limit(_SAMPLED_ROWS)
        if samples:
            query = query.where(or_(*(each.value.is_not(None) for each in lacking)))
        rows = data.rows(query)
        for position, column in enumerate(lacking):
            values = (_sample(column, row[position]) for row in rows if row[position] is not None)
            samples[column.path] = list(dict.fromkeys(values))[:SAMPLES]
    return samples


def _sampled(data: Data, column: Column) -> Expression:
    if _BYTES.match(column.type):
        return (func.octet_length if data.dialect == "duckdb" else func.length)(column.value)
    is_printable = data.dialect in ("duckdb", "postgresql") and column.type != "BOOLEAN"
    if column.kind == "other" and is_printable:
        column = column._replace(kind="text")
    return _fetchable(column, column.value).label(None)


def _sample(column: Column, value: Any) -> Value:
    return f"({value:,} bytes)" if _BYTES.match(column.type) else _shown(column, value)


def _shown(column: Column, value: Any) -> Value:
    return time_as_json(value) if column.kind == "time" else as_json(value)
