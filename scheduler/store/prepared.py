"""Statements for the scheduler's hot path.

A turn of the loop runs about ten statements, and `Connection.execute` costs several times what
SQLite takes for each. These are compiled by SQLAlchemy once, and then go straight to the driver.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Dialect, Table
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import ClauseElement

if TYPE_CHECKING:
    from sqlalchemy.dialects.sqlite import Insert

_Parameter = tuple[str, Any]  # its name, and what converts its value, if anything does


class Prepared:
    """Every row that is given to one statement has the same keys."""

    def __init__(self, statement: ClauseElement | Callable[[Dialect], ClauseElement]) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, list[_Parameter]]] = {}

    def write(self, connection: Connection, rows: list[dict[str, Any]]) -> None:
        sql, parameters = self._compile(connection.dialect, rows[0])
        connection.connection.cursor().executemany(sql, [_bind(parameters, row) for row in rows])

    def read_one(self, connection: Connection) -> Any:
        cursor = connection.connection.cursor()
        cursor.execute(self.sql(connection.dialect))
        return cursor.fetchall()[0]

    def sql(self, dialect: Dialect) -> str:
        """Of one without parameters."""
        return self._compile(dialect, ())[0]

    def _compile(self, dialect: Dialect, keys: Iterable[str]) -> tuple[str, list[_Parameter]]:
        if dialect.name not in self._compiled:
            given = self._statement
            statement = given if isinstance(given, ClauseElement) else given(dialect)
            # Compiled for one row, an insert would get a RETURNING, which `executemany` can't take.
            compiled = statement.compile(
                dialect=dialect, column_keys=list(keys), for_executemany=True
            )
            assert isinstance(compiled, SQLCompiler)
            parameters = [
                (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
                for name in compiled.positiontup or ()
            ]
            self._compiled[dialect.name] = (compiled.string, parameters)
        return self._compiled[dialect.name]


def together(connection: Connection) -> AbstractContextManager[object]:
    """The prepared writes within take one round trip in all. They may fail only at its end."""
    driver: Any = connection.connection.driver_connection
    return driver.pipeline() if connection.dialect.name == "postgresql" else nullcontext()


def replacing(table: Table, *columns: str, key: Sequence[str] = ()) -> Prepared:
    """Adds a row, or sets these columns of the one that has its key."""

    def statement(dialect: Dialect) -> ClauseElement:
        adding = upsert(dialect, table)
        if not columns:
            return adding.on_conflict_do_nothing()
        return adding.on_conflict_do_update(
            index_elements=key or table.primary_key.columns,
            set_={column: adding.excluded[column] for column in columns},
        )

    return Prepared(statement)


def upsert(dialect: Dialect, table: Table) -> "Insert":
    """An insert that takes `on_conflict_do_…`, which the two databases spell alike."""
    adding: Insert = import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table)
    return adding


def _bind(parameters: list[_Parameter], row: Mapping[str, Any]) -> list[Any]:
    return [convert(row[name]) if convert else row[name] for name, convert in parameters]
