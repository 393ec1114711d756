"""Copying all that a store holds, within one kind of database or between the two."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import (
    Connection,
    MetaData,
    Table,
    column,
    delete,
    exists,
    func,
    insert,
    inspect,
    select,
    table,
)

from scheduler.store import tables as t

_ROWS_AT_ONCE = 2000
#: They belong to the database, and not to the workspace.
_LEFT_OUT = ("alembic_version", "lease")
#: Whatever a user makes leaves a row in one of these. Starting a scheduler does not.
_MADE_BY_USERS = ("jobs", "datasets", "pools", "connections", "items", "sighted", "schemas")
_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


def is_empty(connection: Connection) -> bool:
    """Whether nothing would be lost with it. It may be of any revision, or of none."""
    present = set(inspect(connection).get_table_names())
    queries = [exists().select_from(table(name)) for name in _MADE_BY_USERS if name in present]
    if t.credentials.name in present:
        queries.append(exists().where(t.credentials.c.kind == "token"))
    return not any(connection.scalar(select(query)) for query in queries)


def copy_rows(source: Connection, target: Connection) -> None:
    """In the place of the target's. Both are of one revision, which need not be the newest."""
    reading, writing = MetaData(), MetaData()
    # A database on a server may hold other people's tables too.
    shared = {*inspect(source).get_table_names()} & {*inspect(target).get_table_names()}
    reading.reflect(source, only=list(shared))
    writing.reflect(target, only=list(shared))
    tables = [each for each in writing.sorted_tables if each.name not in _LEFT_OUT]
    for each in reversed(tables):
        target.execute(delete(each))
    write = _copy_in if target.dialect.name == "postgresql" else _insert
    for each in tables:
        every = select(*reading.tables[each.name].c[tuple(each.c.keys())])
        rows = source.execute(every.execution_options(yield_per=_ROWS_AT_ONCE))
        write(target, each, rows.partitions())
        if each.autoincrement_column is not None:
            _carry_counter(source, target, each)


def _insert(target: Connection, into: Table, batches: Iterable[Sequence[Sequence[Any]]]) -> None:
    keys = into.c.keys()
    for rows in batches:
        target.execute(insert(into), [dict(zip(keys, row, strict=True)) for row in rows])


def _copy_in(target: Connection, into: Table, batches: Iterable[Sequence[Sequence[Any]]]) -> None:
    """COPY is quick, and lets a row refer to a later one of its table."""
    quote = target.dialect.identifier_preparer.quote
    name, columns = quote(into.name), ", ".join(map(quote, into.c.keys()))
    cursor: Any = target.connection.cursor()
    with cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy:
        for rows in batches:
            for row in rows:
                copy.write_row(row)
    cursor.execute(f"ANALYZE {name}")


def _carry_counter(source: Connection, target: Connection, of: Table) -> None:
    """So that no id comes again, not even that of a row that is gone."""
    key, counters = of.autoincrement_column, _SQLITE_COUNTERS.c
    assert key is not None
    sequence = func.pg_get_serial_sequence(of.name, key.name)
    given = select(counters.seq).where(counters.name == of.name)
    if source.dialect.name == "postgresql":
        given = select(func.pg_sequence_last_value(sequence))
    last = max(source.scalar(given) or 0, target.scalar(select(func.max(key))) or 0)
    if last and target.dialect.name == "postgresql":
        target.execute(select(func.setval(sequence, last)))
    elif last:
        target.execute(delete(_SQLITE_COUNTERS).where(counters.name == of.name))
        target.execute(insert(_SQLITE_COUNTERS).values(name=of.name, seq=last))
