"""The store on a PostgreSQL server, which several machines share."""

import logging
import os
import secrets
import select
import socket
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import psycopg
from psycopg import errors, sql
from psycopg.adapt import Dumper
from psycopg.conninfo import make_conninfo
from sqlalchemy import Connection, Integer, create_engine, event, func, inspect, make_url
from sqlalchemy import select as selecting
from sqlalchemy.dialects.postgresql.base import PGCompiler
from sqlalchemy.exc import ArgumentError, DisconnectionError, OperationalError

from scheduler.core.errors import RefusedError, StoreError
from scheduler.store.database import LOCK, Store
from scheduler.store.postgres_faults import POOLER, explained
from scheduler.store.tables import metadata

#: A server that has gone silent is given up within about ten seconds. The URL may say otherwise.
_PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
# Writers take turns at the workspace's row, and each must see what the last one wrote. One that is
# stopped in mid-write, as by Ctrl-Z, holds up all others until its time runs out.
_BEGIN_WRITING = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '60s'"
)
# Writes go by key. A plan that is kept from when a table was tiny would read all of it for each.
_BY_INDEX = "SET LOCAL enable_seqscan = off"
_SESSION = {
    # Compiling a query that takes a millisecond would cost a hundred.
    "jit": "off",
    # The queries are made of seeks in indexes. The default prices those as on a spinning disk.
    "random_page_cost": "1.1",
    # Times are compared for equality, so they have to come back with every digit.
    "extra_float_digits": "3",
    # A claim or a renewal is one statement, which has to wait for a rival and then look again.
    "default_transaction_isolation": "'read committed'",
}
#: Each is changed only from the value that would do harm, which an older server may not have.
_OVERRULED = (
    # A run has to be on the disk before it starts. A stricter choice stays.
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'",
    # A listener is idle by nature, and its scheduler's term would end with it.
    "SELECT set_config('idle_session_timeout', '0', false) "
    "WHERE current_setting('idle_session_timeout', true) <> '0'",
)
#: The server has 80 threads, and PostgreSQL takes 100 connections in all unless told otherwise.
MOST_THREADS = 8
#: A thread goes ahead after all, since those before it may be waiting for a lock that it holds.
_LONGEST_QUEUE_S = 2.0
#: Well under the second after which the server would end one of the two sides of a deadlock.
_LOCK_TIMEOUT_MS = 200
_RESHAPING_PATIENCE_S = 600
#: A worker that could not renew its claims during a long upgrade would stop its commands.
_RENEWED = {"workers", "claims"}

