"""Sums over the jobs and their runs."""

from typing import get_args

from sqlalchemy import Connection, func, select, text

from scheduler.core.records import Ending
from scheduler.store import retention
from scheduler.store import tables as t
from scheduler.store.portable import picked

_RUN = t.runs.c
_HAS_ENDED = _RUN.ended_at.is_not(None)


def count_jobs(connection: Connection) -> int:
    return connection.execute(
        select(func.count()).where(t.jobs.c.removed_at.is_(None))
    ).scalar_one()


def endings(connection: Connection) -> dict[str, int]:
    """How many runs have ended in each way, with those that have been pruned."""
    bad = select(_RUN.state, func.count()).where(text(t.UNSUCCESSFUL)).group_by(_RUN.state)
    counts = dict.fromkeys(get_args(Ending), 0) | dict(connection.execute(bad).all())
    ended = connection.execute(select(func.count()).where(_HAS_ENDED)).scalar_one()
    counts["succeeded"] = ended - sum(counts.values())
    pruned = retention.load(connection).endings
    return {ending: count + pruned.get(ending, 0) for ending, count in counts.items()}


def last_successes(connection: Connection) -> dict[str, tuple[float, float]]:
    """By job: when its last successful run ended, and how long it took."""
    own = t.runs.alias().c
    last = (
        select(own.id)
        .where(own.job_id == t.jobs.c.id, own.ended_at.is_not(None), own.state == "succeeded")
        .order_by(own.ended_at.desc())
        .limit(1)
    )
    query = (
        select(t.jobs.c.name, _RUN.ended_at, _RUN.ended_at - _RUN.started_at)
        .join_from(t.jobs, t.runs, picked(_RUN.id, last))
        .where(t.jobs.c.removed_at.is_(None))
    )
    return {name: (ended_at, took_s) for name, ended_at, took_s in connection.execute(query)}
