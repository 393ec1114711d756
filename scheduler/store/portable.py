"""The parts of queries that SQLite and PostgreSQL would otherwise take differently."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, Row, Select, Text, bindparam, literal
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

_ROWS_AT_ONCE = 500


class Truncated(FunctionElement[float]):
    """A number without its fraction. A cast to an integer rounds on PostgreSQL."""

    type = Double()
    inherit_cache = True


@compiles(Truncated, "sqlite")
def _by_cast(number: Truncated, compiler: SQLCompiler, **more: Any) -> str:
    return f"CAST({compiler.process(number.clauses, **more)} AS INTEGER)"


@compiles(Truncated)
def _by_function(number: Truncated, compiler: SQLCompiler, **more: Any) -> str:
    return f"trunc({compiler.process(number.clauses, **more)})"


def among(column: ColumnElement[Any], values: Collection[int | str]) -> ColumnElement[bool]:
    """A database takes only so many parameters, so texts go as one, and numbers are written out."""
    if isinstance(next(iter(values), None), str):
        texts = _Texts(literal(json.dumps(list(values)), Text))
        return _Picked(column, texts).as_comparison(1, 2)
    return column.in_(bindparam(None, list(values), expanding=True, literal_execute=True))


class _Texts(FunctionElement[str]):
    """A subquery for those of a JSON array."""

    inherit_cache = True


@compiles(_Texts, "sqlite")
def _by_each(texts: _Texts, compiler: SQLCompiler, **more: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(texts.clauses, **more)}))"


@compiles(_Texts)
def _by_elements(texts: _Texts, compiler: SQLCompiler, **more: Any) -> str:
    return f"(SELECT json_array_elements_text({compiler.process(texts.clauses, **more)}::json))"


def unindexed(column: ColumnElement[int]) -> ColumnElement[int]:
    """Keeps the database off this column's index, which it would prefer to a better one."""
    return column + 0


def picked(column: ColumnElement[int], few: Select[int]) -> ColumnElement[bool]:
    """Joins each outer row to the few rows that a subquery picks for it, by seeking them.

    Given `IN` or `=`, PostgreSQL reads the whole table, and may run the subquery for every pair.
    """
    return _Picked(column, few.scalar_subquery()).as_comparison(1, 2)


class _Picked(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Picked, "sqlite")
def _by_in(picking: _Picked, compiler: SQLCompiler, **more: Any) -> str:
    return "{} IN {}".format(*(compiler.process(each, **more) for each in picking.clauses))


@compiles(_Picked)
def _by_array(picking: _Picked, compiler: SQLCompiler, **more: Any) -> str:
    return "{} = ANY (ARRAY{})".format(
        *(compiler.process(each, **more) for each in picking.clauses)
    )


@contextmanager
def streamed(
    connection: Connection, query: Select[*tuple[Any, ...]]
) -> Iterator[Iterator[Row[*tuple[Any, ...]]]]:
    """For a reader that may stop early. PostgreSQL would send all of the rows first."""
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield iter(result)
