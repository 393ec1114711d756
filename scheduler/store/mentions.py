"""Which jobs name which datasets at present, found by the place where a dataset lies."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, case, delete, func, insert, select

from scheduler.core import places
from scheduler.core.definitions import Definition
from scheduler.core.partitions import family_of
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import Prepared

_MENTION, _DATASET = t.mentions.c, t.datasets.c

_FORGET = Prepared(delete(t.mentions).where(_MENTION.job_id == bindparam("of")))
_ID_OF_NAME = select(_DATASET.id).where(_DATASET.name == bindparam("name")).scalar_subquery()
_ADD = Prepared(insert(t.mentions).values(dataset_id=_ID_OF_NAME))

_IS_BELOW = _DATASET.place.between(bindparam("first"), bindparam("last"))
_NEAR = (
    select(_DATASET.name, func.min(_MENTION.job_id), _MENTION.is_output)
    .outerjoin_from(t.datasets, t.mentions)
    .where(_DATASET.place.in_(bindparam("exact", expanding=True)) | _IS_BELOW)
    .group_by(_DATASET.name, _MENTION.is_output)
    .limit(bindparam("most"))
)
_WITH_EVERY_READER = _NEAR.group_by(_MENTION.job_id)
_WITH_FIRST_READER = _NEAR.group_by(case((_MENTION.is_output, _MENTION.job_id)))
_OUTPUTS = (
    select(_DATASET.name)
    .join_from(t.mentions, t.datasets)
    .where(_MENTION.is_output, _MENTION.job_id.in_(bindparam("jobs", expanding=True)))
)


class Mention(NamedTuple):
    dataset: str
    #: None for a dataset that no job names.
    job_id: int | None
    is_output: bool | None


def add(tx: Transaction, jobs: Sequence[Definition]) -> None:
    """Their datasets must have rows by now."""
    rows = [
        {"job_id": each.job_id, "name": name, "is_output": is_output}
        for each in jobs
        for texts, is_output in ((each.job.reads, False), (each.job.outputs, True))
        for name in dict.fromkeys(map(family_of, texts))
    ]
    if rows:
        _ADD.write(tx.connection, rows)


def forget(tx: Transaction, jobs: Sequence[Definition]) -> None:
    _FORGET.write(tx.connection, [{"of": each.job_id} for each in jobs])


def near(
    connection: Connection, place: str, also_at: Sequence[str], *, every_reader: bool, most: int
) -> list[Mention]:
    """Of the datasets whose places meet this one: every writer, and each one's oldest reader."""
    # A symlink may lead to a path that is not text. No stored place has such a part.
    place = place.encode(errors="replace").decode()
    exact = [*places.above(place), *also_at]
    query = _WITH_EVERY_READER if every_reader else _WITH_FIRST_READER
    rows = connection.execute(query, {"exact": exact, "most": most, **_range(place)})
    return [Mention(*row) for row in rows]


def outputs_of(connection: Connection, job_ids: Collection[int]) -> set[str]:
    return set(connection.scalars(_OUTPUTS, {"jobs": list(job_ids)}))


def places_from(connection: Connection, start: str) -> list[str]:
    """Those that begin like this."""
    return _lines(connection, select(func.aggregate_strings(_DATASET.place, "\n")), start)


def names_from(connection: Connection, start: str) -> list[str]:
    """Of the datasets whose places begin like this."""
    return _lines(connection, select(func.aggregate_strings(_DATASET.name, "\n")), start)


def _lines(connection: Connection, joined: Select[Any], start: str) -> list[str]:
    # As one value, which is ten times quicker than a row each. No name has a line break.
    found: str | None = connection.scalar(joined.where(_IS_BELOW), _range(start))
    return found.split("\n") if found else []


def _range(start: str) -> dict[str, str]:
    first, last = places.range_below(start)
    return {"first": first, "last": last}
