"""Keeping the runs of external jobs, and what their events said they read and wrote."""

from collections.abc import Collection, Iterable

import msgspec
import xxhash
from sqlalchemy import Connection, bindparam, delete, func, select

from scheduler.core.external import ExternalRun, Shape
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.portable import among
from scheduler.store.prepared import replacing

_RUN, _SHAPE = t.external_runs.c, t.external_shapes.c
_RUNS = select(*_RUN[ExternalRun.__struct_fields__])
_BY_KEY = _RUNS.where(_RUN.key == bindparam("key"))
_BY_PARENT = _RUNS.where(_RUN.parent == bindparam("key")).order_by(_RUN.id)
_UPDATED = [name for name in ExternalRun.__struct_fields__ if name not in ("id", "key")]
_PUT = replacing(t.external_runs, *_UPDATED, key=["key"])
_PUT_SHAPE = replacing(t.external_shapes, "used_at")
_NEXT_SUCCESS = select(func.min(_RUN.ended_at)).where(
    _RUN.job == bindparam("job"),
    _RUN.ended_at > bindparam("after"),
    _RUN.state == "succeeded",
    _RUN.form != "action",
)


def find(connection: Connection, key: str) -> ExternalRun | None:
    row = connection.execute(_BY_KEY, {"key": key}).first()
    return ExternalRun(*row) if row else None


def by_id(connection: Connection, run_id: int) -> ExternalRun | None:
    row = connection.execute(_RUNS.where(_RUN.id == run_id)).first()
    return ExternalRun(*row) if row else None


def actions_of(connection: Connection, run: ExternalRun) -> list[ExternalRun]:
    return [ExternalRun(*row) for row in connection.execute(_BY_PARENT, {"key": run.key})]


def next_success_at(connection: Connection, run: ExternalRun) -> float | None:
    """When the first run of the same job that succeeded after this one ended."""
    at: float | None = connection.scalar(_NEXT_SUCCESS, {"job": run.job, "after": run.last_at})
    return at


def save(tx: Transaction, run: ExternalRun) -> None:
    _PUT.write(tx.connection, [{name: getattr(run, name) for name in ("key", *_UPDATED)}])


def save_shape(tx: Transaction, shape: Shape) -> str:
    digest = xxhash.xxh3_128_hexdigest(msgspec.json.encode(shape))
    _PUT_SHAPE.write(tx.connection, [{"digest": digest, "shape": shape, "used_at": tx.now}])
    return digest


def shapes_of(connection: Connection, runs: Iterable[ExternalRun]) -> Collection[Shape]:
    digests = {digest for run in runs for digest in run.shapes}
    query = select(_SHAPE.shape).where(among(_SHAPE.digest, digests)).order_by(_SHAPE.digest)
    return connection.scalars(query).all()


def forget(tx: Transaction, job: str | None) -> int:
    """The runs of one job, or of all. Returns how many there were."""
    if job is None:
        tx.connection.execute(delete(t.external_shapes))
    doomed = delete(t.external_runs).where(*([_RUN.job == job] if job else []))
    return tx.connection.execute(doomed).rowcount


def queued_at(connection: Connection, run_id: int) -> float | None:
    """Of one of the workspace's own runs."""
    at: float | None = connection.scalar(select(t.runs.c.queued_at).where(t.runs.c.id == run_id))
    return at
