"""A short, read-only visit to a database server, and `--probe-sql` on one."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from scheduler.core.errors import RefusedError
from scheduler.core.units import format_duration
from scheduler.datasets import limits
from scheduler.datasets.connections import backend_of, check_url, expanded
from scheduler.datasets.digests import reading_of
from scheduler.datasets.readings import Reading, SensorError

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

_ROWS_PER_FETCH = 1000


@contextmanager
def visit(url: str, root: str, timeout_s: float | None = None) -> Iterator["Connection"]:
    """A new connection each time: it sees no cached statistics, and holds nothing in between."""
    timeout_s = timeout_s or limits.TIMEOUT_S
    timeouts_of = partial(_driver_timeouts, timeout_s)
    with engine_for(expanded(url, os.environ, root), timeouts_of).connect() as connection:
        for statement in _precautions(connection, timeout_s):
            connection.exec_driver_sql(statement)
        yield connection


def is_mariadb(connection: "Connection") -> bool:
    return bool(getattr(connection.dialect, "is_mariadb", False))


def read_query(url: str, root: str, sql: str, key_columns: int) -> Reading:
    with visit(url, root) as connection:
        return reading_of(_rows(connection, sql), key_columns)


def _rows(connection: "Connection", sql: str) -> Iterator[Sequence[object]]:
    deadline = time.monotonic() + limits.TIMEOUT_S
    # Without parameters, the driver leaves % alone.
    options = {"no_parameters": True, "stream_results": True}
    with connection.exec_driver_sql(sql, execution_options=options) as result:
        for rows in result.partitions(_ROWS_PER_FETCH):
            # PostgreSQL's own timeout starts afresh with each fetch.
            if time.monotonic() > deadline:
                raise SensorError(f"the query took over {format_duration(limits.TIMEOUT_S)}.")
            yield from rows


def engine_for(url: str, timeouts_of: Callable[[str], dict[str, int]]) -> "Engine":
    """`timeouts_of` gives a driver's arguments, over which the URL's own win."""
    from sqlalchemy import NullPool, create_engine, make_url
    from sqlalchemy.exc import NoSuchModuleError

    try:
        # Part of it may come from variables, and a driver would quote a misplaced password.
        check_url(url)
        parsed = make_url(url)
        timeouts = timeouts_of(parsed.get_driver_name())
        arguments = {key: value for key, value in timeouts.items() if key not in parsed.query}
        return create_engine(parsed, poolclass=NullPool, connect_args=arguments)
    except RefusedError as error:
        raise SensorError(f"with its variables filled in, {error}") from None
    except (NoSuchModuleError, ImportError) as error:
        raise SensorError(
            f"the driver for {backend_of(url)} is missing ({error}). Install it beside sched."
        ) from None


def _driver_timeouts(timeout_s: float, driver: str) -> dict[str, int]:
    seconds = math.ceil(limits.TIMEOUT_S)
    if driver in ("psycopg", "psycopg2"):
        return {"connect_timeout": seconds, "keepalives_idle": seconds}
    if driver in ("pymysql", "mysqldb"):
        # A second more, so that the server's clearer message comes first.
        connecting = dict.fromkeys(("connect_timeout", "write_timeout"), seconds + 1)
        return connecting | {"read_timeout": math.ceil(timeout_s) + 1}
    return {}


def _precautions(connection: "Connection", timeout_s: float) -> list[str]:
    timeout_ms = math.ceil(timeout_s * 1000)
    if connection.dialect.name == "postgresql":
        # For this transaction only: behind a pooler, the session goes on to someone else.
        return ["SET TRANSACTION READ ONLY", f"SET LOCAL statement_timeout = {timeout_ms}"]
    if connection.dialect.name in ("mysql", "mariadb"):
        timeout = f"max_execution_time = {timeout_ms}"
        if is_mariadb(connection):
            timeout = f"max_statement_time = {timeout_ms / 1000}"
        return [
            f"SET SESSION {timeout}, lock_wait_timeout = {math.ceil(limits.TIMEOUT_S)}",
            # MySQL 8 answers from a day-old cache. MariaDB skips comments with these versions.
            "/*!80003 SET SESSION information_schema_stats_expiry = 0 */",
            "SET SESSION TRANSACTION READ ONLY",
        ]
    return []
