"""What is known of each dataset's columns. Every different schema is kept, as a version."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from scheduler.core.findings import Accounts, SchemaField, SchemaSource
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.portable import among
from scheduler.store.prepared import replacing

_SCHEMA, _HEAD, _READING = t.schemas.c, t.schema_heads.c, t.schema_readings.c
_IS_LATEST = (_SCHEMA.dataset == _HEAD.dataset) & (_SCHEMA.version == _HEAD.version)
_LATEST = select(t.schemas).join_from(t.schema_heads, t.schemas, _IS_LATEST)
_PUT_SCHEMA = replacing(t.schemas, "fields", "source")
_PUT_HEAD = replacing(t.schema_heads, "version", "accounts", "planned", "changed_in")
_PUT_READING = replacing(t.schema_readings, *_READING.keys()[1:])


class Schema(NamedTuple):
    """One version."""

    dataset: str
    version: int
    fields: list[SchemaField]
    source: SchemaSource
    at: float
    breaking: bool = False


class Head(NamedTuple):
    """The latest version, with what the next sighting is weighed against."""

    schema: Schema
    accounts: Accounts
    planned: list[SchemaField] | None = None


class Reading(NamedTuple):
    dataset: str
    data_version: int
    settings: str
    files: str | None
    at: float
    error: str | None = None
    plain_error: str | None = None


def save(tx: Transaction, heads: Sequence[Head]) -> None:
    if heads:
        rows = [
            {"dataset": schema.dataset, "stem": _stem(schema.dataset), "version": schema.version}
            | {"accounts": accounts, "planned": planned, "changed_in": tx.commits + 1}
            for schema, accounts, planned in heads
        ]
        _PUT_HEAD.write(tx.connection, rows)
        _PUT_SCHEMA.write(tx.connection, [head.schema._asdict() for head in heads])
        tx.has_changes = True


def latest(connection: Connection, after_commit: int = -1) -> list[Schema]:
    """Of every dataset, or of those written since. The one that was written last comes last."""
    query = _LATEST.where(_HEAD.changed_in > after_commit)
    return [
        Schema(*row) for row in connection.execute(query.order_by(*_HEAD["changed_in", "dataset"]))
    ]


def planned(connection: Connection) -> dict[str, list[SchemaField]]:
    query = select(_HEAD.dataset, _HEAD.planned).where(_HEAD.planned.is_not(None))
    return dict(connection.execute(query).all())


def heads_like(connection: Connection, names: Iterable[str]) -> list[Head]:
    """Those that may be of these datasets, under whatever spelling."""
    query = _LATEST.add_columns(_HEAD.accounts, _HEAD.planned).order_by(_HEAD.dataset)
    rows = connection.execute(query.where(among(_HEAD.stem, set(map(_stem, names)))))
    return [Head(Schema._make(row[:-2]), row.accounts, row.planned) for row in rows]


def history(
    connection: Connection, dataset: str, up_to: int | None = None, most: int | None = None
) -> list[Schema]:
    """Newest first."""
    query = select(t.schemas).where(_SCHEMA.dataset == dataset)
    query = query if up_to is None else query.where(_SCHEMA.version <= up_to)
    rows = connection.execute(query.order_by(_SCHEMA.version.desc()).limit(most))
    return [Schema(*row) for row in rows]


def save_readings(tx: Transaction, readings: Sequence[Reading]) -> None:
    if readings:
        _PUT_READING.write(tx.connection, [each._asdict() for each in readings])
        tx.has_changes = True


def readings(connection: Connection, datasets: Collection[str]) -> dict[str, Reading]:
    rows = connection.execute(select(t.schema_readings).where(among(_READING.dataset, datasets)))
    return {row.dataset: Reading._make(row) for row in rows}


def _stem(name: str) -> str:
    return re.split(r"[./]", name.rstrip("/"))[-1].casefold() if "://" in name else name
