"""The columns that a statement writes.

COPY, SELECT INTO, clones and the like never get here: `verbs/` makes a CREATE or an INSERT of each.
"""

from sqlglot import exp

from scheduler.lineage.sql.columns.changes import merge, update
from scheduler.lineage.sql.columns.context import Context
from scheduler.lineage.sql.columns.ctes import with_ctes
from scheduler.lineage.sql.columns.fields import Field
from scheduler.lineage.sql.columns.inserts import insert, insert_many
from scheduler.lineage.sql.columns.queries import query_fields
from scheduler.lineage.sql.columns.reading import Reading
from scheduler.lineage.sql.columns.scopes import Scope
from scheduler.lineage.sql.columns.targets import create_table
from scheduler.lineage.sql.results import Column

_QUERIES = (exp.Query, exp.Values, exp.Table, exp.Pivot)


def columns_written(statement: exp.Expr, context: Context) -> dict[Column, list[Column]]:
    """For each column that the statement writes, in the target's order, its sources."""
    if _only_reads(statement):
        return {}
    reading = _pass(statement, Reading(context))
    if reading.in_doubt:
        survey = _pass(statement, Reading(context, reading.revealed, surveying=True))
        reading = _pass(statement, Reading(context, survey.revealed))
    return reading.written()


def _pass(statement: exp.Expr, reading: Reading) -> Reading:
    Scope(reading, _read).read(statement)
    return reading


def _only_reads(statement: exp.Expr) -> bool:
    if not isinstance(statement, exp.Query):
        return False
    return all(isinstance(cte.this, exp.Query) for cte in statement.ctes)


def _read(node: exp.Expr, outer: Scope) -> list[Field]:
    """Note what a statement or a query writes, and give the fields that it returns."""
    scope = with_ctes(node, outer)
    if isinstance(node, exp.Insert):
        return insert(node, scope)
    if isinstance(node, exp.Update | exp.Delete):
        return update(node, scope)
    if isinstance(node, exp.Merge):
        return merge(node, scope)
    if isinstance(node, exp.MultitableInserts):
        insert_many(node, scope)
    elif isinstance(node, exp.Create) and isinstance(node.expression, _QUERIES):
        create_table(node.this, scope.read(node.expression), scope)
    return query_fields(node, scope)
