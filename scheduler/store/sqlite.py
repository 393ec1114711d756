"""The store in a file of the workspace."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine

from scheduler.core.errors import RefusedError, StoreError
from scheduler.store.database import Store

#: Writers wait their turn for this long, which no honest transaction comes near.
BUSY_TIMEOUT_S = 600
IF_DAMAGED = "Move the file away, and run `sched restore FILE` with your latest backup."

#: For RETURNING.
_OLDEST_VERSION = (3, 35)
#: A large write or a long read makes the write-ahead log grow, and by default it never shrinks.
_RESTING_LOG_BYTES = 16 * 2**20
_REMEDIES = {
    sqlite3.SQLITE_CANTOPEN: "Check that you may write to the file and its folder.",
    sqlite3.SQLITE_READONLY: "Check that you may write to the file and its folder.",
    sqlite3.SQLITE_FULL: "Free some space on its disk.",
    sqlite3.SQLITE_IOERR: "Check its disk, and the space left on it.",
    sqlite3.SQLITE_CORRUPT: IF_DAMAGED,
    sqlite3.SQLITE_NOTADB: IF_DAMAGED,
    sqlite3.SQLITE_BUSY: "Another process holds it. End that process.",
}


class SqliteStore(Store):
    is_shared = False

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_VERSION:
            raise RefusedError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and sched needs 3.35 or later. "
                "Use a Python that brings its own, such as uv's or conda-forge's."
            )
        self.path = path
        # Last in, first out: a connection loses its cache whenever another one has written.
        engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            pool_use_lifo=True,
        )
        super().__init__(str(path), engine)

    def prepare(self) -> None:
        """Make the file if it is new. Its journal mode stays with it."""
        with self.explaining_faults(), closing(self._connect()) as connection:
            connection.execute("PRAGMA journal_mode = WAL")

    def copy_to(self, path: Path) -> None:
        """In one step, so that it reads one view and holds up no writer."""
        copy = SqliteStore(path)  # whose disk it is, if one is full
        with (
            self.explaining_faults(),
            closing(self._connect()) as source,
            copy.explaining_faults(),
            closing(copy._connect()) as target,
        ):
            source.backup(target)

    def damage(self) -> str | None:
        """The first fault in the file, if it has any. This reads all of it."""
        with self.explaining_faults():
            try:
                with closing(self._connect()) as connection:
                    (said,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
                    if said != "ok":
                        return str(said).rpartition("\n")[2]
                    orphan = connection.execute("PRAGMA foreign_key_check").fetchone()
            except sqlite3.DatabaseError as error:
                if _REMEDIES.get(error.sqlite_errorcode & 0xFF) != IF_DAMAGED:
                    raise
                return str(error)
        return f"a row of {orphan[0]} refers to none in {orphan[2]}" if orphan else None

    @contextmanager
    def reshaping(self) -> Iterator[Connection]:
        with self.connect() as connection:
            connection.detach()
            # A table is altered by making it anew, and dropping the old would delete or refuse.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            self._begin_writing(connection)
            yield connection

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def _begin_writing(self, connection: Connection) -> None:
        # A plain BEGIN would fail at once, whatever the timeout, on turning into a writer.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _explained(self, error: BaseException) -> RefusedError | None:
        remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        return StoreError(f"{self.path}: {error}. {remedy}") if remedy else None

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # on macOS, fsync stops at the disk's cache
        connection.execute(f"PRAGMA journal_size_limit = {_RESTING_LOG_BYTES}")
        connection.execute("PRAGMA foreign_keys = ON")
        return connection
