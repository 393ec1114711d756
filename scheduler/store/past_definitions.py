"""The definitions as they were, and the moments at which they changed."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, func, select, text

from scheduler.core.definitions import Definition
from scheduler.store import tables as t
from scheduler.store.declared import DEFINITIONS


class Change(NamedTuple):
    event: int
    at: float
    #: "registered", "changed" or "unregistered" for a job, and "declared" for a dataset.
    verb: str
    name: str


def job_changes(connection: Connection) -> list[Change]:
    """Oldest first, under the names that the jobs had last."""
    held = t.definitions.c
    query = select(held.id, held.at, held.until_event, held.job_id, *t.jobs.c["name", "removed_at"])
    rows = connection.execute(query.join(t.jobs).order_by(held.id)).all()
    begun = {row[0] for row in rows}
    known: set[int] = set()
    changes = []
    for event, at, until_event, job_id, name, removed_at in rows:
        changes.append(Change(event, at, "changed" if job_id in known else "registered", name))
        known.add(job_id)
        if until_event and until_event not in begun:
            changes.append(Change(until_event, removed_at, "unregistered", name))
    return sorted(changes)


def declarations(connection: Connection, names: Collection[str]) -> list[Change]:
    """When each of these datasets was first declared."""
    if not names:
        return []
    event = t.events.c
    query = (
        select(func.min(event.id), func.min(event.at), t.datasets.c.name)
        .join(t.datasets, t.datasets.c.id == event.dataset_id)
        .where(text(t.NAMING), event.kind == "dataset.set")
        .group_by(t.datasets.c.name)
    )
    rows = connection.execute(query)
    return [Change(id_, at, "declared", name) for id_, at, name in rows if name in names]


def jobs_after(connection: Connection, event: int) -> dict[str, Definition]:
    """Those that were registered once that event had happened, under the names they had last."""
    held = t.definitions.c
    query = DEFINITIONS.where(held.id <= event, func.coalesce(held.until_event, event + 1) > event)
    jobs: dict[str, Definition] = {}
    query = query.order_by(t.jobs.c.removed_at.desc().nulls_first(), t.jobs.c.id)
    for row in connection.execute(query):
        # A job may since have been renamed to the name of one that was unregistered.
        name = f"{row.name} (job {row.job_id})" if row.name in jobs else row.name
        jobs[name] = replace(Definition(*row), name=name)
    return jobs
