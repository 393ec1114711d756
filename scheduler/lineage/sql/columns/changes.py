"""Statements that change rows in place: UPDATE, MERGE and DELETE."""

from collections.abc import Iterable, Iterator

from sqlglot import exp
from sqlglot.helper import ensure_list

from scheduler.lineage.sql.columns.expressions import path_of, sources_of, survey
from scheduler.lineage.sql.columns.fields import Field, Shape, by_position, fill
from scheduler.lineage.sql.columns.projections import project
from scheduler.lineage.sql.columns.queries import row_fields, table_scope
from scheduler.lineage.sql.columns.scopes import Scope
from scheduler.lineage.sql.columns.stars import without_excluded
from scheduler.lineage.sql.columns.tables import add_joined, add_shape, add_table, is_bracketed_join
from scheduler.lineage.sql.columns.targets import insert_rows, write


def target_scope(table: exp.Expr, outer: Scope) -> tuple[Scope, Shape]:
    """A scope of the table that is written, and that table's columns."""
    scope = outer.child()
    # Only T-SQL writes through a CTE. Elsewhere one of the same name does not hide the table.
    through_cte = scope.habits.family == "tsql" and not table.args.get("db")
    if not isinstance(table, exp.Table):
        shape = Shape(outer.read(table))
    elif through_cte and (fields := scope.cte(table.name)) is not None:
        shape = Shape(fields)
    else:
        shape = scope.reading.stored(scope.reading.context.relation_of(table))
    add_shape(table, shape, scope)
    return scope, shape


def update(statement: exp.Update | exp.Delete, outer: Scope) -> list[Field]:
    table, clause = statement.this, statement.args.get("from_")
    if not isinstance(table, exp.Expr):
        return []
    others = [clause.this] if clause else statement.args.get("using") or []
    if others and isinstance(table, exp.Table) and _is_among(table, others[0], outer):
        scope = table_scope(others[0], outer)
        target = scope.table([part.name for part in table.parts]) or target_scope(table, outer)[1]
    else:
        scope, target = target_scope(table, outer)
        add_joined(table, scope)
        for other in others:
            add_table(other, scope)
    add_joined(statement, scope)
    survey([statement.args.get("where")], scope)
    assign(statement.expressions, target, scope, any_table=bool(table.args.get("joins")))
    return returned(statement, target, scope)


def _is_among(table: exp.Table, source: exp.Expr, scope: Scope) -> bool:
    """Whether the target is only a mention of a table in FROM, as in T-SQL."""
    if table.alias:
        return False
    name = table.name.lower()
    for other in _joined(source):
        if not table.db and other.alias.lower() == name:
            return True
        if isinstance(other, exp.Table) and other.name.lower() == name:
            same = not table.db or not other.db or table.db.lower() == other.db.lower()
            if same and scope.habits.family == "tsql":
                return True
    return False


def _joined(source: exp.Expr) -> Iterator[exp.Expr]:
    yield from _joined(source.this) if is_bracketed_join(source) else [source]
    for join in source.args.get("joins") or []:
        yield from _joined(join.this)


def merge(statement: exp.Merge, outer: Scope) -> list[Field]:
    if not all(map(statement.args.get, ("this", "using", "whens"))):
        return []
    alone, target = target_scope(statement.this, outer)
    source = table_scope(statement.args["using"], outer)
    both, _ = target_scope(statement.this, source)
    both.row.extend(source.row.fields)
    survey([statement.args.get("on")], both)
    for when in statement.args["whens"].expressions:
        action = when.args.get("then")
        unmatched = alone if when.args.get("source") else source
        scope = both if when.args.get("matched") else unmatched
        survey([when.args.get("condition")], scope)
        if isinstance(action, exp.Insert):
            _merge_insert(action, target, source)
        elif isinstance(action, exp.Update):
            changes = ensure_list(action.args.get("expressions"))
            if changes and not isinstance(changes[0], exp.Star):
                assign(changes, target, scope)
            else:
                _copy_row(changes[0] if changes else None, target, source)
    return returned(statement, target, both)


def _merge_insert(action: exp.Insert, target: Shape, source: Scope) -> None:
    if not isinstance(action.expression, exp.Tuple | exp.Paren):
        # The parser takes DEFAULT VALUES for a list of columns without values.
        if not action.expression and not isinstance(action.this, exp.Tuple):
            _copy_row(action.this, target, source)
        return
    values = project(action.expression.expressions or [action.expression.this], source)
    if isinstance(action.this, exp.Tuple):
        names = [source.habits.spell(column) for column in action.this.expressions]
        insert_rows(target, fill(names, values), source)
    else:
        _insert_in_order(values, target, source)


def _copy_row(star: exp.Expr | None, target: Shape, source: Scope) -> None:
    """`SET *` and `INSERT *` go by name; `INSERT ROW` and the bare forms by position."""
    if not isinstance(star, exp.Star):
        _insert_in_order(source.row.fields, target, source)
        return
    fields = without_excluded(source.row.fields, star, source)
    known = [
        field for field in fields if target.stars or field.is_star or target.listed(field.name)
    ]
    insert_rows(target, known, source)


def _insert_in_order(values: list[Field], target: Shape, scope: Scope) -> None:
    names = [field.name for field in target.fields]
    insert_rows(target, values if target.stars else fill(names, values), scope)


def assign(
    assignments: Iterable[exp.Expr], target: Shape, scope: Scope, *, any_table: bool = False
) -> None:
    for assignment in assignments:
        if not isinstance(assignment, exp.EQ):
            continue
        left, right = assignment.this, assignment.expression
        if isinstance(left, exp.Tuple):
            slots = left.expressions
            values = by_position([Field("") for _ in slots], row_fields(right, scope))
        else:
            slots, values = [left], [Field("", sources_of(right, scope))]
        for slot, value in zip(slots, values, strict=True):
            if column := _assigned(slot, target, scope, any_table):
                write(column, value, scope)


def _assigned(slot: exp.Expr, target: Shape, scope: Scope, any_table: bool) -> Field | None:
    """The column on the left of an assignment, which may set only an element or a field of it."""
    while isinstance(slot, exp.Bracket | exp.Dot | exp.Paren):
        slot = slot.this
    if not isinstance(slot, exp.Column) or not (path := path_of(slot, scope)):
        return None
    if any(scope.table(path[:length]) for length in range(1, len(path))):
        return scope.resolve(path)
    if any_table and not target.listed(path[0]):
        # MySQL sets a column of any of the tables: the first, unless another is seen to have it.
        scope.reading.in_doubt = True
        seen = scope.row.listed(path[0]) or filter(
            scope.reading.is_revealed, scope.row.possible(path[0])
        )
        return next(iter([*seen, *target.find(path[0])]), None)
    return scope.reading.pick(target, path[0])


def returned(statement: exp.Expr, target: Shape, scope: Scope) -> list[Field]:
    """What RETURNING gives."""
    clause = statement.args.get("returning")
    if not clause:
        return []
    for name in ("inserted", "deleted", "old", "new"):
        if not scope.table([name]):
            scope.qualify([name], target)
    return project(clause.expressions, scope)
