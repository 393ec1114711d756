"""The tables that a parsed statement reads and writes."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from sqlglot import exp

from scheduler.core.dialects import family_of
from scheduler.lineage.sql.parsing import Reference, reference_in
from scheduler.lineage.sql.results import Column, Relation
from scheduler.lineage.sql.tokens import NotUnderstoodError, keywords

_WRITERS = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Create, exp.MultitableInserts)
#: These need no RECURSIVE for a CTE to name itself.
_ALWAYS_RECURSIVE = keywords("tsql oracle snowflake sqlite")
#: In these, FROM customers c, c.orders opens up a column.
_HAVE_NESTED_PATHS = keywords("bigquery impala redshift")


class Write(NamedTuple):
    target: Reference
    sources: list[Relation]


class Accesses:
    def __init__(
        self, tree: exp.Expr, dialect: str, written: Callable[[exp.Expr], Container[Column]]
    ) -> None:
        """`written` gives the columns that a statement writes. It is slow, and seldom needed."""
        self._written = written
        self._family = family_of(dialect)
        self._tree = tree
        nodes = list(tree.find_all(exp.Table, exp.With, *_WRITERS, bfs=False))
        self._ctes: dict[int, dict[str, exp.CTE]] = {
            id(node): {cte.alias.lower(): cte for cte in node.expressions}
            for node in nodes
            if isinstance(node, exp.With)
        }
        self._cte_names = {name for ctes in self._ctes.values() for name in ctes}
        self._tables = [node for node in nodes if isinstance(node, exp.Table)]
        if dialect in _HAVE_NESTED_PATHS:
            self._tables = [table for table in self._tables if not _opened_as_column(table)]
        #: The nodes that only say what is written.
        self._not_read: set[int] = set()
        self._targets = [(n, self._targets_of(n)) for n in nodes if _is_writer(n)]

    def reads(self) -> list[Relation]:
        """In the order in which they are written down."""
        read = [table for table in self._tables if self._is_read(table)]
        through_ctes = [source for write in self.writes() for source in write.sources]
        relations = [reference.relation for table in read if (reference := reference_in(table))]
        return list(dict.fromkeys([*relations, *through_ctes]))

    def writes(self) -> list[Write]:
        """Those inside a WITH come first."""
        ordered = sorted(self._targets, key=lambda each: each[0] is self._tree)
        return [Write(t, self._sources_of(node)) for node, targets in ordered for t in targets]

    def _is_read(self, table: exp.Table) -> bool:
        return id(table) not in self._not_read and self._cte_named_by(table) is None

    def _sources_of(self, writer: exp.Expr) -> list[Relation]:
        found: dict[Relation, None] = {}
        pending, seen = [writer], set()
        while pending:
            for table in _tables_outside_ctes(pending.pop()):
                cte, reference = self._cte_named_by(table), reference_in(table)
                if cte is None and reference and id(table) not in self._not_read:
                    found[reference.relation] = None
                elif cte is not None and id(cte) not in seen:
                    seen.add(id(cte))
                    pending.append(cte.this)
                    found.update(dict.fromkeys(self._returned_by(cte.this)))
        return list(found)

    def _returned_by(self, body: exp.Expr) -> list[Relation]:
        """The rows of DELETE … RETURNING come from its target. Those of an INSERT do not."""
        if not isinstance(body, exp.Delete | exp.Update):
            return []
        return [t.relation for node, targets in self._targets if node is body for t in targets]

    def _cte_named_by(self, table: exp.Table) -> exp.CTE | None:
        name = table.name.lower()
        reference = reference_in(table)
        if table.db or name not in self._cte_names or (reference and not reference.name):
            return None
        if id(table) in self._not_read:
            return None
        node: exp.Expr = table
        is_in_anchor = True
        while parent := node.parent:
            if isinstance(parent, exp.SetOperation) and node is parent.expression:
                is_in_anchor = False
            ctes = parent if isinstance(parent, exp.With) else parent.args.get("with_")
            cte = self._ctes[id(ctes)].get(name) if ctes and ctes is not node else None
            if cte is not None and (ctes is not parent or self._sees(node, cte, is_in_anchor)):
                return cte
            node = parent
        return None

    def _sees(self, reader: exp.Expr, cte: exp.CTE, is_in_anchor: bool) -> bool:
        """Whether one CTE sees another of the same WITH, or itself."""
        is_recursive = bool(cte.parent and cte.parent.args.get("recursive"))
        if reader is cte:
            return not is_in_anchor and (is_recursive or self._family in _ALWAYS_RECURSIVE)
        sees_ahead = is_recursive or self._family == "sqlite"
        return sees_ahead or (cte.index or 0) < (reader.index or 0)

    def _targets_of(self, writer: exp.Expr) -> list[Reference]:
        if isinstance(writer, exp.MultitableInserts):
            named = [_table_in(each.this.this) for each in writer.expressions]
        elif isinstance(writer, exp.Delete):
            listed = writer.args.get("tables") or _joined(writer.this)
            places = writer.args.get("using") or [writer.this]
            is_only_listed = self._family in ("mysql", "tsql") or writer.args.get("tables")
            named = [self._meant_by(table, places if is_only_listed else []) for table in listed]
        elif isinstance(writer, exp.Update):
            named = self._updated_by(writer)
        else:
            named = [_table_in(writer.this)]
        if self._family == "tsql":
            named = [self._beneath(table) for table in named]
        else:
            self._not_read.update(map(id, named))
        references = [reference for table in named if (reference := reference_in(table))]
        if not references or len(references) < len(named):
            raise NotUnderstoodError("it is not clear which table is written. Name it directly.")
        return references

    def _updated_by(self, update: exp.Update) -> list[exp.Expr]:
        tables = _joined(update.this)
        if len(tables) > 1:
            columns = [
                each.this for each in update.expressions if isinstance(each.this, exp.Column)
            ]
            by_name = {table.alias_or_name.lower(): table for table in tables}
            written = () if all(column.table for column in columns) else self._written(self._tree)
            return [
                by_name.get(column.table.lower()) or _owner_of(column.name, tables, written)
                for column in columns
            ]
        source = update.args.get("from_")
        names_alias = source and self._family in ("tsql", "hive")
        return [self._meant_by(update.this, [source.this] if source and names_alias else [])]

    def _meant_by(self, target: exp.Expr, places: list[exp.Expr]) -> exp.Expr:
        """UPDATE o … FROM orders o writes orders, and does not read it."""
        tables = [table for place in places for table in _joined(place) if table is not target]
        by_alias = [t for t in tables if t.alias.lower() == target.name.lower()]
        by_name = [t for t in tables if isinstance(t, exp.Table) and _ends_alike(t, target)]
        meant = by_alias or [table for table in by_name if not table.alias] or by_name
        if not meant:
            return target
        self._not_read.add(id(target))
        return meant[0]

    def _beneath(self, target: exp.Expr) -> exp.Expr:
        """T-SQL writes through a CTE or a derived table, to the table that it selects from."""
        node, seen = target, set()
        while id(node) not in seen:
            seen.add(id(node))
            body = self._cte_named_by(node) if isinstance(node, exp.Table) else node
            if body is not None and (source := body.this.args.get("from_")):
                node = source.this
        if node is target:
            self._not_read.add(id(target))
        return node


def _is_writer(node: exp.Expr) -> bool:
    is_branch = isinstance(node.parent, exp.ConditionalInsert | exp.When)
    return isinstance(node, _WRITERS) and not is_branch


def _owner_of(name: str, tables: list[exp.Expr], written: Container[Column]) -> exp.Expr:
    for table in tables:
        if (reference := reference_in(table)) and Column(
            reference.relation, name.lower()
        ) in written:
            return table
    return tables[0]


def _table_in(target: exp.Expr) -> exp.Expr:
    return target.this if isinstance(target, exp.Schema) else target


def _ends_alike(table: exp.Table, other: exp.Expr) -> bool:
    one, two = reference_in(table), reference_in(other)
    if not one or not two:
        return False
    return all(a == b for a, b in zip(one.name[::-1], two.name[::-1], strict=False))


def _joined(first: exp.Expr) -> list[exp.Expr]:
    is_bracketed = isinstance(first, exp.Subquery) and isinstance(first.this, exp.Table)
    tables = _joined(first.this) if is_bracketed else [first]
    return tables + [
        table for join in first.args.get("joins") or [] for table in _joined(join.this)
    ]


def _tables_outside_ctes(root: exp.Expr) -> Iterator[exp.Table]:
    for node in root.dfs(prune=lambda node: isinstance(node, exp.With)):
        if isinstance(node, exp.Table):
            yield node


def _opened_as_column(table: exp.Table) -> bool:
    """If its name starts with that of a table before it, it no longer refers to a table."""
    reference = reference_in(table)
    if not reference or len(reference.name) < 2:
        return False
    query = table.find_ancestor(exp.Select, exp.Update, exp.Delete, exp.Merge)
    while query is not None and reference.name[0].lower() not in _names_before(table, query):
        query = query.find_ancestor(exp.Select, exp.Update, exp.Delete, exp.Merge)
    if query is None:
        return False
    del table.meta["reference"]
    if len(reference.name) > 3:
        table.set("catalog", exp.to_identifier(reference.name[0]))
        table.set("db", exp.to_identifier(reference.name[1]))
    return True


def _names_before(table: exp.Table, query: exp.Expr) -> Iterator[str]:
    source = query.args.get("from_")
    firsts = [query.this, source and source.this, *(j.this for j in query.args.get("joins") or [])]
    inside = table.find_ancestor(exp.CTE)
    if inside is not None and inside.parent is query.args.get("with_"):
        return
    for each in (t for first in firsts if isinstance(first, exp.Expr) for t in _joined(first)):
        if each is table or (isinstance(each, exp.Subquery) and _holds(each, table)):
            return
        # After shop.shop, shop.items is more likely a table than a column.
        if isinstance(each, exp.Table) and not each.alias and each.db == each.name:
            continue
        named = each.this if isinstance(each, exp.AtIndex) else each
        columns = each.alias_column_names if isinstance(each, exp.Unnest) else []
        yield from (name.lower() for name in (named.alias_or_name, *columns))


def _holds(outer: exp.Expr, table: exp.Table) -> bool:
    node = table.parent
    while node is not None and node is not outer:
        node = node.parent
    return node is outer
