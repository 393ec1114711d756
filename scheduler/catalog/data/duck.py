"""Running SQLAlchemy's statements in DuckDB, and reading its types."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, cast

import duckdb
from duckdb import DuckDBPyConnection
from duckdb.sqltypes import DuckDBPyType
from sqlalchemy import ClauseElement, ColumnElement, Executable, FromClause, func, literal_column
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import SQLCompiler

from scheduler.catalog.data.shapes import Column, Consumer, Kind, T
from scheduler.catalog.data.source import DataError
from scheduler.core.findings import SchemaField
from scheduler.scratch import scratch_folder

_ROWS_PER_FETCH = 10_000
_NUMBERS = ("tinyint", "smallint", "integer", "bigint", "hugeint")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*_NUMBERS, *(f"u{name}" for name in _NUMBERS)), "number"),
    **dict.fromkeys(("float", "double", "decimal"), "number"),
    **dict.fromkeys(("varchar", "enum", "uuid"), "text"),
}

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    # It goes by a file's path and time, which a file that replaces it may share.
    "enable_external_file_cache": False,
}
#: Starting DuckDB costs as much as checking a small file, so a clean one is used again.
_spare: list[DuckDBPyConnection] = []

#: A table's columns, in order.
Types = Mapping[str, DuckDBPyType]


class _Dialect(DefaultDialect):
    """Standard SQL is all that it takes."""

    name = "duckdb"
    supports_native_boolean = True
    supports_native_decimal = True


_DIALECT = _Dialect(paramstyle="qmark")


class Scratch:
    """An empty database, and a folder for copies and for what does not fit in memory."""

    dialect = "duckdb"

    def __init__(self, database: DuckDBPyConnection, folder: str) -> None:
        self.database = database
        self.folder = folder
        #: Puts an error in the terms of the files that are shown here.
        self.explain: Callable[[Exception], DataError] = lambda error: DataError(str(error))
        #: Those of fsspec that are in use, by their origins.
        self.file_systems: dict[str, tuple[Any, str]] = {}
        self._names = 0

    def new_name(self) -> str:
        self._names += 1
        return f"data_{self._names}"

    def mount(self, system: Any) -> None:
        """Let queries read through one of fsspec's, and keep what they fetch for the next."""
        self.database.register_filesystem(system)
        self.database.execute("SET enable_external_file_cache = true")

    def ask(self, sql: str) -> list[tuple[Any, ...]]:
        return self.database.execute(sql).fetchall()

    def types_of(self, query: str) -> Types:
        relation = self.database.sql(query)
        return dict(zip(relation.columns, relation.types, strict=True))

    def run(self, statement: Executable, consume: Consumer[T]) -> T:
        try:
            return run(self.database, statement, consume)
        except duckdb.Error as error:
            raise self.explain(error) from None


@contextmanager
def open_scratch() -> Iterator[Scratch]:
    """Make only TEMP tables and views in it, which end with it."""
    instance = _spare_or_new()
    is_clean = False
    with scratch_folder() as folder:
        spill = f"{folder}/spill"
        try:
            with instance.cursor() as database:
                database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
                database.execute(f"SET temp_directory = {literal(spill)}")
                yield Scratch(database, str(folder))
            # Once it has spilled it keeps that folder, and a file system keeps its listings.
            is_clean = not (os.path.exists(spill) or instance.list_filesystems())
        finally:
            if is_clean and not _spare:
                _spare.append(instance)
            else:
                instance.close()


def _spare_or_new() -> DuckDBPyConnection:
    with suppress(IndexError):
        return _spare.pop()
    return duckdb.connect(config=_SETTINGS)


def run(database: DuckDBPyConnection, statement: Executable, consume: Consumer[T]) -> T:
    options = {"render_postcompile": True}
    compiled = cast(ClauseElement, statement).compile(dialect=_DIALECT, compile_kwargs=options)
    assert isinstance(compiled, SQLCompiler)
    bound = compiled.params
    values = [bound[key] for key in compiled.positiontup or ()]
    if len(database.extract_statements(compiled.string)) != 1:
        raise duckdb.ParserException("there are several statements. Write one SELECT.")
    result = database.execute(compiled.string, values)
    names = [described[0] for described in result.description]
    return consume(names, chain.from_iterable(iter(lambda: result.fetchmany(_ROWS_PER_FETCH), [])))


def literal(text: str) -> str:
    """For views and table functions, which take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def literals(texts: Sequence[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def columns_of(table: FromClause, types: Types) -> list[Column]:
    return [
        column for name, type_ in types.items() for column in _columns(name, type_, table.c[name])
    ]


def fields_of(types: Types, comments: Mapping[str, str] | None = None) -> list[SchemaField]:
    """A struct's type leaves out its fields, which follow it, so that a change shows only once."""
    return [
        SchemaField(path, _spelled(inner), (comments or {}).get(path, ""))
        for name, type_ in types.items()
        for path, inner in _nested(name, type_)
    ]


def _columns(path: str, type_: DuckDBPyType, value: ColumnElement[Any]) -> Iterator[Column]:
    yield Column(path, _spelled(type_), _kind(type_), value)
    for name, inner in _members(type_) if type_.id == "struct" else ():
        member = func.struct_extract(value, literal_column(literal(name)))
        yield from _columns(f"{path}.{name}", inner, member)


def _nested(path: str, type_: DuckDBPyType) -> Iterator[tuple[str, DuckDBPyType]]:
    yield path, type_
    while type_.id in ("list", "array", "map"):
        type_ = _members(type_)[-1][1]
    for name, inner in _members(type_) if type_.id == "struct" else ():
        yield from _nested(f"{path}.{name}", inner)


def _members(type_: DuckDBPyType) -> list[tuple[str, DuckDBPyType]]:
    return [(name, inner) for name, inner in type_.children if isinstance(inner, DuckDBPyType)]


def _spelled(type_: DuckDBPyType) -> str:
    if type_.id in ("list", "array"):
        return f"{_spelled(_members(type_)[0][1])}[]"
    if type_.id == "map":
        return f"MAP({', '.join(_spelled(inner) for _, inner in _members(type_))})"
    return "STRUCT" if type_.id == "struct" else str(type_)


def _kind(type_: DuckDBPyType) -> Kind:
    if type_.id.startswith(("date", "time")):
        return "time"
    return "other" if str(type_) == "JSON" else _KINDS.get(type_.id, "other")
