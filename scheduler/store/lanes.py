"""Runs and marks by time. What falls within one step merges, so that every answer is bounded."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    case,
    func,
    literal,
    select,
    text,
    union_all,
)

from scheduler.core.units import labelled
from scheduler.store import tables as t
from scheduler.store.history import moment
from scheduler.store.portable import Truncated, among, picked, unindexed

#: Long runs that end within one step are partitions side by side. So many of them stay apart.
_SIDE_BY_SIDE = 8
#: A run that outlasts a window is looked for among so many of its job's next to end.
_LOOKAHEAD = 500

_run, _version, _event = t.runs.c, t.versions.c, t.events.c


class Window(NamedTuple):
    """In seconds. Steps count from the epoch, so that panning never regroups anything."""

    start: float
    end: float
    step: float

    def step_of(self, time: ColumnElement[float]) -> ColumnElement[float]:
        return Truncated(time / self.step)


class Made(Struct, frozen=True, gc=False):
    dataset: str
    partition: str | None
    version: int


class Bar(Struct, frozen=True, gc=False):
    """One run, or `count` that are too close to tell apart, of which it names the last."""

    id: int
    partition: str | None
    attempt: int
    state: str
    queued_at: datetime
    started_at: datetime
    ended_at: datetime | None
    count: int
    #: How many of them failed, were cancelled or were lost.
    failed: int
    #: The new versions. An output that came out the same has none.
    made: list[Made]


class Mark(Struct, frozen=True, gc=False):
    """The last of `count` things that happened within one step."""

    #: That of its event, or "cron" for a time that is still to come.
    kind: str
    at: datetime
    text: str
    count: int = 1
    author: str | None = None
    #: What a check looked at, and the run that had written it.
    dataset: str | None = None
    run: int | None = None


class Reach(NamedTuple):
    """When a job's first run, a recent one and its last began or ended."""

    first_start: float
    recent_start: float
    #: None while one is running.
    last_end: float | None


def bars(
    connection: Connection, job_ids: Collection[int], partitioned: Collection[int], window: Window
) -> dict[int, list[Bar]]:
    """By job, in the order of their starts."""
    groups = union_all(
        _merged(job_ids, window),
        _alone(window, among(unindexed(_run.job_id), job_ids) & _run.ended_at.is_(None)),
        _outlasting({*job_ids} - {*partitioned}, window, 1),
        _outlasting(partitioned, window, _LOOKAHEAD),
    ).subquery()
    query = select(groups, *_run["job_id", "partition", "attempt", "state", "queued_at"])
    query = query.join_from(groups, t.runs, _run.id == groups.c.id)
    rows = connection.execute(query.order_by(groups.c.started, groups.c.id)).all()
    made = _made_by(connection, [row[0] for row in rows])
    found: dict[int, list[Bar]] = defaultdict(list)
    for id_, started, ended, count, failed, job_id, partition, attempt, state, queued in rows:
        start = moment(started)
        times = (moment(queued) if queued < started else start, start, ended and moment(ended))
        bar = Bar(id_, partition or None, attempt, state, *times, count, failed, made[id_])
        found[job_id].append(bar)
    return found


def outside_changes(
    connection: Connection, datasets: Collection[str], window: Window
) -> dict[str, list[Mark]]:
    """By dataset."""
    groups = (
        select(t.datasets.c.id, t.datasets.c.name, func.max(_version.number).label("number"))
        .add_columns(func.count().label("count"))
        .join_from(t.datasets, t.versions)
        .where(among(t.datasets.c.name, datasets), _version.run_id.is_(None))
        .where(_version.at.between(window.start, window.end))
        .group_by(t.datasets.c.id, window.step_of(_version.at))
        .subquery()
    )
    is_last = (_version.dataset_id == groups.c.id) & (_version.number == groups.c.number)
    query = select(*groups.c["name", "count"], *_version["partition", "at"])
    query = query.join(t.versions, is_last).order_by(groups.c.id, groups.c.number)
    found: dict[str, list[Mark]] = defaultdict(list)
    for name, count, partition, at in connection.execute(query):
        label = labelled(name, partition)
        found[name].append(Mark("dataset.changed", moment(at), label, count))
    return found


