"""Opening, resolving and listing incidents."""

from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, func, insert, select, update

from scheduler.core.incidents import HoldingIncident
from scheduler.core.units import listed
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.dataset_reads import id_of
from scheduler.store.history import moment
from scheduler.store.portable import among

_INCIDENT = t.incidents.c
_IS_OPEN = _INCIDENT.resolved_at.is_(None)
_ROWS = select(t.incidents, t.datasets.c.name.label("dataset")).join_from(t.incidents, t.datasets)


class Incident(Struct, frozen=True):
    id: int
    dataset: str
    #: None of them stands for the whole dataset.
    partitions: tuple[str, ...]
    message: str
    #: Whether it blocks the descendants.
    hold: bool
    #: "open" or "resolved".
    state: str
    opened_at: datetime
    opened_by: str
    resolved_at: datetime | None
    resolved_by: str | None
    note: str | None

    @property
    def place(self) -> str:
        return self.dataset + (f" [{listed(self.partitions)}]" if self.partitions else "")


def listing(
    connection: Connection,
    *,
    resolved_too: bool = False,
    ids: Collection[int] | None = None,
    limit: int | None = None,
) -> list[Incident]:
    """Newest first."""
    query = _ROWS.order_by(_INCIDENT.id.desc()).limit(limit)
    query = query if resolved_too else query.where(_IS_OPEN)
    query = query if ids is None else query.where(among(_INCIDENT.id, ids))
    return [
        Incident(
            *(row.id, row.dataset, row.partitions, row.message, row.hold),
            state="resolved" if row.resolved_at else "open",
            opened_at=moment(row.opened_at),
            opened_by=row.opened_by,
            resolved_at=moment(row.resolved_at) if row.resolved_at else None,
            resolved_by=row.resolved_by,
            note=row.note,
        )
        for row in connection.execute(query)
    ]


def holding(connection: Connection) -> dict[int, HoldingIncident]:
    rows = connection.execute(_ROWS.where(_IS_OPEN, _INCIDENT.hold).order_by(_INCIDENT.id))
    return {
        r.id: HoldingIncident(r.id, r.dataset, r.partitions, r.message, r.reaches) for r in rows
    }


def add(
    tx: Transaction,
    dataset: str,
    partitions: Sequence[str],
    message: str,
    *,
    hold: bool,
    reaches: Sequence[str],
) -> Incident:
    """The dataset must have an id."""
    dataset_id = tx.connection.scalar(select(id_of(dataset)))
    number = (tx.connection.scalar(select(func.max(_INCIDENT.id))) or 0) + 1
    row = {"id": number, "dataset_id": dataset_id, "message": message, "hold": hold}
    row |= {"partitions": tuple(partitions), "reaches": tuple(reaches)}
    tx.connection.execute(insert(t.incidents), row | {"opened_at": tx.now, "opened_by": tx.author})
    (opened,) = listing(tx.connection, ids=[number])
    holds = ", and holds its descendants" if hold else ""
    _tell(tx, "incident.opened", opened, f"was opened by {tx.author}{holds}: {message}")
    return opened


def resolve(tx: Transaction, ids: Collection[int], note: str) -> list[Incident]:
    """Those of them that were open."""
    open_ids = [incident.id for incident in listing(tx.connection, ids=ids)]
    ending = {"resolved_at": tx.now, "resolved_by": tx.author, "note": note or None}
    tx.connection.execute(update(t.incidents).where(among(_INCIDENT.id, open_ids)), ending)
    resolved = listing(tx.connection, resolved_too=True, ids=open_ids)
    for incident in resolved:
        what = f"was resolved by {tx.author}" + (f": {note}" if note else "")
        _tell(tx, "incident.resolved", incident, what)
    return resolved


def _tell(tx: Transaction, kind: str, incident: Incident, what: str) -> None:
    text = " ".join(f"incident {incident.id} on {incident.place} {what}".split())
    tell = tx.definition_event if incident.hold else tx.event
    tell(kind, text, dataset_id=tx.connection.scalar(select(id_of(incident.dataset))))
