"""Each receiver's queue of messages, and how delivering them has gone."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, delete, exists, func, insert, select, type_coerce, update

from scheduler.core.notifications import Message, Streak
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.portable import among
from scheduler.store.prepared import replacing

_BOX, _LETTER = t.mailboxes.c, t.letters.c
_OPEN = replacing(t.mailboxes, "held_until")


class Mailbox(NamedTuple):
    key: str
    delivered_at: float | None = None
    error: str | None = None
    failures: int = 0
    retry_at: float = 0
    #: For a digest to fill.
    held_until: float = 0
    streaks: Mapping[str, Streak] = {}


class Letter(NamedTuple):
    mailbox: str
    receiver: str
    message: Message


def has_receivers(connection: Connection) -> bool:
    item = t.items.c
    has_contacts = (item.kind == "owner") & type_coerce(item.fields, Text).contains('"contacts":')
    return bool(
        connection.scalar(select(exists().where((item.kind == "subscription") | has_contacts)))
    )


def every(connection: Connection) -> dict[str, Mailbox]:
    return {row.key: Mailbox(*row) for row in connection.execute(select(*_BOX[Mailbox._fields]))}


def due_times(connection: Connection, *, with_holds: bool) -> dict[str, float]:
    """Of the mailboxes in which something waits."""
    query = select(_BOX.key, _BOX.retry_at, _BOX.held_until)
    rows = connection.execute(query.where(exists().where(_LETTER.mailbox == _BOX.key)))
    return {key: max(retry_at, held if with_holds else 0) for key, retry_at, held in rows}


def counts(connection: Connection) -> dict[str, int]:
    query = select(_LETTER.mailbox, func.count()).group_by(_LETTER.mailbox)
    return dict(connection.execute(query).all())


def waiting(connection: Connection, key: str, most: int) -> dict[int, Message]:
    """By the id of its letter, oldest first."""
    query = select(_LETTER.id, _LETTER.message).where(_LETTER.mailbox == key)
    return dict(connection.execute(query.order_by(_LETTER.id).limit(most)).all())


def addressees(connection: Connection) -> list[tuple[str, str]]:
    """Each mailbox and receiver that letters wait for."""
    return list(connection.execute(select(_LETTER.mailbox, _LETTER.receiver).distinct()).all())


def post(tx: Transaction, letters: Sequence[Letter]) -> None:
    if letters:
        rows = [each._asdict() | {"at": each.message.at.timestamp()} for each in letters]
        tx.connection.execute(insert(t.letters), rows)
        open_all(tx, {letter.mailbox for letter in letters})


def open_all(tx: Transaction, keys: Collection[str]) -> None:
    """Make those that are new, and lift the holds of the others."""
    _OPEN.write(tx.connection, [Mailbox(key)._asdict() for key in keys])


def note(tx: Transaction, key: str, **state: Any) -> None:
    tx.connection.execute(update(t.mailboxes).where(_BOX.key == key), state)


def remove(tx: Transaction, letter_ids: Collection[int]) -> None:
    tx.connection.execute(delete(t.letters).where(among(_LETTER.id, letter_ids)))


def discard(tx: Transaction, key: str, receiver: str, up_to: float) -> None:
    theirs = delete(t.letters).filter_by(mailbox=key, receiver=receiver)
    tx.connection.execute(theirs.where(_LETTER.at <= up_to))


def forward(tx: Transaction, key: str, receiver: str, new_key: str) -> None:
    theirs = update(t.letters).filter_by(mailbox=key, receiver=receiver)
    tx.connection.execute(theirs, {"mailbox": new_key})
    open_all(tx, [new_key])


def close(tx: Transaction, keys: Collection[str]) -> None:
    tx.connection.execute(delete(t.mailboxes).where(_BOX.key.in_(keys)))
