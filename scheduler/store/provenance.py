"""Single versions, and those that a gather stood for."""

from sqlalchemy import Connection, func, select

from scheduler.core.partitions import parse_partition
from scheduler.store import tables as t
from scheduler.store.history import VERSIONS, VersionRecord, version_record

_VERSION = t.versions.c


def version(connection: Connection, dataset: str, number: int | None) -> VersionRecord | None:
    """With no `number`, the latest."""
    query = VERSIONS.where(t.datasets.c.name == dataset).order_by(_VERSION.number.desc())
    query = query if number is None else query.where(_VERSION.number == number)
    row = connection.execute(query.limit(1)).first()
    return version_record(row) if row else None


def parts(connection: Connection, read: VersionRecord) -> list[VersionRecord]:
    """What a run read. A gather is on record only by the newest version among its partitions."""
    if not (read.partition or "").endswith("*"):
        return [read]
    keys = parse_partition((read.partition or "").removesuffix("*").removesuffix("/"))
    own = t.datasets.c.name == read.dataset
    newest = (
        select(func.max(_VERSION.number))
        .join_from(t.versions, t.datasets)
        .where(own, _VERSION.number <= read.version)
        .group_by(_VERSION.partition)
        .correlate(None)
    )
    rows = connection.execute(
        VERSIONS.where(own, _VERSION.number.in_(newest)).order_by(_VERSION.number)
    )
    return [version_record(r) for r in rows if keys.agrees_with(parse_partition(r.partition))]
