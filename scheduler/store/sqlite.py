"""The store in a file of the workspace."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine

from scheduler.core.errors import RefusedError, StoreError
from scheduler.store.database import Store

#: Writers wait their turn for this long, which no honest transaction comes near.
BUSY_TIMEOUT_S = 600

_REMEDIES = {
    sqlite3.SQLITE_CANTOPEN: "Check that you may write to the file and its folder.",
    sqlite3.SQLITE_READONLY: "Check that you may write to the file and its folder.",
    sqlite3.SQLITE_FULL: "Free some space on its disk.",
    sqlite3.SQLITE_IOERR: "Check its disk, and the space left on it.",
    sqlite3.SQLITE_CORRUPT: "Put back a copy of the file.",
    sqlite3.SQLITE_NOTADB: "Put back a copy of the file.",
    sqlite3.SQLITE_BUSY: "Another process holds it. End that process.",
}


class SqliteStore(Store):
    is_shared = False

    def __init__(self, path: Path) -> None:
        self.path = path
        engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1
        )
        super().__init__(str(path), engine)

    def prepare(self) -> None:
        """Make the file if it is new. Its journal mode stays with it."""
        with self.explaining_faults(), closing(self._connect()) as connection:
            connection.execute("PRAGMA journal_mode = WAL")

    def copy_to(self, path: Path) -> None:
        with closing(self._connect()) as source, closing(sqlite3.connect(path)) as target:
            source.backup(target)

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
        connection.execute("PRAGMA foreign_keys = ON")
        return connection
