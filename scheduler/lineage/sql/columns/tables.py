"""What a FROM clause brings into scope."""

from sqlglot import exp

from scheduler.lineage.sql.columns.expressions import sources_of, survey
from scheduler.lineage.sql.columns.fields import (
    STAR,
    Field,
    Shape,
    blend,
    named,
    omit,
    rename,
    sources_in,
)
from scheduler.lineage.sql.columns.functions import function_table, generated
from scheduler.lineage.sql.columns.lookalikes import function_name
from scheduler.lineage.sql.columns.pivots import pivoted, recognized
from scheduler.lineage.sql.columns.scopes import Scope


def column_aliases(node: exp.Expr, scope: Scope) -> list[str]:
    alias = node.args.get("alias")
    columns = alias.columns if isinstance(alias, exp.TableAlias) else []
    return [scope.habits.spell(column) for column in columns]


def add_table(node: exp.Expr, scope: Scope) -> None:
    """Add a table, with all that is joined to it."""
    if is_bracketed_join(node):
        add_table(node.this, scope)
    else:
        add_shape(node, _shape_of(node, scope), scope)
    add_joined(node, scope)


def add_shape(node: exp.Expr, shape: Shape, scope: Scope) -> None:
    """Add a table's columns under the name that it goes by."""
    name = _name_of(node)
    for pivot in node.args.get("pivots") or []:
        inner = scope.child()
        inner.add(name, shape)
        shape = Shape(rename(pivoted(pivot, inner), column_aliases(pivot, scope)))
        name = [pivot.alias] if pivot.alias else name
    scope.add(name, shape)
    if node.alias:
        scope.table_aliases.add(node.alias.lower())


def add_joined(node: exp.Expr, scope: Scope) -> None:
    """Add the joins and lateral views that hang on a node, in the order written."""
    laterals = node.args.get("laterals") or []
    parts = [*(node.args.get("joins") or []), *laterals]
    for part in sorted(parts, key=_place_in_text) if laterals else parts:
        if isinstance(part, exp.Join):
            _join(part, scope)
        else:
            add_table(part, scope)


def _place_in_text(node: exp.Expr) -> int:
    names = node.find_all(exp.Identifier)
    return next((int(start) for name in names if (start := name.meta_get("start"))), 0)


def is_bracketed_join(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Subquery) or node.alias or node.args.get("pivots"):
        return False
    return isinstance(node.this, exp.Table | exp.Subquery)


def _name_of(node: exp.Expr) -> list[str]:
    if isinstance(node, exp.Lateral) and not node.alias:
        return _name_of(node.this)
    if isinstance(node, exp.Table) and not node.alias:
        is_call = isinstance(node.this, exp.Func)
        return [function_name(node.this)] if is_call else [part.name for part in node.parts]
    return [node.alias]


def _shape_of(node: exp.Expr, scope: Scope) -> Shape:
    names = column_aliases(node, scope)
    if isinstance(node, exp.Table):
        return _table(node, names, scope)
    if isinstance(node, exp.AtIndex | exp.Pivot | exp.Alias):
        return _navigated(node, scope)
    if isinstance(node, exp.MatchRecognize):
        inner = scope.child()
        add_table(node.this, inner)
        return Shape(recognized(node, inner))
    body = node.this if isinstance(node, exp.Lateral | exp.TableFromRows) else node
    if isinstance(body, exp.Query | exp.Values):
        is_lateral = body is not node or scope.habits.family == "duckdb"
        around = scope if is_lateral else scope.parent or scope
        return Shape(rename(around.read(body), names or column_aliases(body, scope)))
    if isinstance(body, exp.Unnest):
        names = names or column_aliases(body, scope)
    return function_table(body, _name_of(node)[0].lower(), names, scope)


def _table(table: exp.Table, names: list[str], scope: Scope) -> Shape:
    if calls := table.args.get("rows_from"):
        arguments = (call.this if isinstance(call, exp.Table) else call for call in calls)
        made = [Field("", sources_of(call, scope)) for call in arguments]
        fits = len(made) == len(names)
        return Shape(rename(made, names) if fits else named(names or [STAR], sources_in(made)))
    if isinstance(table.this, exp.Func):
        return function_table(table.this, table.alias.lower(), names, scope)
    if collection := _collection(table, scope):
        element = Field(STAR, collection.sources)
        scope.spare.extend([Field((table.alias or table.name).lower(), element.sources), element])
        return Shape([] if table.alias else [element], beyond=element)
    if not table.db and (fields := scope.cte(table.name)) is not None:
        return Shape(rename(fields, names))
    shape = scope.reading.stored(scope.reading.context.relation_of(table))
    return Shape(rename(shape.fields, names)) if names else shape


def _collection(table: exp.Table, scope: Scope) -> Field | None:
    """The column in `FROM customers c, c.orders`."""
    if not table.db or scope.habits.family not in ("bigquery", "redshift", "hive"):
        return None
    path = [scope.habits.spell(part) for part in table.parts]
    is_nested = any(path[0] in each.table_aliases for each in scope.outwards())
    is_nested |= not scope.reading.context.relation_of(table).name
    is_element = scope.habits.family != "hive" and scope.lists(path[0]) and not table.catalog
    return (
        scope.resolve(path) if is_nested or (is_element and _is_element(path[0], scope)) else None
    )


def _is_element(name: str, scope: Scope) -> bool:
    return any(each.spare.stars and each.row.listed(name) for each in scope.outwards())


def _navigated(node: exp.Expr, scope: Scope) -> Shape:
    """Redshift's `c.orders AS o AT i` and `UNPIVOT c.attributes AS v AT k`."""
    aliases = [each.args.get("alias") for each in node.find_all(exp.Alias)]
    indexes = [each.expression for each in node.find_all(exp.AtIndex)]
    names = [scope.habits.spell(name) for name in (*aliases, *indexes) if name]
    return Shape(generated(node, names, scope))


def _join(join: exp.Join, scope: Scope) -> None:
    left, width = scope.row, len(scope.row.fields)
    add_table(join.this, scope)
    survey([join.args.get("on"), join.args.get("match_condition")], scope)
    if join.kind in ("SEMI", "ANTI"):
        kept = scope.row.fields[width:] if join.side == "RIGHT" else left.fields[:width]
        scope.row = Shape(kept)
    elif join.args.get("using") or join.method == "NATURAL":
        sides = Shape(scope.row.fields[:width]), Shape(scope.row.fields[width:])
        scope.row = Shape(_merged(join, *sides, scope))
    for pivot in join.args.get("pivots") or []:
        scope.row = Shape(rename(pivoted(pivot, scope), column_aliases(pivot, scope)))
        scope.qualify([pivot.alias], scope.row)


def _merged(join: exp.Join, left: Shape, right: Shape, scope: Scope) -> list[Field]:
    """The row of a join whose common columns appear once, from the sides that fill them."""
    names = [scope.habits.spell(name) for name in join.args.get("using") or []]
    names = names or [field.name for field in left.fields if right.listed(field.name)]
    sides = {"LEFT": [left], "RIGHT": [right]}.get(join.side, [left, right])
    common = {}
    for name in names:
        found = {side: scope.reading.pick(side, name) for side in (left, right)}
        common[name.lower()] = blend([found[side] or Field(name) for side in sides])
    if scope.habits.using_in_place and all(map(left.listed, names)):
        return [
            *(common.get(field.key, field) for field in left.fields),
            *omit(right.fields, names),
        ]
    return [*common.values(), *omit([*left.fields, *right.fields], names)]
