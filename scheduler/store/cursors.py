"""How far each reader that passes events on has come."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import upsert

_CURSOR = t.cursors.c


class Backlog(NamedTuple):
    """Events that someone has yet to pass on."""

    kinds: Collection[str]
    after_id: int = 0
    before_id: int | None = None

    @property
    def condition(self) -> ColumnElement[bool]:
        event = t.events.c
        is_owed = event.kind.in_(self.kinds) & (event.id > self.after_id)
        return is_owed & (event.id < self.before_id) if self.before_id else is_owed


def position(connection: Connection, name: str) -> int | None:
    """The last event that it is done with, or None if there is no such cursor."""
    found: int | None = connection.scalar(select(_CURSOR.event_id).where(_CURSOR.name == name))
    return found


def start(tx: Transaction, name: str) -> None:
    """At the present, unless it is there already."""
    new = upsert(tx.connection.dialect, t.cursors).values(name=name, event_id=tx.last_event)
    tx.connection.execute(new.on_conflict_do_nothing())


def move(tx: Transaction, name: str, event_id: int) -> None:
    tx.connection.execute(t.cursors.update().where(_CURSOR.name == name), {"event_id": event_id})
