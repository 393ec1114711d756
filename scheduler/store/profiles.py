"""Keeping profiles, and reading their history."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select

from scheduler.core.profiles import ColumnProfile, Note, Profile
from scheduler.core.units import printable
from scheduler.store import declared
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.dataset_reads import id_of
from scheduler.store.history import moment
from scheduler.store.portable import among

#: For each dataset.
MOST_KEPT = 1000

_PROFILE, _COLUMN, _DATASET = t.profiles.c, t.profile_columns.c, t.datasets.c


def dataset_id(tx: Transaction, name: str) -> int:
    declared.add_datasets(tx, [name])
    return tx.connection.execute(select(id_of(name))).scalar_one()


def add(tx: Transaction, row: Mapping[str, Any], columns: Sequence[ColumnProfile]) -> None:
    tx.connection.execute(insert(t.profiles), row)
    # A field of a struct may have the path of a column with a dot in its name.
    named = {printable(each.name): each for each in columns}
    rows = [
        {"profile_id": row["id"], "name": name, "position": position, "measures": each}
        for position, (name, each) in enumerate(named.items())
    ]
    if rows:
        tx.connection.execute(insert(t.profile_columns), rows)
    own = select(_PROFILE.id).where(_PROFILE.dataset_id == row["dataset_id"])
    if old := list(tx.connection.scalars(own.order_by(_PROFILE.id.desc()).offset(MOST_KEPT))):
        tx.connection.execute(delete(t.profile_columns).where(_COLUMN.profile_id.in_(old)))
        tx.connection.execute(delete(t.profiles).where(_PROFILE.id.in_(old)))


def newest(
    connection: Connection,
    dataset: str,
    limit: int,
    *,
    before: int | None = None,
    partition: str | None = None,
    only_successes: bool = False,
    columns: Sequence[str] | None = None,
    plainly: bool = False,
) -> list[Profile]:
    """With these `columns`, or else all. `plainly` takes the messages that quote no values."""
    tests = [_DATASET.name == dataset]
    tests += [_PROFILE.id < before] if before is not None else []
    tests += [_PROFILE.partition == partition] if partition is not None else []
    tests += [_PROFILE.error.is_(None)] if only_successes else []
    query = select(t.profiles).join(t.datasets).where(*tests).order_by(_PROFILE.id.desc())
    rows = connection.execute(query.limit(limit)).all()
    found = _columns(connection, [row.id for row in rows], columns)
    return [_profile(dataset, row, found[row.id], plainly) for row in rows]


def cron_marks(connection: Connection, names: Sequence[str], until: float) -> dict[str, float]:
    """When each was last profiled by its cron, up to `until`, or else when its settings changed."""
    scheduled = (_PROFILE.dataset_id == _DATASET.id, _PROFILE.author.is_(None))
    last = select(func.max(_PROFILE.at)).where(*scheduled, _PROFILE.at <= until).scalar_subquery()
    query = select(_DATASET.name, func.coalesce(last, _DATASET.changed_at, 0))
    return dict(connection.execute(query.where(among(_DATASET.name, names))).all())


def _columns(
    connection: Connection, ids: Sequence[int], names: Sequence[str] | None
) -> Mapping[int, list[ColumnProfile]]:
    query = select(_COLUMN.profile_id, _COLUMN.measures).where(_COLUMN.profile_id.in_(ids))
    if names is not None:
        query = query.where(_COLUMN.name.in_([printable(name) for name in names]))
    found = defaultdict(list)
    for profile_id, measures in connection.execute(query.order_by(_COLUMN.position)):
        found[profile_id].append(measures)
    return found


def _profile(dataset: str, row: Row[Any], columns: list[ColumnProfile], plainly: bool) -> Profile:
    def said(note: Note) -> str:
        return note.plain if plainly else note.text

    return Profile(
        id=row.id,
        dataset=dataset,
        partition=row.partition or None,
        at=moment(row.at),
        author=row.author,
        duration_s=row.duration_s,
        rows=row.rows,
        columns=columns,
        notes=list(map(said, row.notes)),
        error=row.error and said(row.error),
    )
