"""The state of a script as it is read, and the steps that many kinds of statement share."""

import re
from collections.abc import Callable, Iterable

from sqlglot import exp

from scheduler.core.dialects import family_of, sqlglot_name
from scheduler.lineage.sql.columns import Context, columns_written
from scheduler.lineage.sql.ledger import STAR, Ledger, Table
from scheduler.lineage.sql.lexer import lexer_for
from scheduler.lineage.sql.names import Name, Names, location
from scheduler.lineage.sql.parsing import reference_in
from scheduler.lineage.sql.results import Column, Relation, Schemas
from scheduler.lineage.sql.tidying import Tidier
from scheduler.lineage.sql.tokens import (
    Cursor,
    Kind,
    NotUnderstoodError,
    Tokens,
    flatten,
    keywords,
    subqueries,
)
from scheduler.lineage.sql.trees import Accesses
from scheduler.lineage.sql.variables import Variables, variable_key

_FILE_FORMATS = keywords("avro binaryfile csv delta hudi iceberg json orc parquet text xml")
_FILE_NAME = re.compile(r".+\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx|avro)(\.gz|\.zst)?", re.I)

#: For each column of one table, its sources.
Columns = dict[str, list[Column]]


class Session:
    def __init__(
        self,
        dialect: str,
        schemas: Schemas | None,
        with_columns: bool,
        read_inner: Callable[[str, int], None],
    ) -> None:
        self.dialect = dialect
        self.family = family_of(dialect)
        self.lexer = lexer_for(dialect)
        self.variables = Variables(dialect)
        self.names = Names(dialect, self.variables)
        self.ledger = Ledger(schemas)
        #: Reads SQL that the statement holds in a string, given where that starts.
        self.read_inner = read_inner
        #: The procedures and prepared statements that the script has defined, and so were read.
        self.routines: set[str] = set()
        #: Inside a routine or a block, where SELECT … INTO fills variables.
        self.in_routine = False
        #: In a trigger, the names for its table's changed rows, and that table.
        self.changed_rows: dict[str, Relation] = {}
        #: Where a client or an INSERT … EXEC sends the rows of queries.
        self.sink: Relation | None = None
        self.sinks_once = False
        #: Between DECLARE and BEGIN, where a statement that starts with no verb is a variable.
        self.is_declaring = False
        #: The variables and parameters in scope, in lower case.
        self.declared: set[str] = set()
        #: What is missing from the lineage of the statement that is being read.
        self.shortfalls: list[str] = []
        self._with_columns = with_columns
        #: The tables behind the values of variables and cursors.
        self._carried: dict[str, list[Table]] = {}

    def relation(self, name: Name) -> Relation:
        if len(name) == 1 and name[0] in self.changed_rows:
            return self.changed_rows[name[0]]
        relation = self.names.relation(name)
        if self.names.has_temporary_mark(name):
            self.ledger.table(relation).is_passing = True
        return relation

    def table_at(self, cursor: Cursor) -> Relation:
        start = cursor.index
        name = self.names.read(cursor)
        path = self.path_in(name, cursor.tokens[start : cursor.index])
        return location(path) if path else self.relation(name)

    def path_in(self, name: Name, written: Tokens) -> str | None:
        """Of a name that stands for files, like parquet.`/data` or "orders.csv"."""
        if self.family == "hive" and name[0] in _FILE_FORMATS and len(written) > 2:
            path = self.lexer.value_of(written[2])
            return path if written[2].kind is Kind.QUOTED and re.search(r"[/.${]", path) else None
        if self.family == "duckdb" and _FILE_NAME.fullmatch(".".join(name)):
            return "".join(map(self.lexer.value_of, written))
        return None

    def text_of(self, expression: Tokens) -> str:
        """Of a path or a query that is given as a string."""
        if len(expression) == 1 and expression[0].kind in (Kind.PATH, Kind.QUOTED):
            return self.lexer.value_of(expression[0])
        text = self.variables.evaluate(expression, keep_placeholders=True)
        if text is None:
            raise NotUnderstoodError("a path or a query is built at run time. Write it out.")
        return text

    def location_at(self, cursor: Cursor) -> Relation:
        return location(self.text_of([cursor.next()]))

    def parse(self, tokens: Tokens, tidier: Tidier | None = None) -> exp.Expr:
        tidier = tidier or Tidier(self)
        return tidier.stand_ins.parse(tidier.whole(tokens), self.dialect)

    def accesses(self, tree: exp.Expr) -> Accesses:
        return Accesses(tree, self.dialect, self._columns_written)

    def run(self, tree: exp.Expr, tokens: Tokens, created: Table | None = None) -> list[Table]:
        """Records a statement, and gives the tables that it reads."""
        accesses = self.accesses(tree)
        carried = self.carried_by(tokens)
        read = self.ledger.read(accesses.reads())
        writes = accesses.writes()
        columns = self.columns_of(tree) if writes else {}
        sources = [[self.ledger.table(source) for source in write.sources] for write in writes]
        for (target, _), tables in zip(writes, sources, strict=True):
            own = columns.get(target.relation, {})
            is_new = created is not None and target.relation == created.relation
            if created and is_new and own and STAR not in own:
                created.columns = created.columns or list(own)
            self.ledger.write(
                created if created and is_new else target.relation,
                [*tables, *carried],
                own,
                replaces=target.replaces,
            )
        return [*read, *carried]

    def query(self, tokens: Tokens) -> list[Table]:
        return self.run(self.parse(tokens), tokens)

    def expression(self, tokens: Tokens) -> list[Table]:
        """Reads the subqueries of a condition or a value, and gives the tables behind it."""
        tables = [table for each in subqueries(tokens) for table in self.query(each.inner)]
        return tables + self.carried_by(tokens)

    def carry(self, variables: Iterable[str], tables: list[Table]) -> None:
        for variable in variables if tables else ():
            key = variable_key(variable)
            self._carried[key] = list(dict.fromkeys([*self._carried.get(key, []), *tables]))

    def carried_by(self, tokens: Tokens) -> list[Table]:
        if not self._carried and not self.changed_rows:
            return []
        flat = flatten(tokens)
        keys = dict.fromkeys(variable_key(token.text) for token in flat if token.key)
        changed = self.ledger.read(self.changed_rows[k] for k in keys if k in self.changed_rows)
        return changed + [table for key in keys for table in self._carried.get(key, [])]

    def leave_routine(self) -> None:
        if self.in_routine:
            self.declared.clear()
        self.in_routine, self.is_declaring, self.changed_rows = False, False, {}

    def copy(self, source: Relation, target: Relation | Table, replaces: bool = False) -> None:
        columns = self.ledger.copied_columns(source)
        self.ledger.write(target, self.ledger.read([source]), columns, replaces=replaces)

    def columns_of(self, tree: exp.Expr) -> dict[Relation, Columns]:
        if not self._with_columns:
            return {}
        try:
            written = self._columns_written(tree)
        except Exception as error:
            # Whatever goes wrong there, the tables are still right.
            self.shortfalls.append(
                f"its tables are taken, but its columns could not be traced "
                f"({type(error).__name__}). Check it and the dialect."
            )
            return {}
        columns: dict[Relation, Columns] = {}
        for column, sources in written.items():
            named = [source for source in sources if source.relation.name]
            columns.setdefault(column.relation, {})[column.name] = named
        return columns

    def _columns_written(self, tree: exp.Expr) -> dict[Column, list[Column]]:
        # Snowflake's statements write a variable as :name.
        variables = () if self.family == "snowflake" else self.declared
        dialect = sqlglot_name(self.dialect)
        context = Context(dialect, _relation_of, self.ledger.columns_of, variables)
        return columns_written(tree, context)


def _relation_of(table: exp.Table) -> Relation:
    reference = reference_in(table)
    return reference.relation if reference else Relation("")
