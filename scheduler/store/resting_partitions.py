"""Reading the partitions that are at rest, by ranges of their names, which sort by time."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select, text

from scheduler.core.periods import Grain, Period
from scheduler.core.records import Version
from scheduler.store import dataset_reads
from scheduler.store import tables as t
from scheduler.store.portable import among

_ANY_TIME = datetime(2000, 1, 3)  # noqa: DTZ001


@dataclass(frozen=True)
class StoredPartitions:
    """The stored partitions of one job or dataset that are in one state."""

    column: ColumnElement[str]
    conditions: tuple[ColumnElement[bool], ...]

    def having(self, grain: Grain | None, keys: Collection[str]) -> "StoredPartitions":
        """Others are from when it had other keys."""
        time = ["".join("_" if c.isdigit() else c for c in _sample(grain))] if grain else []
        pattern = "/".join([*time, *(key.replace("_", r"\_") + "=%" for key in keys)])
        fits = self.column.like(pattern, escape="\\")
        longer = [self.column.not_like(f"{pattern}/%", escape="\\")] if keys else []
        return self._where(fits, *longer)

    def between(self, first: Period, last: Period) -> "StoredPartitions":
        # "0" is the character after the slash that further keys begin with.
        return self._where(self.column >= first.text, self.column < f"{last.text}0")

    def containing(self, part: str) -> "StoredPartitions":
        return self._where(self.column.icontains(part, autoescape=True)) if part else self

    def has(self, connection: Connection, partition: str) -> bool:
        return bool(self._where(self.column == partition).names(connection, 1))

    def names(self, connection: Connection, limit: int, *, backwards: bool = False) -> list[str]:
        order = self.column.desc() if backwards else self.column
        query = select(self.column).where(*self.conditions).order_by(order)
        return list(connection.scalars(query.limit(limit)))

    def count_by_period(self, connection: Connection, grain: Grain) -> dict[str, int]:
        period = func.substr(self.column, 1, len(_sample(grain))).label("period")
        query = select(period, func.count()).where(*self.conditions).group_by("period")
        return dict(connection.execute(query).all())

    def _where(self, *conditions: ColumnElement[bool]) -> "StoredPartitions":
        return replace(self, conditions=(*self.conditions, *conditions))


def done_tasks(job_id: int) -> StoredPartitions:
    task = t.tasks.c
    is_done = (task.standing == "done") & text(t.PARTITIONED)
    return StoredPartitions(task.partition, (task.job_id == job_id, is_done))


def of_dataset(dataset: str, *, present: bool | None = None) -> StoredPartitions:
    """Those that are present, those that no longer are, or both."""
    state = t.dataset_states.c
    is_so = () if present is None else (state.present == present,)
    is_own = state.dataset_id == dataset_reads.id_of(dataset)
    return StoredPartitions(state.partition, (is_own, state.version.is_not(None), *is_so))


def last_runs(connection: Connection, job_id: int, partitions: Collection[str]) -> dict[str, int]:
    task = t.tasks.c
    query = select(task.partition, task.memory).where(task.job_id == job_id)
    rows = connection.execute(query.where(among(task.partition, partitions)))
    return {partition: memory.last_run_id for partition, memory in rows if memory.last_run_id}


def last_versions(
    connection: Connection, dataset: str, partitions: Collection[str]
) -> dict[str, Version]:
    state = t.dataset_states.c
    query = select(state.partition, state.version).where(
        state.dataset_id == dataset_reads.id_of(dataset)
    )
    return dict(connection.execute(query.where(among(state.partition, partitions))).all())


def _sample(grain: Grain) -> str:
    return Period(_ANY_TIME, grain).text
