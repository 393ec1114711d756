"""Loading the present: what a scheduler starts from. None of it grows with history."""

from collections import defaultdict

from sqlalchemy import Connection, select, update

from scheduler.core.definitions import Definition
from scheduler.core.records import (
    DatasetMemory,
    Failure,
    Leader,
    Memory,
    Run,
    TaskKey,
    TaskMemory,
    Versions,
)
from scheduler.store import tables as t
from scheduler.store.catalog import DEFINITIONS
from scheduler.store.database import Transaction

_LIVE = t.runs.c.ended_at.is_(None)


def load(connection: Connection) -> Memory:
    return Memory(
        datasets=_datasets(connection),
        tasks=_tasks(connection),
        runs=_live_runs(connection),
        last_run_id=connection.execute(select(t.workspace.c.last_run)).scalar_one(),
    )


def live_run_ids(connection: Connection) -> dict[TaskKey, int]:
    rows = connection.execute(select(*t.runs.c["job_id", "partition", "id"]).where(_LIVE))
    return {TaskKey(job_id, partition): run_id for job_id, partition, run_id in rows}


def failures(connection: Connection) -> dict[TaskKey, Failure]:
    return {key: memory.failure for key, memory in _tasks(connection).items() if memory.failure}


def leader(connection: Connection) -> Leader | None:
    """The last scheduler to lead, which may be gone."""
    found: Leader | None = connection.scalar(select(t.workspace.c.leader))
    return found


def set_leader(tx: Transaction, leading: Leader) -> None:
    tx.connection.execute(update(t.workspace), {"leader": leading})


def _tasks(connection: Connection) -> dict[TaskKey, TaskMemory]:
    rows = connection.execute(select(t.tasks).join(t.jobs).where(t.jobs.c.removed_at.is_(None)))
    return {TaskKey(job_id, partition): memory for job_id, partition, memory in rows}


def _datasets(connection: Connection) -> dict[str, DatasetMemory]:
    states = select(
        *t.datasets.c["id", "name"],
        *t.dataset_states.c["version", "present", "last_original", "file"],
    ).join_from(t.datasets, t.dataset_states)
    by_name, by_id = {}, {}
    for dataset_id, name, version, present, last_original, file in connection.execute(states):
        memory = DatasetMemory(version, present, last_original, {"": file} if file else {})
        by_name[name] = by_id[dataset_id] = memory
    current = select(*t.members.c["dataset_id", "path", "member"]).where(
        t.members.c.until.is_(None)
    )
    for dataset_id, path, member in connection.execute(current):
        by_id[dataset_id].members[path] = member
    return by_name


def _live_runs(connection: Connection) -> list[Run]:
    rows = connection.execute(select(t.runs).where(_LIVE)).all()
    if not rows:
        return []
    used = DEFINITIONS.where(t.definitions.c.id.in_(select(t.runs.c.definition_id).where(_LIVE)))
    definitions = {row.id: Definition(*row) for row in connection.execute(used)}
    read: dict[int, Versions] = defaultdict(dict)
    reads = (
        select(t.run_versions.c.run_id, t.datasets.c.name, t.run_versions.c.number)
        .join_from(t.run_versions, t.datasets)
        .where(t.run_versions.c.run_id.in_(select(t.runs.c.id).where(_LIVE)))
    )
    for run_id, name, number in connection.execute(reads):
        read[run_id][name] = number
    return [
        Run(
            id=row.id,
            key=TaskKey(row.job_id, row.partition),
            definition=definitions[row.definition_id],
            attempt=row.attempt,
            cause=row.cause,
            origin=row.origin,
            read=read[row.id],
            recipe=row.recipe,
            queued_at=row.queued_at,
            started_at=row.started_at,
            bytes_read=row.figures.get("bytes_read"),
            mixed=row.mixed,
            replay=row.replay,
            unasked=row.unasked,
        )
        for row in rows
    ]
