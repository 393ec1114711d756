"""Reading a job's past in brief: how its runs went, and what became of its name."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, func, select, text

from scheduler.store import tables as t
from scheduler.store.history import moment
from scheduler.store.portable import among

_MEASURES = (
    *("rows_read", "rows_written", "bytes_read", "bytes_written"),
    *("cpu_s", "peak_memory_bytes"),
)


class RunMeasures(Struct, frozen=True, gc=False):
    id: int
    partition: str | None
    attempt: int
    state: str
    started_at: datetime
    waited_s: float
    #: None while it runs.
    duration_s: float | None
    #: Those of the standard figures that it has.
    figures: dict[str, float]


class Fate(Struct, frozen=True):
    """What became of the last job to have a name."""

    change: Literal["renamed", "unregistered"]
    at: datetime
    author: str | None
    #: Its name now, or when it was unregistered. Its runs are listed under this.
    name: str


def measures(
    connection: Connection,
    job_ids: Collection[int],
    partition: str | None,
    limit: int,
    before_id: int | None,
) -> list[RunMeasures]:
    """Newest first."""
    run = t.runs.c
    query = select(*run["id", "partition", "attempt", "state", "figures"])
    query = query.add_columns(*run["queued_at", "started_at", "ended_at"])
    query = query.where(among(run.job_id, job_ids))
    if partition is not None:
        query = query.where(run.partition == partition)
    if before_id is not None:
        query = query.where(run.id < before_id)
    rows = connection.execute(query.order_by(run.id.desc()).limit(limit))
    return [
        RunMeasures(
            *(id_, part or None, attempt, state, moment(started)),
            waited_s=round(max(0, started - queued), 4),
            duration_s=None if ended is None else round(max(0, ended - started), 4),
            figures={k: v for k in _MEASURES if isinstance(v := figures.get(k), int | float)},
        )
        for id_, part, attempt, state, figures, queued, started, ended in rows
    ]


def last_run_ids(connection: Connection) -> list[int]:
    """Of each registered job that has run."""
    last = select(func.max(t.runs.c.id)).where(t.runs.c.job_id == t.jobs.c.id).scalar_subquery()
    query = select(last).select_from(t.jobs).where(t.jobs.c.removed_at.is_(None))
    return [run_id for run_id in connection.scalars(query) if run_id]


def fate(connection: Connection, name: str) -> Fate | None:
    event = t.events.c
    was_renamed = (event.kind == "job.renamed") & (event.text == f"was {name}")
    was_removed = (event.kind == "job.unregistered") & (t.jobs.c.name == name)
    query = (
        select(event.kind, event.at, event.author, t.jobs.c.name)
        .join_from(t.events, t.jobs, event.job_id == t.jobs.c.id)
        .where(text(t.NAMING), was_renamed | was_removed)
    )
    if not (row := connection.execute(query.order_by(event.id.desc()).limit(1)).first()):
        return None
    return Fate(row.kind.removeprefix("job."), moment(row.at), row.author, row.name)
