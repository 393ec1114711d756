"""The store on a PostgreSQL server, which several machines share."""

import os
import secrets
import select
import socket
from contextlib import suppress
from typing import Any

import psycopg
from psycopg import errors, sql
from sqlalchemy import Connection, create_engine, event, func, make_url
from sqlalchemy import select as selecting
from sqlalchemy.exc import DisconnectionError

from scheduler.core.errors import RefusedError, StoreError
from scheduler.store.database import Store

#: A server that has gone silent is given up within about ten seconds. The URL may say otherwise.
_PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
#: A process that is stopped in mid-write, as by Ctrl-Z, holds up all others until then.
_STALLED_WRITER_TIMEOUT = "60s"


class PostgresStore(Store):
    is_shared = True

    def __init__(self, url: str) -> None:
        parsed = make_url(url).set(drivername="postgresql+psycopg")
        #: What the server knows this process by.
        self.client = f"{socket.gethostname()[:40]}:{os.getpid()}:{secrets.token_hex(3)}"
        query = {**_PATIENCE, **parsed.query, "application_name": self.client}
        engine = create_engine(
            parsed.set(query=query | {"client_encoding": "utf8"}),
            isolation_level="AUTOCOMMIT",
            paramstyle="format",
            max_overflow=-1,
        )
        event.listen(engine, "connect", _set_up)
        event.listen(engine, "checkout", _refuse_if_ended)
        place = ":".join(str(part) for part in (parsed.host, parsed.port) if part)
        super().__init__(f"postgresql://{place}/{parsed.database or ''}", engine)

    def notify(self, channel: str, payload: str = "") -> None:
        with self.connect() as connection:
            connection.execute(selecting(func.pg_notify(channel, payload)))

    def listen(self, channel: str) -> "Listener":
        with self.explaining_faults():
            pooled = self._engine.raw_connection()
            connection = pooled.driver_connection
            assert isinstance(connection, psycopg.Connection)
            pooled.detach()
            connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(channel)))
        return Listener(self, connection)

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def _begin_writing(self, connection: Connection) -> None:
        # Writers take turns at the workspace's row, and each must see what the last one wrote.
        connection.exec_driver_sql(
            "BEGIN ISOLATION LEVEL READ COMMITTED; "
            f"SET LOCAL idle_in_transaction_session_timeout = '{_STALLED_WRITER_TIMEOUT}'"
        )

    def _explained(self, error: BaseException) -> RefusedError | None:
        said = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        if isinstance(error, errors.ProgramLimitExceeded) or "NUL (0x00)" in said:
            return RefusedError("a name is too long for PostgreSQL, or holds a NUL. Change it.")
        if isinstance(error, errors.DiskFull):
            return StoreError(f"{self.name}: {said}. Free some space on the server's disk.")
        if isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
            return StoreError(f"{self.name}: {said}. Name a primary, and its database's owner.")
        if isinstance(error, psycopg.OperationalError | errors.IdleInTransactionSessionTimeout):
            return StoreError(f"{self.name}: {said}. Check the server and SCHED_DATABASE_URL.")
        return None


class Listener:
    """A connection of its own, which becomes readable when its channel is notified."""

    def __init__(self, store: PostgresStore, connection: psycopg.Connection[Any]) -> None:
        self._store = store
        self._connection = connection

    def fileno(self) -> int:
        with self._store.explaining_faults():
            return self._connection.fileno()

    def hear(self) -> bytes:
        with self._store.explaining_faults():
            return b"".join(each.payload.encode() for each in self._connection.notifies(timeout=0))

    def hold(self, key: int) -> None:
        """Share an advisory lock, by which others see that it is connected."""
        with self._store.explaining_faults():
            self._connection.execute("SELECT pg_advisory_lock_shared(%s)", [key])

    def close(self) -> None:
        with suppress(psycopg.Error):
            self._connection.close()


def _set_up(connection: psycopg.Connection[Any], _: object) -> None:
    # Compiling a query that takes a millisecond would cost a hundred.
    connection.execute("SET jit = off")


def _refuse_if_ended(connection: psycopg.Connection[Any], *_: object) -> None:
    """An idle connection hears from the server only when it is ended. A ping would cost a trip."""
    waiting = select.poll()
    if not connection.closed:
        waiting.register(connection, select.POLLIN)
    if connection.closed or waiting.poll(0):
        raise DisconnectionError