# It logs the errors that follow from a first one, which is raised.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class PostgresStore(Store):
    is_shared = True

    def __init__(self, url: str) -> None:
        #: What the server knows this process by.
        self.client = f"{socket.gethostname()[:40]}:{os.getpid()}:{secrets.token_hex(3)}"
        try:
            parsed = make_url(url).set(drivername="postgresql+psycopg")
            query = {**_PATIENCE, **parsed.query, "application_name": self.client}
            make_conninfo(**dict.fromkeys(query, ""))
            float(str(query["connect_timeout"]))  # the driver reads this one itself
            engine = create_engine(
                parsed.set(query=query | {"client_encoding": "utf8"}),
                isolation_level="AUTOCOMMIT",
                paramstyle="format",
                use_native_hstore=False,
                pool_size=MOST_THREADS,
                max_overflow=-1,
                pool_use_lifo=True,
            )
        except (ArgumentError, ValueError, psycopg.Error):
            # Nothing is quoted, since a password with a stray character may end up in any part.
            raise RefusedError(
                "SCHED_DATABASE_URL has a port or a parameter that PostgreSQL does not take. "
                "Write it like postgresql://sched:PASSWORD@db.internal:5432/sched?sslmode=require."
            ) from None
        engine.dialect.statement_compiler = _Compiler
        event.listen(engine, "connect", self._set_up, insert=True)
        event.listen(engine, "checkout", _refuse_if_ended)
        place = ":".join(str(part) for part in (parsed.host, parsed.port) if part)
        super().__init__(f"postgresql://{place}/{parsed.database or ''}", engine)
        self._places = threading.Semaphore(MOST_THREADS)
        self._threads: set[int] = set()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        with self._place(), super().connect() as connection:
            try:
                yield connection
            except (psycopg.OperationalError, errors.IdleInTransactionSessionTimeout):
                # From a statement that went straight to the driver. Unless the pool is told, it
                # tries to reset the connection, and logs a traceback.
                connection.invalidate()
                raise

    @cached_property
    def scope(self) -> int:
        """Stands for the schema in locks and channels, which a whole database shares."""
        with self.connect() as connection:
            schema = connection.scalar(selecting(func.current_schema()))
        return zlib.crc32(str(schema).encode()) >> 1

    def refuse_shared_sessions(self) -> None:
        """A pooler of transactions hands its last session to whoever asks next, if it is quiet."""
        with self.connect() as one, self.connect() as other:
            session = selecting(func.pg_backend_pid())
            if one.scalar(session) == other.scalar(session):
                raise RefusedError(f"{self.name}: {POOLER}")

    def scoped(self, channel: str) -> str:
        """Its name on the server, for a statement that notifies it."""
        return f"{channel}_{self.scope}"

    def notify(self, channel: str, payload: str = "") -> None:
        with self.connect() as connection:
            self.notify_through(connection, channel, payload)

    def notify_through(self, connection: Connection, channel: str, payload: str = "") -> None:
        """Inside a transaction, it is heard at the commit."""
        connection.execute(selecting(func.pg_notify(self.scoped(channel), payload)))

    def listen(self, channel: str) -> "Listener":
        self.refuse_shared_sessions()
        name = sql.Identifier(self.scoped(channel))
        with self.explaining_faults():
            pooled = self._engine.raw_connection()
            connection = pooled.driver_connection
            assert isinstance(connection, psycopg.Connection)
            pooled.detach()
            connection.execute(sql.SQL("LISTEN {}").format(name))
        return Listener(self, connection)

    @contextmanager
    def reshaping(self) -> Iterator[Connection]:
        """With every table locked first. One by one, it could deadlock with any reader."""
        deadline_s = time.monotonic() + _RESHAPING_PATIENCE_S
        while time.monotonic() < deadline_s:
            with self.exclusive() as connection:
                if _lock_tables(connection):
                    yield connection
                    return
            time.sleep(_LOCK_TIMEOUT_MS / 1000)
        raise StoreError(f"{self.name}: another session keeps its tables in use. End that session.")

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def _begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql(_BEGIN_WRITING)

    def _lock(self, connection: Connection) -> Any:
        connection.begin()
        cursor: Any = connection.connection.cursor()
        # In one round trip.
        cursor.execute(f"{_BEGIN_WRITING}; {_BY_INDEX}; {LOCK.sql(connection.dialect)}")
        return cursor.set_result(-1).fetchone()

    def _explained(self, error: BaseException) -> RefusedError | None:
        return explained(self.name, error)

    def _set_up(self, connection: psycopg.Connection[Any], _: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise RefusedError(
                f"{self.name}: its encoding is {encoding}, which cannot hold every name. "
                "Make one with: CREATE DATABASE sched ENCODING 'UTF8' TEMPLATE template0."
            )
        connection.autocommit = True
        connection.adapters.register_dumper(str, _TextDumper)
        settings = (f"SET {name} = {value}" for name, value in _SESSION.items())
        connection.execute("; ".join([*settings, *_OVERRULED]))

    @contextmanager
    def _place(self) -> Iterator[None]:
        """One serves all of a thread's connections, so that it never waits for itself."""
        thread = threading.get_ident()
        if thread in self._threads or not self._places.acquire(timeout=_LONGEST_QUEUE_S):
            yield
            return
        self._threads.add(thread)
        try:
            yield
        finally:
            self._threads.remove(thread)
            self._places.release()


class _Compiler(PGCompiler):
    def render_bind_cast(self, type_: Any, dbapi_type: Any, sqltext: str) -> str:
        # A limit or a version would be cast to 32 bits. The driver gives each the size it needs.
        if isinstance(dbapi_type, Integer):
            return sqltext
        cast: str = super().render_bind_cast(type_, dbapi_type, sqltext)  # type: ignore[no-untyped-call]
        return cast


class _TextDumper(Dumper):
    """PostgreSQL takes no NUL. No name has one, and one in a message must not stop a write."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()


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
            locking = "SELECT pg_advisory_lock_shared(%s, %s)"
            self._connection.execute(locking, [key, self._store.scope])

    def close(self) -> None:
        with suppress(psycopg.Error):
            self._connection.close()


def _lock_tables(connection: Connection) -> bool:
    # Writers begin at the workspace's row, so those that have begun finish, and others wait there.
    ours = (metadata.tables.keys() - _RENEWED) & {*inspect(connection).get_table_names()}
    names = ", ".join(f'"{name}"' for name in sorted(ours, key=lambda name: name != "workspace"))
    if not names:
        return True
    try:
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = {_LOCK_TIMEOUT_MS}; LOCK TABLE {names}; "
            "SET LOCAL lock_timeout = 0"
        )
    except OperationalError as error:
        if isinstance(error.orig, errors.LockNotAvailable | errors.DeadlockDetected):
            return False
        raise
    return True


def _refuse_if_ended(connection: psycopg.Connection[Any], *_: object) -> None:
    """An idle connection hears from the server only when it is ended. A ping would cost a trip."""
    waiting = select.poll()
    if not connection.closed:
        waiting.register(connection, select.POLLIN)
    if connection.closed or waiting.poll(0):
        raise DisconnectionError
