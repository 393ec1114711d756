"""Owners, namespaces, terms, checks and subscriptions, and who made and changed each."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, select, update

from scheduler.core.definitions import ITEM_TYPES, Definitions, ItemKind
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.history import moment
from scheduler.store.prepared import replacing

_ITEM = t.items.c
_STAMPS = ("created_at", "created_by", "changed_at", "changed_by")
_PUT = replacing(t.items, "fields", "origin", "changed_at", "changed_by")


class Stamps(Struct, frozen=True):
    created_at: datetime
    created_by: str
    changed_at: datetime
    changed_by: str


def load_into(
    definitions: Definitions, connection: Connection, kinds: Collection[ItemKind]
) -> None:
    query = select(*_ITEM["kind", "name", "fields", "origin"]).order_by(_ITEM.kind, _ITEM.name)
    for kind, name, fields, origin in connection.execute(query.where(_ITEM.kind.in_(list(kinds)))):
        definitions.items(kind)[name] = msgspec.convert(fields, ITEM_TYPES[kind])
        if origin:
            definitions.origins[kind, name] = origin


def put(tx: Transaction, kind: ItemKind, name: str, definitions: Definitions, text: str) -> None:
    row = {"kind": kind, "name": name, "origin": definitions.origins.get((kind, name))}
    row["fields"] = msgspec.to_builtins(definitions.items(kind)[name])
    _PUT.write(tx.connection, [row | dict(zip(_STAMPS, 2 * (tx.now, tx.author), strict=True))])
    tx.definition_event(f"{kind}.set", f"{kind} {name}: {text}")


def relocate(tx: Transaction, kind: ItemKind, name: str, origin: str | None) -> None:
    is_it = (_ITEM.kind == kind, _ITEM.name == name)
    tx.connection.execute(update(t.items).where(*is_it), {"origin": origin})
    tx.definition_event(f"{kind}.relocated", f"{kind} {name} comes from another file")


def remove(tx: Transaction, kind: ItemKind, name: str) -> None:
    tx.connection.execute(delete(t.items).where(_ITEM.kind == kind, _ITEM.name == name))
    tx.definition_event(f"{kind}.removed", f"{kind} {name}")


def stamps(connection: Connection, kind: ItemKind) -> dict[str, Stamps]:
    query = select(_ITEM.name, *_ITEM[_STAMPS]).where(_ITEM.kind == kind)
    return {name: _stamps(*rest) for name, *rest in connection.execute(query)}


def dataset_stamps(connection: Connection, name: str) -> Stamps | None:
    """Of its settings, if it has any."""
    is_it = (t.datasets.c.name == name, t.datasets.c.created_at.is_not(None))
    row = connection.execute(select(*t.datasets.c[_STAMPS]).where(*is_it)).first()
    return _stamps(*row) if row else None


def _stamps(*row: Any) -> Stamps:
    created_at, created_by, changed_at, changed_by = row
    return Stamps(moment(created_at), created_by, moment(changed_at), changed_by)
