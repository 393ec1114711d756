"""From a name as it is written to the one name of its table: case, USE and temporary tables."""

from scheduler.core.dialects import default_schema_of, family_of
from scheduler.lineage.sql.lexer import lexer_for
from scheduler.lineage.sql.placeholders import PLACEHOLDER
from scheduler.lineage.sql.results import Relation
from scheduler.lineage.sql.tokens import Cursor, Kind, NotUnderstoodError, Token, Tokens, keywords
from scheduler.lineage.sql.variables import Variables

#: Its parts, each in the case that it is known by.
Name = tuple[str, ...]

#: Where an unquoted name means capitals, "ORDERS" is the table orders.
_FOLD_TO_UPPER = keywords("ansi exasol oracle snowflake")
_FOLD_TO_LOWER = keywords("materialize postgres risingwave")
_NEVER_FOLD = keywords("bigquery clickhouse doris mysql singlestore starrocks")
_TEMPORARY_SCHEMAS = {
    "bigquery": "_session",
    "duckdb": "temp",
    "hive": "global_temp",
    "postgres": "pg_temp",
    "sqlite": "temp",
}
_RESERVED = keywords("SELECT FROM WHERE JOIN ON AS UNION VALUES SET INTO")


class Names:
    def __init__(self, dialect: str, variables: Variables) -> None:
        self._dialect = dialect
        self._family = family_of(dialect)
        self._lexer = lexer_for(dialect)
        self._variables = variables
        self.catalog: Name = ()
        self.schema: Name = ()
        self._temporary: dict[Name, Relation] = {}
        self._spellings: dict[str, str] = {}

    def read(self, cursor: Cursor) -> Name:
        if cursor.take("IDENTIFIER ("):
            return self.computed(cursor.peek(-1).inner)
        if cursor.peek().key in _RESERVED:
            raise cursor.confusion()
        parts = self._part(cursor)
        while cursor.take("."):
            if cursor.sees("."):
                parts.append(default_schema_of(self._dialect))
            elif cursor.sees("*") and self._family != "bigquery":
                cursor.next()
            else:
                parts += self._part(cursor)
        return tuple(parts)

    def computed(self, expression: Tokens) -> Name:
        """The name in a string, as for IDENTIFIER(…)."""
        text = self._variables.evaluate(expression, keep_placeholders=True)
        if text is None:
            raise NotUnderstoodError("a table's name is built at run time. Write it out.")
        return self.read(Cursor(self._lexer.tokens(text)))

    def relation(self, name: Name) -> Relation:
        if self.has_temporary_mark(name):
            return Relation(name[-1])
        if temporary := self._temporary.get(name):
            return temporary
        if len(name) == 1:
            default = (default_schema_of(self._dialect),) if self.catalog else ()
            name = (*(self.schema or default), *name)
        if len(name) == 2:
            name = (*self.catalog, *name)
        text = ".".join(filter(None, name))
        # Quotes make no difference here, so `Orders` and Orders have to come out as one.
        if self._dialect in _NEVER_FOLD:
            text = self._spellings.setdefault(text.lower(), text)
        return Relation(text)

    def add_temporary(self, name: Name) -> Relation:
        """It keeps its name past a later USE, and in Spark it is in no database."""
        is_bare = self._family == "hive" and len(name) == 1 and self._dialect != "hive"
        self._temporary[name] = Relation(name[0]) if is_bare else self.relation(name)
        return self._temporary[name]

    def forget(self, name: Name) -> None:
        self._temporary.pop(name, None)

    def fold(self, token: Token) -> str:
        text = self._lexer.value_of(token)
        if token.kind is not Kind.WORD and self._keeps_case(text):
            return text
        if text.isidentifier():
            return text.lower()
        folded, position = "", 0
        for match in PLACEHOLDER.finditer(text):
            folded += text[position : match.start()].lower() + match[0]
            position = match.end()
        return folded + text[position:].lower()

    def column(self, token: Token) -> str:
        """Where tables' names are never folded, those of columns always are."""
        return self.fold(token).lower() if self._dialect in _NEVER_FOLD else self.fold(token)

    def _keeps_case(self, quoted: str) -> bool:
        if self._dialect in _FOLD_TO_UPPER:
            plain = PLACEHOLDER.sub("", quoted)
            return plain != plain.upper()
        return self._dialect in _FOLD_TO_LOWER or self._dialect in _NEVER_FOLD

    def has_temporary_mark(self, name: Name) -> bool:
        """Like #t or pg_temp.t."""
        if name[-1][:1] in ("#", "@") and name[-1][1:2] != "{":
            return self._family in ("tsql", "postgres", "ansi")
        return len(name) > 1 and name[0].lower() == _TEMPORARY_SCHEMAS.get(self._family)

    def _part(self, cursor: Cursor) -> list[str]:
        token = cursor.peek()
        is_quoted = token.kind is Kind.QUOTED or (
            token.kind is Kind.STRING and (token.text[0] == '"' or self._family == "sqlite")
        )
        if not is_quoted and token.kind is not Kind.WORD and token.key not in ("?", "*"):
            raise cursor.confusion()
        if token.key == "*" and not cursor.touches():
            raise cursor.confusion()
        text = self.fold(cursor.next())
        if self._family == "bigquery":
            while cursor.touches() and (cursor.sees("-|*") or cursor.peek(-1).key == "-"):
                text += self.fold(cursor.next())
        if not text:
            raise NotUnderstoodError("a name is empty. Write it out.")
        if self._family in ("bigquery", "hive") and "/" not in text and "{" not in text:
            return text.split(".")
        return [text]


def location(path: str) -> Relation:
    if not path.strip():
        raise NotUnderstoodError("a path is empty. Write it out.")
    if path.startswith("@"):
        stage, slash, rest = path.partition("/")
        path = (stage if PLACEHOLDER.search(stage) else stage.lower()) + slash + rest
    return Relation(path, is_location=True)
