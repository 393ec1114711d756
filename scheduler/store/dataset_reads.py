"""Reading datasets for those who only look: their states, their contents and their versions."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from scheduler.core.records import DatasetMemory
from scheduler.store import tables as t
from scheduler.store.history import known_size, moment

#: Up to this many are looked up by name. For more, reading them all is as quick.
_MOST_NAMED = 200


class VersionListing(Struct, frozen=True, gc=False):
    version: int
    partition: str | None
    at: datetime
    size_bytes: int | None
    fingerprint: str
    #: The run that made it, and its job. None for a change from outside.
    run: int | None
    job: str | None


def id_of(dataset: str) -> ColumnElement[int]:
    return select(t.datasets.c.id).where(t.datasets.c.name == dataset).scalar_subquery()


def memories(connection: Connection, names: Collection[str]) -> dict[str, DatasetMemory]:
    """Of at least these datasets, without their files."""
    state = t.dataset_states.c
    named = [t.datasets.c.name.in_(names)] if len(names) <= _MOST_NAMED else []
    # Naming every dataset makes it look each one up, rather than scan all partitions.
    ids = select(t.datasets.c.id).where(*named).correlate(None)
    query = select(t.datasets.c.name, state.version, state.present)
    query = query.join_from(t.datasets, t.dataset_states)
    rows = connection.execute(query.where(state.dataset_id.in_(ids), state.partition == ""))
    return {name: DatasetMemory(version, present) for name, version, present in rows.all()}


def count_files(connection: Connection, dataset: str) -> int:
    state, member = t.dataset_states.c, t.members.c
    itself = select(func.count(state.file)).where(
        state.dataset_id == id_of(dataset), state.partition == ""
    )
    members = select(func.count()).where(
        member.dataset_id == id_of(dataset), member.partition == "", member.until.is_(None)
    )
    return sum(connection.execute(query).scalar_one() for query in (itself, members))


def count_partitions(connection: Connection, dataset: str) -> int:
    """Those that are present."""
    state = t.dataset_states.c
    query = select(func.count()).where(
        state.dataset_id == id_of(dataset), state.partition > "", state.present
    )
    return connection.execute(query).scalar_one()


def versions(
    connection: Connection, dataset: str, partition: str | None, limit: int, before: int | None
) -> list[VersionListing]:
    """Newest first."""
    version = t.versions.c
    query = (
        select(*version["number", "partition", "at", "size_bytes", "fingerprint", "run_id"])
        .add_columns(t.jobs.c.name)
        .outerjoin_from(t.versions, t.runs, version.run_id == t.runs.c.id)
        .outerjoin(t.jobs, t.runs.c.job_id == t.jobs.c.id)
        .where(version.dataset_id == id_of(dataset))
    )
    if partition is not None:
        query = query.where(version.partition == partition)
    if before is not None:
        query = query.where(version.number < before)
    rows = connection.execute(query.order_by(version.number.desc()).limit(limit))
    return [
        VersionListing(number, part or None, moment(at), known_size(dataset, size), *rest)
        for number, part, at, size, *rest in rows
    ]
