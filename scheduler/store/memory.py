"""Loading the present: what a scheduler starts from, and what it recalls when it needs to."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    Table,
    and_,
    bindparam,
    func,
    select,
    text,
    update,
)

from scheduler.core.definitions import Definition
from scheduler.core.records import (
    Clearance,
    DatasetMemory,
    Leader,
    Memory,
    Run,
    Standing,
    TaskKey,
    TaskMemory,
    Versions,
    version_key,
)
from scheduler.store import tables as t
from scheduler.store.database import Store, Transaction
from scheduler.store.declared import DEFINITIONS

_LIVE = t.runs.c.ended_at.is_(None)
_STATE = t.dataset_states.c
_STATES = select(
    t.datasets.c.name,
    *_STATE["partition", "version", "present", "last_original", "file", "clearance"],
).join_from(t.datasets, t.dataset_states)
_MEMBERS = (
    select(t.datasets.c.name, *t.members.c["partition", "path", "member"])
    .join_from(t.datasets, t.members)
    .where(t.members.c.until.is_(None))
)
_TASKS = select(*t.tasks.c["job_id", "partition", "memory"])
_JOBS = select(*t.job_states.c["job_id", "memory"])
_Queries = tuple[Select[*tuple[Any, ...]], Select[*tuple[Any, ...]]]


def _standing(*standings: Standing) -> ColumnElement[bool]:
    return and_(text(t.PARTITIONED), t.tasks.c.standing.in_(standings))


def _dataset_queries(*conditions: str) -> _Queries:
    """For the states and for the files of the datasets with a given name, partition or both."""

    def where(table: Table) -> list[ColumnElement[bool]]:
        columns = {"name": t.datasets.c.name, "partition": table.c.partition}
        # Naming every dataset makes it look each one up, rather than scan all partitions.
        every = (
            []
            if "name" in conditions
            else [table.c.dataset_id.in_(select(t.datasets.c.id).correlate(None))]
        )
        return [*every, *(columns[each] == bindparam(each) for each in conditions)]

    states = _STATES.where(*where(t.dataset_states)).order_by(_STATE.dataset_id, _STATE.partition)
    return states, _MEMBERS.where(*where(t.members))


_UNPARTITIONED = _dataset_queries("partition")
_ALL_PARTITIONS = _dataset_queries("name")
_ONE_PARTITION = _dataset_queries("name", "partition")
_CHANGED = _STATES.where(_STATE.changed_in > bindparam("since"))
_FLAWED = (
    select(_STATE.partition, _STATE.clearance)
    .join_from(t.datasets, t.dataset_states)
    .where(t.datasets.c.name == bindparam("name"), text(t.FLAWED))
    .order_by(_STATE.partition)
)
_ONE_TASK = select(t.tasks.c.memory).where(
    t.tasks.c.job_id == bindparam("job_id"), t.tasks.c.partition == bindparam("partition")
)


class StoredRecall:
    """Reads what is committed, and is safe in any thread."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def partition(self, family: str, partition: str) -> DatasetMemory | None:
        key, values = (family, partition), {"name": family, "partition": partition}
        # A new one or a single file takes one statement, and so one round trip instead of four.
        with self._store.connect() as connection:
            found = _states(connection.execute(_ONE_PARTITION[0], values)).get(key)
        if found is None or found.members:
            return found
        with self._store.read() as connection:
            return _datasets(connection, _ONE_PARTITION, **values).get(key)

    def partitions(self, family: str) -> dict[str, DatasetMemory]:
        with self._store.read() as connection:
            found = _datasets(connection, _ALL_PARTITIONS, name=family)
        return {partition: memory for (_, partition), memory in found.items() if partition}

    def flawed(self, family: str) -> dict[str, Clearance]:
        with self._store.connect() as connection:
            return dict(connection.execute(_FLAWED, {"name": family}).all())

    def task(self, key: TaskKey) -> TaskMemory | None:
        with self._store.connect() as connection:
            memory: TaskMemory | None = connection.scalar(_ONE_TASK, key._asdict())
        return memory

    def task_partitions(self, job_id: int) -> list[str]:
        with self._store.connect() as connection:
            return partitions_of(connection, job_id, "open", "done")


