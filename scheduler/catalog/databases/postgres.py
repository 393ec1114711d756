"""PostgreSQL, whose catalog shows every table to everyone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from sqlalchemy import inspect, text
from sqlalchemy.dialects.postgresql.base import PGInspector

from scheduler.catalog.databases.reflected import Reflected
from scheduler.catalog.databases.shapes import Contents, TableName
from scheduler.core.findings import Form, SchemaField

#: Spelling out a view waits for whoever has locked one of its tables.
LOCK_WAIT_MS = 5000

# The inspector does not look into composite types. These are their columns, with the fields.
_COMPOSITES = text("""
WITH RECURSIVE field (relation, top, path, position, type, modifier, comment) AS (
    SELECT relname, attname, attname::text, ARRAY[attnum], atttypid, atttypmod,
           col_description(attrelid, attnum)
    FROM pg_attribute
    JOIN pg_class ON pg_class.oid = attrelid
    JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE nspname = :schema AND relname = ANY(:names) AND attnum > 0 AND NOT attisdropped
  UNION ALL
    SELECT relation, top, path || '.' || attname, position || attnum, atttypid, atttypmod,
           col_description(attrelid, attnum)
    FROM field
    JOIN pg_type own ON own.oid = type
    JOIN pg_type item ON item.oid = coalesce(nullif(own.typelem, 0), own.oid)
    JOIN pg_attribute ON attrelid = item.typrelid AND attnum > 0 AND NOT attisdropped
)
SELECT relation, top, path, coalesce(comment, ''),
       CASE WHEN item.typrelid = 0 THEN upper(format_type(type, modifier))
            WHEN own.oid = item.oid THEN 'STRUCT' ELSE 'STRUCT[]' END
FROM field
JOIN pg_type own ON own.oid = type
JOIN pg_type item ON item.oid = coalesce(nullif(own.typelem, 0), own.oid)
WHERE item.typrelid <> 0 OR cardinality(position) > 1
ORDER BY position
""")


class Postgres(Reflected):
    system_schemas = ("information_schema",)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Always taken back, which lets go of its locks and settings."""
        savepoint = self._connection.begin_nested()
        try:
            self._connection.exec_driver_sql(f"SET LOCAL lock_timeout = {LOCK_WAIT_MS}")
            yield
        finally:
            savepoint.rollback()

    def tables(self, schema: str) -> dict[str, Form]:
        foreign = cast(PGInspector, inspect(self._connection)).get_foreign_table_names(schema)
        return {**dict.fromkeys(foreign, "table"), **super().tables(schema)}

    def contents(self, schema: str, names: Sequence[str]) -> dict[str, Contents]:
        found = super().contents(schema, names)
        unclear = [name for name, each in found.items() if not all(f.type for f in each.fields)]
        nested = self._composites(schema, unclear) if unclear else {}
        for name in unclear:
            fields = [new for f in found[name].fields for new in nested.get((name, f.path), [f])]
            found[name] = found[name]._replace(fields=fields)
        return found

    def definition(self, view: TableName) -> str | None:
        # It then names the schema of every table but its own.
        self._connection.exec_driver_sql("SET LOCAL search_path = pg_catalog")
        return super().definition(view)

    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        return True

    def _composites(
        self, schema: str, names: list[str]
    ) -> dict[tuple[str, str], list[SchemaField]]:
        """By table and column."""
        found = defaultdict(list)
        rows = self._connection.execute(_COMPOSITES, {"schema": schema, "names": names})
        for relation, column, path, comment, type_ in rows:
            found[relation, column].append(SchemaField(path, type_, comment))
        return found
