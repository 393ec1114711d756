"""The failures that have been told of, and the events that may be news."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, exists, select

from scheduler.core.records import TaskKey
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import replacing

FAILURES = ("run.failed", "run.lost")
#: These are news only of a task that has an alarm.
ENDS = ("run.succeeded", "run.accepted")

_ALARM, _EVENT, _RUN = t.alarms.c, t.events.c, t.runs.c
_RAISE = replacing(t.alarms, "is_stream")


def raised(connection: Connection) -> dict[TaskKey, bool]:
    """Each with whether it is a stream's."""
    rows = connection.execute(select(t.alarms))
    return {TaskKey(job_id, partition): is_stream for job_id, partition, is_stream in rows}


def change(tx: Transaction, before: Mapping[TaskKey, bool], after: Mapping[TaskKey, bool]) -> None:
    for key in before.keys() - after.keys():
        tx.connection.execute(delete(t.alarms).filter_by(**key._asdict()))
    if new := after.items() - before.items():
        _RAISE.write(tx.connection, [key._asdict() | {"is_stream": flag} for key, flag in new])


def any_news(connection: Connection, after_id: int, kinds: Collection[str]) -> bool:
    is_its_task = (_ALARM.job_id == _EVENT.job_id) & ~_ALARM.is_stream
    is_end = _EVENT.kind.in_(ENDS) & exists().where(is_its_task).correlate(t.events)
    found = exists().where(_EVENT.id > after_id, _EVENT.kind.in_(kinds) | is_end)
    return bool(connection.scalar(select(found)))


def retried_runs(connection: Connection, after_id: int, up_to: int) -> set[int]:
    """Of those that failed between two events, the ones with another attempt to come."""
    query = select(_RUN.id).join_from(t.events, t.runs, _EVENT.run_id == _RUN.id)
    query = query.where(_EVENT.id.between(after_id + 1, up_to), _EVENT.kind.in_(FAILURES))
    return set(connection.scalars(query.where(_RUN.retry_at.is_not(None))))


def steady_streams(connection: Connection, began_by: float) -> list[tuple[int, int, str]]:
    """The live runs, begun by then, of the streams that have an alarm, each with its job."""
    query = select(_RUN.id, _RUN.job_id, t.jobs.c.name).join(t.jobs)
    query = query.join(t.alarms, _RUN.job_id == _ALARM.job_id)
    is_steady = _ALARM.is_stream & _RUN.ended_at.is_(None) & (_RUN.started_at <= began_by)
    return list(connection.execute(query.where(is_steady).order_by(_RUN.id)).all())
