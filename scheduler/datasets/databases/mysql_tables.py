"""Seeing a MySQL or MariaDB table change, from `information_schema` alone."""

import time
from typing import TYPE_CHECKING, Any

from scheduler.datasets.databases.servers import is_mariadb, visit
from scheduler.datasets.digests import token_of
from scheduler.datasets.readings import Entry, Reading, SensorError
from scheduler.datasets.tables import Table, needs_probe

if TYPE_CHECKING:
    from sqlalchemy import Connection, Row

_ENGINES_WITH_UPDATE_TIME = ("InnoDB", "MyISAM")
_ACCESS_DENIED = 1227

_ENGINE = """
SELECT engine FROM information_schema.tables WHERE table_schema = :schema AND table_name = :name
"""

# One row for a table without partitions.
_PARTS = """
SELECT COALESCE(subpartition_name, partition_name) AS name, table_rows AS estimated_rows,
       UNIX_TIMESTAMP(create_time) AS created_at, UNIX_TIMESTAMP(update_time) AS updated_at
FROM information_schema.partitions WHERE table_schema = :schema AND table_name = :name
ORDER BY 1
"""


def read_mysql_table(url: str, root: str, table: Table) -> Reading:
    from sqlalchemy import text

    with visit(url, root) as connection:
        # The zone in which InnoDB reports its transactions, whatever the session's.
        connection.exec_driver_sql("SET SESSION time_zone = 'SYSTEM'")
        schema = table.schema or connection.dialect.default_schema_name
        if not schema:
            raise SensorError(f"{table} is in no database. Name one, or give a --default-schema.")
        names = {"schema": schema, "name": table.name}
        found = connection.execute(text(_ENGINE), names).first()
        if found is None:
            return {}
        if (engine := found[0]) not in _ENGINES_WITH_UPDATE_TIME:
            reason = f"the {engine} engine keeps no reliable update time"
            raise needs_probe(table, reason if engine else "it is a view")
        parts = connection.execute(text(_PARTS), names).all()
        states = [
            (p.name, p.created_at, p.updated_at, _is_empty(connection, schema, table, p))
            for p in parts
        ]
        connection.rollback()  # or an ALTER TABLE would have to wait for us
        updates = {part.updated_at for part in parts}
        # A restart clears the update time, and with it any write since the last poll.
        started_at = _server_start(connection) if None in updates else None
        _let_the_second_pass(connection, [started_at, *updates, *(p.created_at for p in parts)])
        pending = _open_transactions_dated(connection, updates) if is_mariadb(connection) else 0
    token = token_of(started_at, pending, states)
    return {"": Entry(token, modified_at=max(map(float, updates - {None}), default=None))}


def _is_empty(connection: "Connection", schema: str, table: Table, part: "Row[Any]") -> bool:
    """TRUNCATE moves neither time. It zeroes the estimate, but that can be zero by mistake."""
    if part.estimated_rows:
        return False
    quote = connection.dialect.identifier_preparer.quote_identifier
    only = f"PARTITION ({quote(part.name)})" if part.name else ""
    first_row = f"SELECT 1 FROM {quote(schema)}.{quote(table.name)} {only} LIMIT 1"
    return connection.exec_driver_sql(first_row).first() is None


def _let_the_second_pass(connection: "Connection", times: list[Any]) -> None:
    """Times are whole seconds. Once that second is over, this reading covers all its writes."""
    # A little over, since the clock that stamps tables may lag by a tick.
    remaining_s = float(max(filter(None, times), default=0)) + 1.05 - _now(connection)
    if 0 < remaining_s < 2:
        time.sleep(remaining_s)


def _server_start(connection: "Connection") -> int:
    while True:
        second = int(_now(connection))
        uptime_s = int(connection.exec_driver_sql("SHOW GLOBAL STATUS LIKE 'Uptime'").one()[1])
        if int(_now(connection)) == second:
            return second - uptime_s


def _open_transactions_dated(connection: "Connection", updates: set[Any]) -> int:
    """MariaDB dates a write by its transaction's start, so these may commit without a trace."""
    from sqlalchemy.exc import DBAPIError

    try:
        starts = connection.exec_driver_sql(
            "SELECT UNIX_TIMESTAMP(trx_started) FROM information_schema.innodb_trx "
            "WHERE trx_mysql_thread_id <> CONNECTION_ID()"
        )
    except DBAPIError as error:
        if error.orig and error.orig.args[0] == _ACCESS_DENIED:
            return 0
        raise
    return sum(start in updates for start in starts.scalars())


def _now(connection: "Connection") -> float:
    return float(connection.exec_driver_sql("SELECT UNIX_TIMESTAMP(NOW(6))").scalar_one())
