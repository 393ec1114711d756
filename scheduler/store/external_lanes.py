"""External runs by time: their bars, and each job's state at a moment."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    case,
    exists,
    func,
    literal,
    select,
    union_all,
)

from scheduler.core.external import SILENCE_S
from scheduler.store import tables as t
from scheduler.store.history import moment
from scheduler.store.lanes import Bar, Reach, Window

#: A run that outlasts a window is looked for among so many of its job's next to end.
_LOOKAHEAD = 50

_run = t.external_runs.c
_parent = t.external_runs.alias().c
#: An action stands in for an application that has sent no event of its own.
_IS_DRAWN = (_run.form != "description") & ~exists().where(_parent.key == _run.parent)
_OF_JOB = (_run.job == bindparam("job"), _IS_DRAWN)


class LatestRun(NamedTuple):
    """The run of a job that had started last."""

    run: int
    state: str
    started_at: float


def latest_runs(connection: Connection, at: float) -> dict[str, LatestRun]:
    """By job, in the order of names, for those that had run by then."""
    names = _job_names().subquery()
    jobs = names.c
    of_job = select(_run.id).where(_run.job == jobs.name, _IS_DRAWN).correlate(names)
    candidates = (
        of_job.where(_run.ended_at <= at).order_by(_run.ended_at.desc()),
        of_job.where(_run.ended_at > at).order_by(_run.ended_at),
        of_job.where(_run.ended_at.is_(None), _run.started_at <= at).order_by(_run.id.desc()),
    )
    runs = t.external_runs.alias()
    found = runs.c
    query = (
        select(jobs.name, *found["id", "state", "started_at", "ended_at", "heard_at"])
        .join_from(
            names, runs, found.id.in_([each.limit(1).scalar_subquery() for each in candidates])
        )
        .where(found.started_at <= at)
        .order_by(jobs.name, found.started_at, found.id)
    )
    latest = {}
    for job, id_, state, started, ended, heard in connection.execute(query):
        if not ended or ended > at:
            state = "lost" if at - heard > SILENCE_S else "running"
        latest[job] = LatestRun(id_, state, started)
    return latest


def owners(connection: Connection) -> dict[str, str]:
    node = t.sighted.c
    query = select(node.name, node.owner).where(node.kind == "job", node.owner.is_not(None))
    return dict(connection.execute(query).all())


def bars(
    connection: Connection, jobs: Collection[str], window: Window, now: float
) -> dict[str, list[Bar]]:
    """By job, in the order of their starts."""
    found: dict[str, list[Bar]] = defaultdict(list)
    if not jobs:
        return found
    groups = _groups(window, now).subquery()
    query = select(groups, _run.state).join(t.external_runs, _run.id == groups.c.id)
    query = query.order_by(groups.c.started, groups.c.id)
    for job in jobs:
        for id_, started, ended, count, failed, state in connection.execute(query, {"job": job}):
            times = moment(started), moment(started), ended and moment(ended)
            state = "lost" if ended and state == "running" else state
            found[job].append(Bar(id_, None, 1, state, *times, count, failed, []))
    return found


def reaches(connection: Connection, jobs: Collection[str], recent: int, now: float) -> list[Reach]:
    runs = select(*_run["started_at", "ended_at", "heard_at"]).where(*_OF_JOB)
    ended = runs.where(_run.ended_at.is_not(None))
    queries = (
        ended.order_by(_run.ended_at).limit(1),
        ended.order_by(_run.ended_at.desc()).limit(recent),
        runs.where(_run.ended_at.is_(None)).order_by(_run.id.desc()).limit(1),
    )
    found = []
    for job in jobs:
        first, last, unended = (connection.execute(query, {"job": job}).all() for query in queries)
        seen = [*last, *unended]
        is_running = any(not row.ended_at and now - row.heard_at <= SILENCE_S for row in seen)
        starts = sorted(row.started_at for row in seen)
        end = None if is_running else max(row.ended_at or row.heard_at for row in seen)
        found.append(
            Reach(min(row.started_at for row in (*first, *seen)), starts[-recent:][0], end)
        )
    return found


def _job_names() -> Select[str]:
    """Each is one step through the index, however many runs there are."""
    own = t.external_runs.alias().c
    names = select(func.min(own.job).label("name")).cte(recursive=True)
    following = select(func.min(own.job)).where(own.job > names.c.name).scalar_subquery()
    names = names.union_all(select(following).where(names.c.name.is_not(None)))
    return select(names.c.name).where(names.c.name.is_not(None))


def _groups(window: Window, now: float) -> Any:
    is_silent = _run.ended_at.is_(None) & (_run.heard_at < now - SILENCE_S)
    failed = case((_run.state.in_(("failed", "cancelled")) | is_silent, 1), else_=0)

    def merged(end: ColumnElement[Any], *conditions: ColumnElement[bool]) -> Any:
        columns = (func.max(_run.id).label("id"), func.min(_run.started_at).label("started"))
        query = select(*columns, func.max(end), func.count(), func.sum(failed))
        query = query.where(*_OF_JOB, end.between(window.start, window.end), *conditions)
        return query.group_by(window.step_of(end))

    end = case((is_silent, _run.heard_at), else_=_run.ended_at)
    alone = select(_run.id, _run.started_at, end, literal(1), failed)
    alone = alone.where(_run.started_at <= window.end)
    later = select(_run.id).where(*_OF_JOB, _run.ended_at > window.end).order_by(_run.ended_at)
    is_open = _run.ended_at.is_(None) & (~is_silent | (_run.heard_at > window.end))
    still_open = select(_run.id).where(*_OF_JOB, is_open).order_by(_run.id.desc())
    return union_all(
        merged(_run.ended_at),
        merged(_run.heard_at, is_silent),
        *(
            alone.where(_run.id.in_(q.limit(_LOOKAHEAD).correlate(None)))
            for q in (later, still_open)
        ),
    )
