"""How much ran when, and the nearest moments at which something happened."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select, text

from scheduler.store import tables as t
from scheduler.store.past_runs import Ids, Jobs, unfinished, within
from scheduler.store.portable import Truncated, among, unindexed

#: Among more runs than this, the counts of all jobs' runs come from an even sample.
_MOST_READ = 4000

_run, _event = t.runs.c, t.events.c


def runs_over(connection: Connection, ids: Ids, start: float, end: float, count: int) -> list[int]:
    """How many runs fell in each of `count` equal stretches."""
    if ids is not None:
        return _tally(connection, _run.ended_at, (start, end, count), among(_run.job_id, ids))
    # No index has all runs by time, but their ids rise with it.
    first, last = (_first_run_from(connection, at) for at in (start, end))
    stride = (last - first) // _MOST_READ + 1
    sample = among(_run.id, range(first, last, stride))
    return [stride * n for n in _tally(connection, _run.started_at, (start, end, count), sample)]


def failures_over(
    connection: Connection, ids: Ids, start: float, end: float, count: int
) -> list[int]:
    chosen = within(unindexed(_run.job_id), ids)
    return _tally(connection, _run.ended_at, (start, end, count), chosen, text(t.UNSUCCESSFUL))


def last_change(connection: Connection, jobs: Jobs, at: float) -> float | None:
    """When, up to that moment, one of these jobs last began or ended a run, or was steered."""
    ended = select(func.max(_run.ended_at)).where(_run.job_id == t.jobs.c.id, _run.ended_at <= at)
    queries = [
        select(func.max(ended.scalar_subquery()))
        .select_from(t.jobs)
        .where(within(t.jobs.c.id, jobs.ids)),
        *unfinished(select(func.max(_run.started_at)).where(_run.started_at <= at), jobs, at),
        select(func.max(_event.at)).where(*_steering(jobs), _event.at <= at),
    ]
    return max(_answers(connection, queries), default=None)


def next_change(connection: Connection, jobs: Jobs, at: float) -> float | None:
    """Likewise, the first time after it."""
    coming = case((_run.started_at > at, _run.started_at), else_=_run.ended_at)
    queries = [
        *unfinished(select(func.min(coming)), jobs, at),
        select(func.min(_event.at)).where(*_steering(jobs), _event.at > at),
    ]
    return min(_answers(connection, queries), default=None)


def _steering(jobs: Jobs) -> tuple[Any, ...]:
    return text(t.STEERING), within(unindexed(_event.job_id), jobs.ids)


def _answers(connection: Connection, queries: Iterable[Any]) -> list[float]:
    return [found for query in queries if (found := connection.scalar(query)) is not None]


def _first_run_from(connection: Connection, at: float) -> int:
    query = select(_run.started_at).where(_run.id >= bindparam("id")).order_by(_run.id).limit(1)
    last = connection.scalar(select(func.max(_run.id))) or 0
    return bisect_left(range(last + 1), at, 1, key=lambda n: connection.scalar(query, {"id": n}))


def _tally(
    connection: Connection, time: ColumnElement[float], span: tuple[float, float, int], *only: Any
) -> list[int]:
    start, end, count = span
    place = Truncated((time - start) * (count / (end - start))).label("place")
    query = select(place, func.count()).where(time >= start, time < end, *only).group_by("place")
    counts = [0] * count
    for position, found in connection.execute(query):
        counts[min(int(position), count - 1)] += found
    return counts
