"""DuckDB, through its own catalog functions. Its dialect for SQLAlchemy cannot reflect columns."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from scheduler.catalog.data.duck import fields_of
from scheduler.catalog.databases.shapes import Contents, TableName
from scheduler.core.findings import Form

_TABLES = """
SELECT schema_name, table_name, comment, NULL FROM duckdb_tables()
WHERE database_name = current_database()
UNION ALL SELECT schema_name, view_name, comment, sql FROM duckdb_views()
WHERE database_name = current_database() AND NOT internal
"""
_COLUMNS = """
SELECT schema_name, table_name, column_name, data_type, comment FROM duckdb_columns()
WHERE database_name = current_database() AND column_name IS NOT NULL ORDER BY column_index
"""


class DuckDB:
    """Each function goes through the whole catalog whatever is asked, so it is asked once."""

    backend = "duckdb"
    default_schema = "main"

    def __init__(self, database: DuckDBPyConnection) -> None:
        self._database = database
        self._type_named = cache(database.sqltype)

    def attempt(self) -> AbstractContextManager[object]:
        return nullcontext()

    def is_lost(self) -> bool:
        return False

    def schemas(self) -> list[str]:
        return list(self._tables)

    def tables(self, schema: str) -> dict[str, Form]:
        return {name: "view" if sql else "table" for name, (_, sql) in self._tables[schema].items()}

    def contents(self, schema: str, names: Sequence[str]) -> dict[str, Contents]:
        found = {}
        for name in names:
            columns = self._columns[TableName(schema, name)]
            types = {column: self._type_named(type_) for column, type_, _ in columns}
            comments = {column: comment or "" for column, _, comment in columns}
            found[name] = Contents(self._tables[schema][name][0], fields_of(types, comments))
        return found

    def definition(self, view: TableName) -> str | None:
        return self._tables[view.schema][view.name][1]

    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        return True

    @cached_property
    def _tables(self) -> dict[str, dict[str, tuple[str, str | None]]]:
        """By schema and name, the comment and any definition."""
        found: dict[str, dict[str, tuple[str, str | None]]] = {}
        for schema, name, comment, sql in self._database.execute(_TABLES).fetchall():
            found.setdefault(schema, {})[name] = comment or "", sql
        return found

    @cached_property
    def _columns(self) -> dict[TableName, list[list[Any]]]:
        found = defaultdict(list)
        for schema, name, *column in self._database.execute(_COLUMNS).fetchall():
            found[TableName(schema, name)].append(column)
        return found
