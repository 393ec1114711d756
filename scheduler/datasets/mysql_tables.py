"""Seeing a MySQL or MariaDB table change, from `information_schema` alone."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from scheduler.datasets.database_servers import is_mariadb, visit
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

# One row for a plain table. TRUNCATE only clears the update time, which may be clear already.
_PARTS = """
SELECT partition_name, subpartition_name, table_rows = 0 AS is_empty,
       UNIX_TIMESTAMP(create_time) AS created_at, UNIX_TIMESTAMP(update_time) AS updated_at
FROM information_schema.partitions WHERE table_schema = :schema AND table_name = :name
ORDER BY 1, 2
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
        _let_the_second_pass(connection, parts)
        updates = {part.updated_at for part in parts}
        # A restart clears the update time, and with it any write since the last poll.
        started_at = _server_start(connection) if None in updates else None
        pending = _open_transactions_dated(connection, updates) if is_mariadb(connection) else 0
    token = token_of(started_at, pending, *map(tuple, parts))
    return {"": Entry(token, modified_at=max(map(float, updates - {None}), default=None))}


def _let_the_second_pass(connection: "Connection", parts: Sequence["Row[Any]"]) -> None:
    """Times are whole seconds. Once that second is over, this reading covers all its writes."""
    times = [at for part in parts for at in (part.created_at, part.updated_at) if at]
    # A little over, since the clock that stamps tables may lag by a tick.
    remaining_s = float(max(times, default=0)) + 1.05 - _now(connection)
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
