"""A table or view in a database, with its schema."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnClause,
    ColumnElement,
    Connection,
    Dialect,
    FromClause,
    String,
    and_,
    cast,
    column,
    false,
    func,
    inspect,
    or_,
    select,
    table,
    types,
)
from sqlalchemy.exc import CompileError, NoSuchTableError, SAWarning

from scheduler.catalog.data.sessions import Database
from scheduler.catalog.data.shapes import Column, Data, Kind, exact
from scheduler.catalog.data.source import MissingDataError, Source
from scheduler.core.errors import nearest
from scheduler.core.findings import SchemaField
from scheduler.core.partitions import template_of
from scheduler.datasets.tables import Table, quoted, table_of

_KINDS: tuple[tuple[Kind, tuple[type, ...]], ...] = (
    ("number", (types.Integer, types.Numeric, types.Float)),
    ("time", (types.Date, types.DateTime, types.Time)),
    ("text", (types.String, types.Uuid)),
)
_SQLITE_KINDS: dict[str, Kind] = {"integer": "number", "real": "number", "text": "text"}

_DUCKDB_TABLES = """
SELECT table_name, comment FROM (
    SELECT database_name, schema_name, table_name, comment FROM duckdb_tables()
    UNION ALL SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
) WHERE database_name = current_database() AND lower(schema_name) = lower(?)
"""
_DUCKDB_COMMENTS = """
SELECT column_name, comment FROM duckdb_columns()
WHERE database_name = current_database() AND lower(schema_name) = lower(?) AND table_name = ?
  AND comment IS NOT NULL
"""


class _Described(NamedTuple):
    table: FromClause
    fields: list[SchemaField]
    description: str
    #: By column, its kind, or in DuckDB its type.
    types: Mapping[str, Any]


def table_data(source: Source, database: Database) -> Data:
    assert source.connection
    named = table_of(source.parsed, source.connection.default_schema)
    assert named
    is_duckdb = database.dialect == "duckdb"
    # A type that SQLAlchemy does not know is left empty, which needs no warning.
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        found = database.work(partial(_in_duckdb if is_duckdb else _reflected, source, named))

    def data_of(rows: FromClause) -> Data:
        if is_duckdb:
            from scheduler.catalog.data.duck import columns_of

            columns = columns_of(rows, found.types)
        else:
            columns = [
                Column(f.path, f.type, found.types[f.path], rows.c[f.path]) for f in found.fields
            ]
        return Data(source, database, rows, columns, found.fields, found.description)

    whole = data_of(found.table)
    tests = [_as_text(whole, name) == value for name, value in named.fixed]
    if source.selection:
        tests.append(_in_partitions(whole, named))
    return data_of(select(whole.table).where(*tests).subquery()) if tests else whole


def field_of(reflected: Mapping[str, Any], dialect: Dialect) -> SchemaField:
    """From a column as SQLAlchemy's inspector gives it."""
    spelled = ""
    with suppress(CompileError):  # it has no type, or one that SQLAlchemy does not know
        spelled = reflected["type"].compile(dialect)
    return SchemaField(reflected["name"], spelled, reflected.get("comment") or "")


def _reflected(source: Source, named: Table, connection: Connection) -> _Described:
    inspector, name = inspect(connection), named.name
    try:
        reflected = inspector.get_columns(name, named.schema)
    except NoSuchTableError:
        known = inspector.get_table_names(named.schema) + inspector.get_view_names(named.schema)
        name = _among(source, name, known)
        reflected = inspector.get_columns(name, named.schema)
    description = ""
    with suppress(NotImplementedError):
        description = inspector.get_table_comment(name, named.schema)["text"] or ""
    rows = _clause(named.schema, name, (each["name"] for each in reflected))
    kinds = {
        each["name"]: _kind(connection, each["type"], rows.c[each["name"]]) for each in reflected
    }
    fields = [field_of(each, connection.dialect) for each in reflected]
    return _Described(rows, fields, description, kinds)


def _in_duckdb(source: Source, named: Table, database: Any) -> _Described:
    from scheduler.catalog.data.duck import fields_of

    schema = named.schema or "main"
    known = dict(database.execute(_DUCKDB_TABLES, [schema]).fetchall())
    name = _among(source, named.name, known)
    comments = dict(database.execute(_DUCKDB_COMMENTS, [schema, name]).fetchall())
    relation = database.sql(f"FROM {quoted(schema, name)}")
    found = dict(zip(relation.columns, relation.types, strict=True))
    rows = _clause(schema, name, found)
    return _Described(rows, fields_of(found, comments), known[name] or "", found)


def _among(source: Source, name: str, known: Iterable[str]) -> str:
    """A name that came from SQL has lost its case."""
    if alike := [each for each in known if each.casefold() == name.casefold()]:
        return alike[0]
    remedy = nearest(name, known, "Run the job that makes it, or check its name.")
    raise MissingDataError(f'cannot read {source.name}: there is no table "{name}". {remedy}')


def _clause(schema: str | None, name: str, columns: Iterable[str]) -> FromClause:
    named: Iterable[ColumnClause[Any]] = (column(exact(each)) for each in columns)
    return table(exact(name), *named, schema=exact(schema) if schema else None).alias()


def _kind(connection: Connection, type_: Any, value: ColumnElement[Any]) -> Kind:
    if isinstance(type_, types.NullType) and connection.dialect.name == "sqlite":
        # As in views, and for what CREATE TABLE AS computed.
        first = select(func.typeof(value)).where(value.is_not(None)).limit(1)
        return _SQLITE_KINDS.get(connection.scalar(first) or "", "other")
    return next((kind for kind, classes in _KINDS if isinstance(type_, classes)), "other")


def _as_text(data: Data, name: str) -> ColumnElement[str]:
    return cast(data.column(name).value, String)


def _in_partitions(data: Data, named: Table) -> ColumnElement[bool]:
    """The values that the table has are matched against its name, as when it is polled."""
    template, selection = template_of(data.source.name), data.source.selection
    assert template
    keys = [_as_text(data, name) for name in named.partition_columns]
    tests = []
    for values in data.rows(select(*keys).distinct()):
        path = "/".join(f"{k}={v}" for k, v in zip(named.partition_columns, values, strict=True))
        if (partition := template.bind(path)) and selection.admits(partition):
            tests.append(and_(*(key == value for key, value in zip(keys, values, strict=True))))
    return or_(false(), *tests)
