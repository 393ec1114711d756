"""Which old runs go, with the record of what they read and wrote."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Select, and_, case, delete, func, select

from scheduler.core.records import TaskKey, TaskMemory
from scheduler.store import retention
from scheduler.store import tables as t
from scheduler.store.portable import among
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import AnyRow, Pruner, batches

#: A run with many inputs is many rows. One transaction deletes about so many.
_MOST_ROWS = 500

_RUN, _LINK, _STATE = t.runs.c, t.run_versions.c, t.dataset_states.c
_IS_ITS_STATE = and_(_STATE.dataset_id == _LINK.dataset_id, _STATE.partition == _LINK.partition)
_IS_ITS_TASK = and_(t.tasks.c.job_id == _RUN.job_id, t.tasks.c.partition == _RUN.partition)


class _Links(NamedTuple):
    rows: int = 0
    #: How many are of single partitions, and how many of those are present.
    partitions: int = 0
    present: int = 0


class RunSweep:
    """Goes through the runs up to the cut, oldest first."""

    def __init__(self, pruner: Pruner, cut: Cut, owed: Collection[int]) -> None:
        self._pruner = pruner
        self._cut = cut
        self._owed = owed
        self.kept: set[int] = set()
        self._last_successes: dict[TaskKey, int] = {}
        #: Those that no other run has followed.
        self._last_failures: dict[TaskKey, int] = {}

    def sweep(self) -> None:
        query = select(*_RUN["id", "job_id", "partition", "state", "ended_at"])
        for page in self._pruner.pages(query.where(_RUN.id <= self._cut.last_run), _RUN.id):
            for replaced in batches(list(self._replaced_by(page))):
                memories = self._memories(replaced)
                self._remove([id_ for id_ in replaced if not _names(memories.get(id_), id_)])
        self._sweep_the_last()

    def _replaced_by(self, page: Sequence[AnyRow]) -> Iterator[int]:
        """A success is replaced by its task's next success, and any other run by the next run."""
        for run_id, job_id, partition, state, ended_at in page:
            self.kept.add(run_id)
            if ended_at is None or ended_at >= self._cut.at:
                continue
            task = TaskKey(job_id, partition)
            if failure := self._last_failures.pop(task, None):
                yield failure
            last = self._last_successes if state == "succeeded" else self._last_failures
            if task in last:
                yield last[task]
            last[task] = run_id

    def _sweep_the_last(self) -> None:
        """A task's last runs go only with its job, or with all of its partition's data."""
        gone = {row.id for row in self._pruner.rows(removed_jobs(self._cut))}
        last = (*self._last_successes.items(), *self._last_failures.items())
        for some in batches(sorted(id_ for task, id_ in last if task.job_id in gone)):
            self._remove(some)
        successes = sorted((id_, task) for task, id_ in self._last_successes.items())
        last_of_job = {task.job_id: id_ for id_, task in successes}
        resting = [
            id_
            for id_, task in successes
            if task.partition and task.job_id not in gone and id_ != last_of_job[task.job_id]
        ]
        for some in batches(resting):
            expired = [
                id_ for id_, n in self._links(some).items() if n.partitions and not n.present
            ]
            memories = self._memories(expired).items()
            self._remove(
                [id_ for id_, m in memories if m.standing != "open" and m.last_run_id == id_]
            )

    def _remove(self, run_ids: Sequence[int]) -> None:
        if not run_ids:
            return
        makers, links = self._makers_of_the_present(run_ids), self._links(run_ids)
        batch: list[int] = []
        rows = 0
        for run_id in run_ids:
            if run_id in makers or run_id in self._owed:
                continue
            batch.append(run_id)
            self.kept.remove(run_id)
            if (rows := rows + 1 + links.get(run_id, _Links()).rows) >= _MOST_ROWS:
                self._delete(batch)
                batch, rows = [], 0
        self._delete(batch)

    def _delete(self, run_ids: Sequence[int]) -> None:
        count = len(run_ids)
        if run_ids and not self._pruner.is_dry:
            with self._pruner.writing() as tx, retention.changing(tx) as state:
                tx.connection.execute(delete(t.run_versions).where(among(_LINK.run_id, run_ids)))
                # Counted as they go, since another pass may have been here first.
                deleting = delete(t.runs).where(among(_RUN.id, run_ids)).returning(_RUN.state)
                endings = Counter(tx.connection.scalars(deleting))
                state.endings, count = dict(endings + Counter(state.endings)), endings.total()
        self._pruner.removed[t.runs.name] += count

    def _memories(self, run_ids: Sequence[int]) -> dict[int, TaskMemory]:
        query = select(_RUN.id, t.tasks.c.memory).join_from(t.runs, t.tasks, _IS_ITS_TASK)
        rows = self._pruner.rows(query.where(among(_RUN.id, run_ids)))
        return {row.id: row.memory for row in rows}

    def _makers_of_the_present(self, run_ids: Sequence[int]) -> set[int | None]:
        query = select(_STATE.version).join_from(t.run_versions, t.dataset_states, _IS_ITS_STATE)
        query = query.where(among(_LINK.run_id, run_ids), _LINK.written, _STATE.present)
        return {version.run_id for (version,) in self._pruner.rows(query) if version}

    def _links(self, run_ids: Sequence[int]) -> dict[int, _Links]:
        partitions, present = (
            func.count(case((condition, 1)))
            for condition in (_STATE.partition != "", (_STATE.partition != "") & _STATE.present)
        )
        query = (
            select(_LINK.run_id, func.count(), partitions, present)
            .outerjoin_from(t.run_versions, t.dataset_states, _IS_ITS_STATE)
            .where(among(_LINK.run_id, run_ids))
            .group_by(_LINK.run_id)
        )
        return {id_: _Links(*counts) for id_, *counts in self._pruner.rows(query)}


def removed_jobs(cut: Cut) -> Select[int]:
    """Those that were unregistered, and whose last run had ended, before the cut."""
    job = t.jobs.c
    later = select(_RUN.id).where(_RUN.job_id == job.id, _RUN.ended_at >= cut.at)
    live = select(_RUN.job_id).where(_RUN.ended_at.is_(None))
    return select(job.id).where(job.removed_at < cut.at, ~later.exists(), job.id.not_in(live))


def with_logs_in_use(pruner: Pruner, cut: Cut, first: int, last: int) -> set[int]:
    """Between these ids: the runs that had not ended by the cut, and the failures that stand."""
    within = _RUN.id.between(first, last)
    recent = select(_RUN.id).where(within, _RUN.ended_at.is_(None) | (_RUN.ended_at >= cut.at))
    bad = select(_RUN.id, t.tasks.c.memory).join_from(t.runs, t.tasks, _IS_ITS_TASK)
    bad = bad.join(t.jobs, t.jobs.c.id == _RUN.job_id)
    bad = bad.where(within, _RUN.state != "succeeded", t.jobs.c.removed_at.is_(None))
    standing = {id_ for id_, m in pruner.rows(bad) if m.failure and m.failure.run_id == id_}
    return standing | {row.id for row in pruner.rows(recent)}


def _names(memory: TaskMemory | None, run_id: int) -> bool:
    outcomes = (memory.success, memory.failure) if memory else ()
    return any(outcome and outcome.run_id == run_id for outcome in outcomes)
