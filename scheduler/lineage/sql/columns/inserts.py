"""Statements that add rows: INSERT in all its forms, and upserts."""

from sqlglot import exp

from scheduler.lineage.sql.columns.changes import assign, returned, target_scope
from scheduler.lineage.sql.columns.expressions import EXCLUDED, sources_of, survey
from scheduler.lineage.sql.columns.fields import STAR, Field, Shape, fill, omit
from scheduler.lineage.sql.columns.queries import from_scope
from scheduler.lineage.sql.columns.scopes import Scope
from scheduler.lineage.sql.columns.tables import add_joined, column_aliases
from scheduler.lineage.sql.columns.targets import create_table, insert_rows, table_and_names


def insert(statement: exp.Insert, scope: Scope, values: list[Field] | None = None) -> list[Field]:
    if values is None:
        query = statement.expression or statement.args.get("source")
        values = scope.read(query) if query else []
    table, names = table_and_names(statement.this, scope)
    if table is None:
        return []
    if not names and scope.reading.context.relation_of(table).is_location:
        create_table(table, values, scope)
        return []
    inner, target = target_scope(table, scope)
    static, dynamic = _partitions(table, statement, scope)
    if statement.args.get("by_name"):
        rows = values
    else:
        rows = _placed(values, names or column_aliases(table, scope), target, static, dynamic)
    inserted = insert_rows(target, [*rows, *static], scope)
    if conflict := statement.args.get("conflict"):
        _upsert(statement, conflict, inserted, table, scope)
    return returned(statement, target, inner)


def insert_many(statement: exp.MultitableInserts, scope: Scope) -> None:
    """Snowflake's and Oracle's INSERT ALL."""
    source = statement.args["source"]
    for branch in statement.expressions:
        if isinstance(branch, exp.ConditionalInsert):
            inner = scope.child()
            inner.add([], Shape(scope.read(source)))
            survey([branch.expression], inner)
            insert(branch.this, inner, None if branch.this.expression else inner.row.fields)


def _partitions(
    table: exp.Table, statement: exp.Insert, scope: Scope
) -> tuple[list[Field], list[str]]:
    """The partition columns that are given a value, and the names of those that are not."""
    clause = table.args.get("partition") or statement.args.get("partition")
    if not clause or scope.habits.family not in ("hive", "spark2"):
        return [], []
    spell, parts = scope.habits.spell, clause.expressions
    given = (part for part in parts if isinstance(part, exp.EQ))
    static = [Field(spell(part.this), sources_of(part.expression, scope)) for part in given]
    return static, [spell(part) for part in parts if not isinstance(part, exp.EQ)]


def _placed(
    values: list[Field], names: list[str], target: Shape, static: list[Field], dynamic: list[str]
) -> list[Field]:
    """The values under the names of the columns that they go into."""
    if not names and not target.stars:
        names = [field.name for field in omit(target.fields, (field.name for field in static))]
    if names:
        taken = {name.lower() for name in names}
        names = [*names, *(name for name in dynamic if name.lower() not in taken)]
        is_counted = not any(value.is_star for value in values)
        return fill(names[: len(values)] if is_counted else names, values)
    # The target's columns are unknown, but the last values are those of its dynamic partitions.
    values = list(values)
    for back, name in enumerate(reversed(dynamic), 1):
        if back > len(values) or values[-back].is_star:
            break
        values[-back] = Field(name, values[-back].sources)
    return values


def _upsert(
    statement: exp.Insert, conflict: exp.Expr, inserted: list[Field], table: exp.Table, outer: Scope
) -> None:
    query, spare = statement.expression, []
    if conflict.args.get("duplicate") and isinstance(query, exp.Select):
        # MySQL lets the assignments name the tables that were selected from.
        outer = from_scope(query, outer)
        add_joined(query, outer)
        spare = omit(outer.row.fields, (field.name for field in inserted))
    scope, target = target_scope(table, outer)
    proposed = Shape(field._replace(name=field.name or STAR) for field in inserted)
    scope.qualify([EXCLUDED], Shape(proposed.fields, beyond=Field(STAR)))
    if isinstance(query, exp.Values):
        renamed = fill(column_aliases(query, scope), inserted)
        spare = omit(renamed, (field.name for field in inserted))
        scope.qualify([query.alias], Shape(renamed or proposed.fields, beyond=Field(STAR)))
    scope.spare.extend(spare)
    assign(conflict.expressions, target, scope)
