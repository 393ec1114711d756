"""Which runs led to which: through the versions that started them, and from attempt to attempt."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from sqlalchemy import BindParameter, Connection, bindparam, select

from scheduler.store import tables as t
from scheduler.store.history import moment
from scheduler.store.portable import picked


class RunLink(Struct, frozen=True):
    #: None for a change from outside.
    cause: int | None
    effect: int
    #: The version that started the effect, and when it was made. A retry has none.
    dataset: str | None = None
    version: int | None = None
    at: datetime | None = None


_read, _run, _other = t.run_versions.c, t.runs.c, t.runs.alias().c
_IDS: BindParameter[list[int]] = bindparam("ids", expanding=True)

_TRIGGERS = (
    select(_read.cause_run, _read.run_id, t.datasets.c.name, _read.number, t.versions.c.at)
    .join_from(t.run_versions, t.datasets)
    .join(
        t.versions,
        (t.versions.c.dataset_id == _read.dataset_id) & (t.versions.c.number == _read.number),
    )
    .limit(bindparam("most"))
)
_IN_ORDER = _read["run_id", "written", "dataset_id", "partition"]
_CAUSES = _TRIGGERS.where(_read.run_id.in_(_IDS), _read.is_cause).order_by(*_IN_ORDER)
_EFFECTS = _TRIGGERS.where(_read.cause_run.in_(_IDS)).order_by(_read.cause_run, *_IN_ORDER)

_OF_TASK = select(_other.id).where(_other.job_id == _run.job_id, _other.partition == _run.partition)
_BEFORE = _OF_TASK.where(_other.id < _run.id).order_by(_other.id.desc()).limit(1)
_AFTER = _OF_TASK.where(_other.id > _run.id).order_by(_other.id).limit(1)
_retry = t.runs.alias()
_try = t.runs.alias()
# Where runs have been pruned, a neighbour need not be the attempt before or after.
_RETRIED = (
    select(_try.c.id, _run.id)
    .join_from(t.runs, _try, picked(_try.c.id, _BEFORE.correlate(t.runs)))
    .where(_run.id.in_(_IDS), _run.attempt > 1, _try.c.attempt == _run.attempt - 1)
    .where(_try.c.state != "succeeded")
)
_RETRIES = (
    select(_run.id, _retry.c.id)
    .join_from(t.runs, _retry, picked(_retry.c.id, _AFTER.correlate(t.runs)))
    .where(_run.id.in_(_IDS), _run.state != "succeeded", _retry.c.attempt == _run.attempt + 1)
)


def links(
    connection: Connection, run_ids: Collection[int], most: int, *, up: bool
) -> list[RunLink]:
    """At most so many links into these runs if `up`, and otherwise out of them."""
    given = {"ids": list(run_ids), "most": most}
    retries = connection.execute((_RETRIED if up else _RETRIES).order_by(_run.id), given).all()
    triggers = connection.execute(_CAUSES if up else _EFFECTS, given).all()
    return [
        *(RunLink(cause, effect) for cause, effect in retries if cause),
        *(
            RunLink(cause, run, name, number, moment(at))
            for cause, run, name, number, at in triggers
        ),
    ][:most]
