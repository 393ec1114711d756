"""Connections and transactions."""

import copy
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar, NamedTuple, Self

from sqlalchemy import Connection, Engine, column, insert, select, table, update
from sqlalchemy.exc import DBAPIError

from scheduler.core.errors import RefusedError, StoreError
from scheduler.store import tables as t
from scheduler.store.prepared import Prepared, together


class Counters(NamedTuple):
    """How far the store has come."""

    last_event: int
    last_run: int
    last_definition_event: int
    last_lineage_event: int
    last_schema_event: int
    commits: int

    @property
    def of_lineage(self) -> tuple[int, ...]:
        """The same for as long as the definitions and the lineage that was found are."""
        return self.last_definition_event, self.last_lineage_event

    @property
    def of_columns(self) -> tuple[int, ...]:
        """Likewise, with the schemas that were read from data."""
        return *self.of_lineage, self.last_schema_event


#: The store's, which an upgrade may change under any process.
REVISION_NOW = select(table("alembic_version", column("version_num")).c[0]).scalar_subquery()
LOCK = Prepared(
    select(REVISION_NOW, t.workspace.c.epoch, *t.workspace.c[Counters._fields]).with_for_update()
)
_READ_COUNTERS = Prepared(select(*t.workspace.c[Counters._fields]))
_COUNT = Prepared(update(t.workspace))
_ADD_EVENTS = Prepared(insert(t.events))


def counters_in(connection: Connection) -> Counters:
    return Counters(*_READ_COUNTERS.read_one(connection))


class Transaction:
    """The one writing transaction. It numbers its events from the workspace's counter."""

    def __init__(self, connection: Connection, locked: Any, author: str | None, now: float) -> None:
        self.connection = connection
        self.author = author
        self.now = now
        revision, self.epoch, *counted = locked
        if revision != t.REVISION:
            raise StoreError(
                "the store has been upgraded under this process. Start it again with that release."
            )
        counters = Counters(*counted)
        self.last_event, self.last_run = counters.last_event, counters.last_run
        self.last_definition_event = counters.last_definition_event
        self.last_lineage_event, self.commits = counters.last_lineage_event, counters.commits
        self.last_schema_event = counters.last_schema_event
        #: Set by whoever changes the present without an event.
        self.has_changes = False
        self._events: list[dict[str, Any]] = []

    def event(
        self,
        kind: str,
        text: str,
        *,
        job_id: int | None = None,
        dataset_id: int | None = None,
        partition: str = "",
        run_id: int | None = None,
    ) -> int:
        self.last_event += 1
        self._events.append(
            {
                "id": self.last_event,
                "at": self.now,
                "kind": kind,
                "text": text,
                "author": self.author,
                "job_id": job_id,
                "dataset_id": dataset_id,
                "partition": partition or None,
                "run_id": run_id,
            }
        )
        return self.last_event

    def definition_event(
        self, kind: str, text: str, job_id: int | None = None, dataset_id: int | None = None
    ) -> int:
        """An event after which the scheduler must read the definitions again."""
        self.last_definition_event = self.event(kind, text, job_id=job_id, dataset_id=dataset_id)
        return self.last_definition_event

    def lineage_event(self, kind: str, text: str) -> None:
        """One after which lineage must be read again, though the scheduler need not care."""
        self.last_lineage_event = self.event(kind, text)

    def schema_event(self, kind: str, text: str) -> None:
        """One after which columns must be read again. These are many, and leave the graph alone."""
        self.last_schema_event = self.event(kind, text)

    def commit(self) -> None:
        if self._events or self.has_changes:
            self.commits += 1
            counters = {name: getattr(self, name) for name in Counters._fields}
            with together(self.connection):
                if self._events:
                    _ADD_EVENTS.write(self.connection, self._events)
                _COUNT.write(self.connection, [counters])
                # SQLAlchemy's own would take another round trip. Now it finds nothing left to do.
                self.connection.connection.cursor().execute("COMMIT")
        self.connection.commit()


class Store(ABC):
    """On SQLite or on PostgreSQL. Only what differs between the two is left to each."""

    #: Whether other machines use it too.
    is_shared: ClassVar[bool]

    def __init__(self, name: str, engine: Engine) -> None:
        #: For messages. It holds no password.
        self.name = name
        #: Whether this process has committed anything.
        self.was_written = False
        self.clock = time.time
        self._engine = engine
        self._epoch: int | None = None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which holds up no writer."""
        with self.connect() as connection:
            self._begin_reading(connection)
            yield connection
            connection.commit()  # a rollback makes psycopg forget its prepared statements

    @contextmanager
    def write(self, author: str | None = None) -> Iterator[Transaction]:
        """Commits on leaving, and changes nothing if an exception passes through."""
        with self.rehearse(author) as transaction:
            if self._epoch not in (None, transaction.epoch):
                raise StoreError("another scheduler has taken the lead.")
            yield transaction
            transaction.commit()
            self.was_written = True

    @contextmanager
    def rehearse(self, author: str | None = None) -> Iterator[Transaction]:
        """Like `write`, but it is always taken back."""
        with self.connect() as connection:
            yield Transaction(connection, self._lock(connection), author, self.clock())

    @contextmanager
    def exclusive(self) -> Iterator[Connection]:
        """A transaction that may write, and that the caller commits."""
        with self.connect() as connection:
            self._begin_writing(connection)
            yield connection

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Each statement stands by itself."""
        with self.explaining_faults(), self._engine.connect() as connection:
            yield connection

    def counters(self) -> Counters:
        with self.connect() as connection:
            return counters_in(connection)

    def fenced(self, epoch: int) -> Self:
        """The same store, for a leader: it takes no write once a later one has taken over."""
        other = copy.copy(self)
        other._epoch = epoch
        return other

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Tell trouble with the database apart from mistakes in a statement, which are ours."""
        try:
            yield
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            if refusal := self._explained(getattr(error, "orig", error)):
                raise refusal from None
            raise

    def _lock(self, connection: Connection) -> Any:
        """Begin to write, wait for the workspace's row, and give what `LOCK` reads of it."""
        self._begin_writing(connection)
        return LOCK.read_one(connection)

    @abstractmethod
    def reshaping(self) -> AbstractContextManager[Connection]:
        """Like `exclusive`, for changing tables or replacing all their rows."""

    @abstractmethod
    def _begin_reading(self, connection: Connection) -> None: ...

    @abstractmethod
    def _begin_writing(self, connection: Connection) -> None: ...

    @abstractmethod
    def _explained(self, error: BaseException) -> RefusedError | None: ...
