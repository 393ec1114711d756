"""Putting fields into what a statement writes."""

from sqlglot import exp

from scheduler.lineage.sql.columns.fields import SOME, STAR, Field, Shape, omit, rename
from scheduler.lineage.sql.columns.scopes import Scope


def table_and_names(node: exp.Expr | None, scope: Scope) -> tuple[exp.Table | None, list[str]]:
    """The parts of `table (column, …)`."""
    names = []
    if isinstance(node, exp.Schema):
        kinds = (exp.Identifier, exp.Column, exp.ColumnDef)
        names = [scope.habits.spell(each) for each in node.expressions if isinstance(each, kinds)]
        node = node.this
    return (node if isinstance(node, exp.Table) else None), names


def insert_rows(target: Shape, rows: list[Field], scope: Scope) -> list[Field]:
    """Write each field to the target's column of the same name, and give what was written."""
    if not target.stars and any(field.is_star for field in rows):
        given = Shape(rows)
        rows = [field for column in target.fields for field in given.find(column.name)]
    for field in rows:
        is_named = field.name and not field.is_star
        columns = target.find(field.name) if is_named else target.stars
        for column in columns[:1]:
            write(column, field, scope)
    return rows


def write(column: Field, value: Field, scope: Scope) -> None:
    """A target's column is itself a field, made from the stored column that takes the value."""
    for relation, name in column.sources:
        scope.reading.write(relation, [Field(STAR if name == SOME else name, value.sources)])


def create_table(node: exp.Expr | None, fields: list[Field], scope: Scope) -> None:
    table, names = table_and_names(node, scope)
    if table is None:
        return
    if scope.habits.family == "mysql" and node and node.find(exp.ColumnDef):
        # The query's columns come after those that are only declared.
        fields = [*omit(map(Field, names), (field.name for field in fields)), *fields]
    else:
        fields = rename(fields, names)
    scope.reading.create(scope.reading.context.relation_of(table), _all_named(fields))


def _all_named(fields: list[Field]) -> list[Field]:
    """An expression without a name is called after its place, if a star does not hide that."""
    counted = next((i for i, field in enumerate(fields) if field.is_star), len(fields))
    return [
        field._replace(name=field.name or (f"_c{i}" if i < counted else STAR))
        for i, field in enumerate(fields)
    ]
