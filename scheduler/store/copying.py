"""Copying all that a store holds, within one kind of database or between the two."""

from sqlalchemy import Connection, MetaData, delete, func, insert, select

_ROWS_AT_ONCE = 5000
#: They belong to the database, and not to the workspace.
_LEFT_OUT = ("alembic_version", "lease")


def copy_rows(source: Connection, target: Connection) -> None:
    """In the place of the target's. Both are of one revision, which need not be the newest."""
    reading, writing = MetaData(), MetaData()
    reading.reflect(source)
    writing.reflect(target, only=lambda name, _: name in reading.tables)
    tables = [table for table in writing.sorted_tables if table.name not in _LEFT_OUT]
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        every = select(reading.tables[table.name]).execution_options(yield_per=_ROWS_AT_ONCE)
        for rows in source.execute(every).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
        if target.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.execute(select(func.setval(sequence, func.max(key))))
