"""What the runs, versions and pauses were at one moment.

Each question is a few seeks for each job or dataset, however long the history is. Only to find
failed partitions are all of a job's entries in an index read.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, select, text, true

from scheduler.core.definitions import Job
from scheduler.store import tables as t
from scheduler.store.portable import among, picked, unindexed

#: Ids of jobs or datasets. None stands for all.
Ids = Collection[int] | None

#: A run that outlasts so many others of its job is overlooked, while those show the job as busy.
_MOST_SIDE_BY_SIDE = 64
#: It is quicker to read through so many versions than to halve them again.
_FEW_VERSIONS = 128

_run, _other = t.runs.c, t.runs.alias("other").c
_OF_JOB = _other.job_id == t.jobs.c.id


class Jobs(NamedTuple):
    ids: Ids
    #: Those among them whose runs may overlap, and fail one by one.
    partitioned: Collection[int]


class LastRun(NamedTuple):
    job_id: int
    id: int
    state: str
    ended_at: float


class BadRun(NamedTuple):
    id: int
    job_id: int
    partition: str
    state: str
    attempt: int
    ended_at: float
    job: Job


def within(column: ColumnElement[int], ids: Ids) -> ColumnElement[bool]:
    return true() if ids is None else among(column, ids)


def last_runs(connection: Connection, ids: Ids, at: float) -> list[LastRun]:
    """For each job, the last that had ended."""
    query = select(*_run["job_id", "id", "state", "ended_at"]).where(within(t.jobs.c.id, ids))
    query = query.join_from(t.jobs, t.runs, picked(_run.id, _last(_other.id, at)))
    return list(map(LastRun._make, connection.execute(query).all()))


def running(connection: Connection, jobs: Jobs, at: float) -> dict[int, int]:
    """The newest run of each job that had any under way."""
    queries = unfinished(select(_run.job_id, _run.id).where(_run.started_at <= at), jobs, at)
    return dict(sorted(tuple(row) for query in queries for row in connection.execute(query)))


def unfinished(query: Select[*tuple[Any, ...]], jobs: Jobs, at: float) -> list[Select[Any]]:
    """Narrow a query of runs, in parts, to those that were under way or were their job's next."""
    later = select(_other.id).where(_OF_JOB, _other.ended_at > at).order_by(_other.ended_at)
    ended = [
        query.join_from(t.jobs, t.runs, picked(_run.id, later.limit(most).correlate(t.jobs))).where(
            within(t.jobs.c.id, ids)
        )
        for ids, most in ((jobs.ids, 1), (jobs.partitioned, _MOST_SIDE_BY_SIDE))
    ]
    return [*ended, query.where(_run.ended_at.is_(None), within(unindexed(_run.job_id), jobs.ids))]


def failing_between(connection: Connection, since: float, at: float) -> set[int]:
    """The jobs that had a run end badly after `since`."""
    query = select(_run.job_id).where(text(t.UNSUCCESSFUL), _run.ended_at > since)
    return set(connection.scalars(query.where(_run.ended_at <= at)))


def uncleared(
    connection: Connection, plain: Collection[int], partitioned: Collection[int], at: float
) -> list[BadRun]:
    """These jobs' unsuccessful runs that no success had followed and nobody had accepted."""
    query = (
        select(*_run[BadRun._fields[:-1]], t.definitions.c.job)
        .join_from(t.jobs, t.runs, _run.job_id == t.jobs.c.id)
        .join(t.definitions, t.definitions.c.id == _run.definition_id)
        .where(_run.ended_at <= at, _run.state != "succeeded")
    )
    succeeded = _other.state == "succeeded"
    last_success = func.coalesce(_last(_other.ended_at, at, succeeded).scalar_subquery(), 0)
    is_cleared = exists().where(
        *(_other.job_id == _run.job_id, _other.partition == _run.partition),
        *(_other.ended_at.between(_run.ended_at, at), succeeded),
    )
    queries = (
        query.where(among(t.jobs.c.id, plain), _run.partition == "", _run.ended_at > last_success),
        query.where(among(t.jobs.c.id, partitioned), _run.partition != "", ~is_cleared),
    )
    found = [BadRun._make(row) for each in queries for row in connection.execute(each)]
    accepted = _acceptances(connection, min((run.ended_at for run in found), default=at), at)
    return sorted(r for r in found if accepted.get((r.job_id, r.partition), 0) < r.ended_at)


def paused(connection: Connection, at: float) -> set[int]:
    """Worked out backwards from the present, since a job can be registered paused."""
    found = set(connection.scalars(select(t.jobs.c.id).where(t.jobs.c.paused)))
    event = t.events.c
    query = select(event.job_id, event.text).where(text(t.STEERING), event.at > at)
    for job_id, said in connection.execute(query.order_by(event.at.desc(), event.id.desc())):
        # The events for single partitions go on to name them.
        if said == "resumed":
            found.add(job_id)
        elif said == "paused":
            found.discard(job_id)
    return found


def versions(connection: Connection, ids: Ids, at: float) -> dict[int, int | None]:
    """The number of each dataset's version. Numbers rise with time, so it is found by halving."""
    version, dataset_id = t.versions.c, t.datasets.c.id
    newest = select(func.max(version.number)).where(version.dataset_id == dataset_id)
    first = select(dataset_id, (dataset_id * 0).label("low"), newest.label("high"))
    spans = first.where(within(dataset_id, ids)).cte("spans", recursive=True)
    span = spans.c
    middle, is_wide = (span.low + span.high) // 2, span.high - span.low > _FEW_VERSIONS
    own = version.dataset_id == span.id
    made_at = select(version.at).where(own, version.number >= middle).order_by(version.number)
    is_later = made_at.limit(1).scalar_subquery() > at
    halves = case((is_later, span.low), else_=middle), case((is_later, middle), else_=span.high)
    span = spans.union_all(select(span.id, *halves).where(is_wide)).c
    held = select(version.number).where(
        version.dataset_id == span.id, version.number <= span.high, version.at <= at
    )
    query = select(span.id, held.order_by(version.number.desc()).limit(1).scalar_subquery())
    return dict(connection.execute(query.where(span.high - span.low <= _FEW_VERSIONS)).all())


def gone_now(connection: Connection) -> set[int]:
    """The datasets whose last version has been deleted."""
    state = t.dataset_states.c
    query = select(t.datasets.c.id).where(
        exists().where(state.dataset_id == t.datasets.c.id, state.partition == "", ~state.present)
    )
    return set(connection.scalars(query))


def _last(column: ColumnElement[Any], at: float, *only: ColumnElement[bool]) -> Select[Any]:
    query = select(column).where(_OF_JOB, _other.ended_at <= at, *only)
    return query.order_by(_other.ended_at.desc()).limit(1).correlate(t.jobs)


def _acceptances(connection: Connection, since: float, at: float) -> dict[tuple[int, str], float]:
    event = t.events.c
    query = select(event.job_id, event.partition, event.at).where(
        text(t.STEERING), event.at.between(since, at), event.kind == "run.accepted"
    )
    rows = connection.execute(query.order_by(event.at))
    return {(job_id, partition or ""): when for job_id, partition, when in rows}
