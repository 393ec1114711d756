"""The tables and views that imports have found in each database, and which of them have gone."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from scheduler.core.findings import Form
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import replacing

_ENTRY = t.inventory.c
_PUT = replacing(t.inventory, "connection", "schema", "name", "form", "gone_at")


class Entry(NamedTuple):
    dataset: str
    connection: str
    schema: str
    name: str
    form: Form
    gone_at: float | None = None


def entries(connection: Connection, called: str) -> list[Entry]:
    query = select(t.inventory).where(_ENTRY.connection == called).order_by(_ENTRY.dataset)
    return [Entry(*row) for row in connection.execute(query)]


def save(tx: Transaction, changed: Sequence[Entry]) -> None:
    if changed:
        _PUT.write(tx.connection, [entry._asdict() for entry in changed])


def newest(connection: Connection) -> dict[str, float]:
    """By connection, when the last of its tables was first seen."""
    query = select(_ENTRY.connection, func.max(t.sighted.c.since))
    query = query.join_from(t.inventory, t.sighted, t.sighted.c.name == _ENTRY.dataset)
    return dict(connection.execute(query.group_by(_ENTRY.connection)).all())


def forget(tx: Transaction, called: str | None) -> list[str]:
    """Of one connection, or of all. Returns the datasets."""
    doomed = delete(t.inventory).where(*([_ENTRY.connection == called] if called else []))
    return list(tx.connection.scalars(doomed.returning(_ENTRY.dataset)))
