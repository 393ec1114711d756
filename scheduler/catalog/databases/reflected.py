"""Any database that SQLAlchemy's inspector can read."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from sqlalchemy import Connection, inspect, literal_column, select, table
from sqlalchemy.engine.reflection import ObjectKind, ObjectScope
from sqlalchemy.exc import DBAPIError

from scheduler.catalog.data.shapes import exact
from scheduler.catalog.data.tables import field_of
from scheduler.catalog.databases.shapes import Contents, TableName
from scheduler.core.findings import Form

#: With both, a dialect takes the names as they are given, and does not list the schema again.
_AS_NAMED = ObjectKind.ANY, ObjectScope.ANY
_NO_SUCH_DATABASE, _NO_SUCH_TABLE = 1049, 1146


class Reflected:
    """It asks a new inspector each time, since one keeps all that it has read."""

    system_schemas: tuple[str, ...] = ("information_schema", "pg_catalog", "sys")

    def __init__(self, connection: Connection) -> None:
        self.backend = connection.dialect.name
        self.default_schema = connection.dialect.default_schema_name or ""
        self._connection = connection

    def attempt(self) -> AbstractContextManager[object]:
        return nullcontext()

    def is_lost(self) -> bool:
        return self._connection.invalidated

    def schemas(self) -> list[str]:
        names = _if_known(inspect(self._connection).get_schema_names) or [self.default_schema]
        return [name for name in names if name.casefold() not in self.system_schemas]

    def tables(self, schema: str) -> dict[str, Form]:
        inspector, at = inspect(self._connection), _spelled(schema)
        # Some dialects list views among the tables too.
        found: dict[str, Form] = dict.fromkeys(inspector.get_table_names(at), "table")
        for name in _if_known(lambda: inspector.get_view_names(at)):
            found[name] = "view"
        for name in _if_known(lambda: inspector.get_materialized_view_names(at)):
            found[name] = "materialized view"
        return found

    def contents(self, schema: str, names: Sequence[str]) -> dict[str, Contents]:
        inspector, at = inspect(self._connection), _spelled(schema)
        if names[1:]:
            columns = inspector.get_multi_columns(at, names, *_AS_NAMED)
        else:
            columns = {(at, names[0]): inspector.get_columns(names[0], at)}
        comments = {}
        with suppress(NotImplementedError):
            comments = inspector.get_multi_table_comment(at, names, *_AS_NAMED)
        return {
            key[1]: Contents(
                (comments[key]["text"] or "") if key in comments else "",
                [field_of(each, inspector.dialect) for each in reflected],
            )
            for key, reflected in columns.items()
        }

    def definition(self, view: TableName) -> str | None:
        with suppress(NotImplementedError):
            return inspect(self._connection).get_view_definition(view.name, _spelled(view.schema))
        return None

    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        """Rights are mostly given by schema, so a whole one that vanishes proves nothing."""
        return has_neighbours


class SQLite(Reflected):
    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        """A file without a single page is no database yet, as when it is about to be restored."""
        return has_neighbours or bool(
            self._connection.exec_driver_sql("PRAGMA page_count").scalar()
        )


class MySQL(Reflected):
    """And MariaDB."""

    system_schemas = ("information_schema", "mysql", "performance_schema", "sys")

    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        """The server lists only what may be read, and admits that a table does not exist only to
        those who could read it if it did.
        """
        named = table(exact(unlisted.name), schema=exact(unlisted.schema))
        try:
            self._connection.execute(select(literal_column("1")).select_from(named).limit(0))
        except DBAPIError as error:
            if self.is_lost() or error.orig is None:
                raise
            return error.orig.args[0] in (_NO_SUCH_DATABASE, _NO_SUCH_TABLE)
        return False


def _spelled(schema: str) -> str | None:
    return schema or None


def _if_known(ask: Callable[[], list[str]]) -> list[str]:
    with suppress(NotImplementedError):
        return ask()
    return []
