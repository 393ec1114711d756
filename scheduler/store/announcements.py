"""What people have said of datasets, and when they last looked at one."""

from datetime import datetime
from itertools import islice

from msgspec import Struct
from sqlalchemy import Connection, insert, select

from scheduler.core.partitions import family_of
from scheduler.store import declared
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.dataset_reads import id_of
from scheduler.store.history import moment
from scheduler.store.portable import streamed
from scheduler.store.prepared import replacing

_VIEW = replacing(t.views, "at")


class Announcement(Struct, frozen=True):
    id: int
    dataset: str
    text: str
    author: str
    at: datetime


def add(tx: Transaction, dataset: str, text: str) -> Announcement:
    event_id = _event(tx, "announcement.made", dataset, " ".join(text.split()))
    row = {"id": event_id, "dataset": dataset, "text": text, "author": tx.author, "at": tx.now}
    tx.connection.execute(insert(t.announcements), row)
    return Announcement(event_id, dataset, text, tx.author or "", moment(tx.now))


def latest(
    connection: Connection, datasets: set[str] | None, most: int | None
) -> list[Announcement]:
    """Of these datasets or of all, newest first."""
    with streamed(
        connection, select(t.announcements).order_by(t.announcements.c.id.desc())
    ) as rows:
        found = islice((row for row in rows if datasets is None or row.dataset in datasets), most)
        return [Announcement(r.id, r.dataset, r.text, r.author, moment(r.at)) for r in found]


def viewed_at(connection: Connection, dataset: str, person: str) -> float | None:
    at: float | None = connection.scalar(
        select(t.views.c.at).filter_by(dataset=dataset, person=person)
    )
    return at


def add_view(tx: Transaction, dataset: str) -> None:
    _VIEW.write(tx.connection, [{"dataset": dataset, "person": tx.author, "at": tx.now}])
    _event(tx, "dataset.viewed", dataset, f"viewed by {tx.author}")


def _event(tx: Transaction, kind: str, dataset: str, text: str) -> int:
    declared.add_datasets(tx, [dataset])
    dataset_id = tx.connection.scalar(select(id_of(family_of(dataset))))
    return tx.event(kind, text, dataset_id=dataset_id)