def job_changes(
    connection: Connection, job_ids: Collection[int], window: Window
) -> Iterator[tuple[int, Mark]]:
    """New definitions, pauses, resumptions and accepted failures, each with its job."""
    defined = select(*t.definitions.c["id", "job_id", "at"])
    steered = select(_event.id, unindexed(_event.job_id), _event.at).where(text(t.STEERING))
    change = union_all(defined, steered).subquery().c
    groups = (
        select(func.max(change.id).label("id"), func.count().label("count"))
        .where(among(change.job_id, job_ids), change.at.between(window.start, window.end))
        .group_by(change.job_id, window.step_of(change.at))
        .subquery()
    )
    query = select(groups.c["count"], *_event["job_id", "kind", "at", "text", "author"])
    query = query.join_from(groups, t.events, _event.id == groups.c.id).order_by(_event.id)
    for count, job_id, kind, at, words, author in connection.execute(query):
        yield job_id, Mark(kind, moment(at), words, count, author)


def reaches(connection: Connection, job_ids: Collection[int], recent: int) -> list[Reach]:
    """Of the jobs that have run. The `recent`th run from the end counts as recent."""
    of_job = _run.job_id == t.jobs.c.id
    starts = select(_run.started_at).where(of_job).limit(1)
    first = starts.order_by(_run.id).scalar_subquery()
    back = starts.order_by(_run.id.desc()).offset(recent - 1).scalar_subquery()
    ended = select(func.max(_run.ended_at)).where(of_job, _run.ended_at.is_not(None))
    is_running = t.jobs.c.id.in_(select(_run.job_id).where(_run.ended_at.is_(None)))
    query = select(first, func.coalesce(back, first), case((~is_running, ended.scalar_subquery())))
    rows = connection.execute(query.select_from(t.jobs).where(among(t.jobs.c.id, job_ids)))
    return [Reach(*row) for row in rows if row[0] is not None]


def _has_failed() -> ColumnElement[int]:
    return case((_run.state.in_(("running", "succeeded")), 0), else_=1)


def _merged(job_ids: Collection[int], window: Window) -> Select[*tuple[Any, ...]]:
    """Reads only the index, which has no `queued_at`."""
    is_long = _run.ended_at - _run.started_at > window.step
    return (
        select(func.max(_run.id).label("id"), func.min(_run.started_at).label("started"))
        .add_columns(func.max(_run.ended_at), func.count(), func.sum(_has_failed()))
        .where(among(_run.job_id, job_ids), _run.ended_at.between(window.start, window.end))
        .group_by(
            _run.job_id,
            window.step_of(_run.ended_at),
            case((is_long, _run.id % _SIDE_BY_SIDE), else_=-1),
        )
    )


def _alone(window: Window, which: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    columns = (*_run["id", "started_at", "ended_at"], literal(1), _has_failed())
    return select(*columns).where(which, _run.queued_at <= window.end)


def _outlasting(job_ids: Collection[int], window: Window, most: int) -> Select[*tuple[Any, ...]]:
    later = t.runs.alias().c
    next_to_end = select(later.id).where(later.job_id == t.jobs.c.id, later.ended_at > window.end)
    is_next = picked(_run.id, next_to_end.order_by(later.ended_at).limit(most).correlate(t.jobs))
    return _alone(window, among(t.jobs.c.id, job_ids)).join_from(t.jobs, t.runs, is_next)


def _made_by(connection: Connection, run_ids: Collection[int]) -> dict[int, list[Made]]:
    link = t.run_versions.c
    is_written = (link.dataset_id == _version.dataset_id) & (link.number == _version.number)
    query = (
        select(link.run_id, t.datasets.c.name, *_version["partition", "number"])
        .join_from(t.run_versions, t.versions, is_written)
        .join(t.datasets, t.datasets.c.id == _version.dataset_id)
        .where(among(link.run_id, run_ids), link.written, _version.run_id == link.run_id)
        .order_by(link.run_id, link.dataset_id, link.partition)
    )
    made: dict[int, list[Made]] = defaultdict(list)
    for run_id, name, partition, number in connection.execute(query).all():
        made[run_id].append(Made(name, partition or None, number))
    return made
