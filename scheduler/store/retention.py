"""What pruning remembers, for itself and for those who read the past."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select

from scheduler.core.retention import Retention
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import replacing

_PUT = replacing(t.retention, "state")


def load(connection: Connection) -> Retention:
    return connection.scalar(select(t.retention.c.state)) or Retention()


@contextmanager
def changing(tx: Transaction) -> Iterator[Retention]:
    state = load(tx.connection)
    yield state
    _PUT.write(tx.connection, [{"id": 1, "state": state}])


def first_event_at(connection: Connection) -> float | None:
    at: float | None = connection.scalar(select(t.events.c.at).order_by(t.events.c.id).limit(1))
    return at