def load(connection: Connection, *, members: bool = True) -> Memory:
    """None of this grows with history, or with the number of partitions that are at rest.

    Only a look at the data needs the `members` of folders, which may be very many.
    """
    current = select(t.jobs.c.id).where(t.jobs.c.removed_at.is_(None))
    rows = _TASKS.where(t.tasks.c.job_id.in_(current))
    tasks = rows.where(t.tasks.c.partition == "").union_all(rows.where(_standing("open")))
    if members:
        datasets = _datasets(connection, _UNPARTITIONED, partition="")
    else:
        datasets = _states(connection.execute(_UNPARTITIONED[0], {"partition": ""}))
    return _memory(connection, datasets, _JOBS, tasks)


def changed_since(connection: Connection, commit: int) -> Memory:
    """What later commits have written, partitions at rest too but no members, and the live runs."""
    return _memory(
        connection,
        _states(connection.execute(_CHANGED, {"since": commit})),
        _JOBS.where(t.job_states.c.changed_in > commit),
        _TASKS.where(t.tasks.c.changed_in > commit),
    )


def partitions_of(connection: Connection, job_id: int, *standings: Standing) -> list[str]:
    # As one value, which is ten times quicker than a row each. No partition has a line break.
    joined = select(func.aggregate_strings(t.tasks.c.partition, "\n"))
    found = connection.scalar(joined.where(t.tasks.c.job_id == job_id, _standing(*standings)))
    return sorted(found.split("\n")) if found else []


def live_run_ids(connection: Connection) -> dict[TaskKey, int]:
    rows = connection.execute(select(*t.runs.c["job_id", "partition", "id"]).where(_LIVE))
    return {TaskKey(job_id, partition): run_id for job_id, partition, run_id in rows}


def running_jobs(connection: Connection) -> set[str]:
    live = select(t.runs.c.job_id).where(_LIVE)
    return set(connection.scalars(select(t.jobs.c.name).where(t.jobs.c.id.in_(live))))


def leader(connection: Connection) -> Leader | None:
    """The last scheduler to lead, which may be gone."""
    found: Leader | None = connection.scalar(select(t.workspace.c.leader))
    return found


def set_leader(tx: Transaction, leading: Leader) -> None:
    tx.connection.execute(update(t.workspace), {"leader": leading})
    tx.has_changes = True


def _memory(
    connection: Connection,
    datasets: dict[tuple[str, str], DatasetMemory],
    jobs: Select[Any, Any],
    tasks: Executable,
) -> Memory:
    task_rows = sorted(connection.execute(tasks).all(), key=itemgetter(0, 1))
    return Memory(
        datasets={version_key(*key): memory for key, memory in datasets.items()},
        jobs=dict(connection.execute(jobs).all()),
        tasks={TaskKey(job_id, part): memory for job_id, part, memory in task_rows},
        runs=_live_runs(connection),
        last_run_id=connection.execute(select(t.workspace.c.last_run)).scalar_one(),
    )


def _datasets(
    connection: Connection, queries: _Queries, **values: str
) -> dict[tuple[str, str], DatasetMemory]:
    states, members = (connection.execute(query, values).all() for query in queries)
    found = _states(states)
    for name, partition, path, member in members:
        found[name, partition].members[path] = member
    return found


def _states(rows: Iterable[Any]) -> dict[tuple[str, str], DatasetMemory]:
    return {
        (name, partition): DatasetMemory(
            version, present, last_original, {"": file} if file else {}, clearance
        )
        for name, partition, version, present, last_original, file, clearance in rows
    }


def _live_runs(connection: Connection) -> list[Run]:
    rows = connection.execute(select(t.runs).where(_LIVE)).all()
    rows = sorted(rows, key=lambda row: row.id)  # here, or the whole table may be read in order
    if not rows:
        return []
    used = DEFINITIONS.where(t.definitions.c.id.in_(select(t.runs.c.definition_id).where(_LIVE)))
    definitions = {row.id: Definition(*row) for row in connection.execute(used)}
    read: dict[int, Versions] = defaultdict(dict)
    reads = (
        select(t.datasets.c.name, *t.run_versions.c["run_id", "partition", "number"])
        .join_from(t.run_versions, t.datasets)
        .where(t.run_versions.c.run_id.in_(select(t.runs.c.id).where(_LIVE)))
        .order_by(*t.run_versions.c["run_id", "written", "dataset_id", "partition"])
    )
    for name, run_id, partition, number in connection.execute(reads):
        read[run_id][version_key(name, partition)] = number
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
            cron_time=row.cron_time,
            mixed=row.mixed,
            replay=row.replay,
            unasked=row.unasked,
        )
        for row in rows
    ]
