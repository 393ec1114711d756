"""An open dataset: its columns, and the ways to ask about it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from sqlalchemy import (
    ColumnElement,
    Executable,
    FromClause,
    func,
    literal_column,
    quoted_name,
    select,
    text,
)

from scheduler.catalog.data.source import DataError, Source
from scheduler.core.errors import nearest
from scheduler.core.findings import SchemaField
from scheduler.core.profiles import Note
from scheduler.core.units import printable

T = TypeVar("T")

Kind = Literal["number", "time", "text", "other"]
#: For "schema", little is read, and only `fields` and `description` are to be used. For "rows",
#: the types in `fields` may differ from those that the registry gets.
Need = Literal["schema", "rows", "both"]
Row = Sequence[Any]
#: Takes a result's column names and its rows. It is called again if a writer spoilt the read.
Consumer = Callable[[Sequence[str], Iterable[Row]], T]


class Session(Protocol):
    #: "duckdb" (for all files), "sqlite", "postgresql", "mysql" (also MariaDB) or another's name.
    dialect: str

    def run(self, statement: Executable, consume: Consumer[T]) -> T: ...


class Column(NamedTuple):
    #: Dotted, for a field of a struct. What lies in a list or a map is no column.
    path: str
    type: str
    kind: Kind
    #: Of `Data.table`. It has no SQLAlchemy type, so results come as the driver gives them.
    value: ColumnElement[Any]


class Answer(NamedTuple):
    columns: list[str]
    #: The first few.
    rows: list[Row]
    total: int


@dataclass
class Data:
    source: Source
    session: Session
    #: Only the partitions that the source names. It can be aliased.
    table: FromClause
    columns: list[Column]
    #: The schema, for the registry: with all nested fields, and comments as descriptions.
    fields: list[SchemaField]
    #: The table's comment.
    description: str = ""
    notes: list[Note] = field(default_factory=list)
    #: Whether its types were worked out from its values, as those of CSV and JSON are.
    is_inferred: bool = False

    @property
    def dialect(self) -> str:
        return self.session.dialect

    def column(self, path: str) -> Column:
        """Case matters only where it tells two apart."""
        alike = [each for each in self.columns if each.path.casefold() == path.casefold()]
        if found := [each for each in alike if each.path == path] or alike:
            return found[0]
        remedy = nearest(path, (each.path for each in self.columns), "`sched schema` lists them.")
        if any(each.path == path for each in self.fields):
            remedy = "That field lies in a list or a map. Name the column that holds it."
        raise DataError(f'{self.source.name} has no column "{path}". {remedy}')

    def rows(self, statement: Executable) -> list[Row]:
        return self.session.run(statement, lambda _, rows: [tuple(row) for row in rows])

    def ask(self, sql: str, most_rows: int) -> Answer:
        """Run a user's SELECT, in which `this` is the data. As a subquery, it can be no other."""
        this = select(*self.table.c).cte("this")
        escaped = sql.strip().rstrip("; \t\r\n").replace(":", r"\:")
        asked = text(f"(\n{escaped}\n) AS asked")
        [(total,)] = self.rows(select(func.count()).select_from(asked).add_cte(this))
        if not total:
            return Answer([], [], 0)
        first: Executable = (
            select(literal_column("*")).select_from(asked).add_cte(this).limit(most_rows)
        )
        return self.session.run(
            first, lambda names, rows: Answer(list(names), [tuple(row) for row in rows], total)
        )


def shown(value: str) -> str:
    """For a message."""
    return f'"{printable(value[:40])}{"…" if value[40:] else ""}"'


def exact(identifier: str) -> quoted_name:
    """Always in quotes, since not every database's reserved words are known."""
    return quoted_name(identifier, quote=True)
