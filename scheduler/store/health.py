"""What `sched doctor` asks of a store of either kind."""

from sqlalchemy import Connection, func, inspect, select, text, update

from scheduler.core.units import listed
from scheduler.store import tables as t
from scheduler.store.database import Transaction, counters_in

_SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    "postgresql": "SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
    "WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))",
}
_DURABILITY = ("fsync", "full_page_writes")


def size_bytes(connection: Connection) -> int:
    return int(connection.scalar(text(_SIZE[connection.dialect.name])) or 0)


def faults(connection: Connection) -> list[str]:
    """What a partial copy, or a hand in the database, may have done to it."""
    inspector = inspect(connection)
    if missing := sorted(t.metadata.tables.keys() - inspector.get_table_names()):
        return [f"It lacks the tables {listed(missing)}"]
    indexes = {index["name"] for each in inspector.get_multi_indexes().values() for index in each}
    wanted = {str(index.name) for table in t.metadata.tables.values() for index in table.indexes}
    found = [f"It lacks the index {name}" for name in sorted(wanted - indexes)]
    counters = counters_in(connection)
    for table, last in ((t.events, counters.last_event), (t.runs, counters.last_run)):
        if (connection.scalar(select(func.max(table.c.id))) or 0) > last:
            found.append(f"Its counter of {table.name} is behind them")
    return found


def risky_settings(connection: Connection) -> list[str]:
    """Those of a server that let it lose what it has committed."""
    names = _DURABILITY if connection.dialect.name == "postgresql" else ()
    return [n for n in names if connection.scalar(select(func.current_setting(n))) == "off"]


def try_writing(tx: Transaction) -> None:
    tx.connection.execute(update(t.workspace), {"commits": tx.commits})
