"""Which ready task starts next: slots, pools, and turns at shared data."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import merge
from typing import NamedTuple

from scheduler.core.definitions import Job
from scheduler.core.names import Name, parse
from scheduler.core.tasks import Dataset, Task

#: After this long, a ready task no longer waits out each fresh write that is already closed.
#: Otherwise two restless inputs could take turns at keeping it waiting.
PATIENCE_S = 2.0


class _Place(NamedTuple):
    """Sorts by priority, then longest ready, then downstream first."""

    minus_priority: int
    turn: int
    minus_rank: int
    ready_at: float
    task: Task


@dataclass(slots=True)
class NoSlot:
    #: None for the scheduler's own slots.
    pool: str | None
    slots: int


@dataclass(slots=True)
class Locked:
    """A task that shares data with it is running, or has been ready for longer."""

    by: Task


@dataclass(slots=True)
class Unsettled:
    dataset: Dataset


Obstacle = NoSlot | Locked | Unsettled


class Queue:
    def __init__(self, slots: int, root: str) -> None:
        self.slots = slots
        self.running: dict[Task, None] = {}
        self._root = root
        self._pools: Mapping[str, int] = {}
        self._turn = 0
        self._places: dict[Task, _Place] = {}
        #: One line for each pool, so that a full pool costs nothing to pass over.
        self._lines: dict[str | None, list[_Place]] = defaultdict(list)
        self._streams: dict[Task, None] = {}
        self._in_use = 0
        self._in_pool: Counter[str | None] = Counter()
        #: Tasks that run under an earlier definition, which the wiring no longer shows.
        self.strays: list[Task] = []

    def __bool__(self) -> bool:
        return bool(self._places or self._streams)

    def reset(self, pools: Mapping[str, int]) -> None:
        """Empty the queue, after the definitions changed."""
        self._pools = pools
        self._places.clear()
        self._lines.clear()
        self._streams.clear()
        self.strays = [t for t in self.running if t.run and t.run.definition.job != t.job]

    def next_turn(self) -> None:
        self._turn += 1

    def add(self, task: Task, now: float) -> None:
        if task.job.streaming:
            self._streams[task] = None
        elif task not in self._places:
            place = self._places[task] = _Place(
                -task.job.priority, self._turn, -task.rank, now, task
            )
            insort(self._lines[task.job.pool], place)

    def remove(self, task: Task) -> None:
        self._streams.pop(task, None)
        if place := self._places.pop(task, None):
            line = self._lines[task.job.pool]
            del line[bisect_left(line, place)]

    def ready_since(self, task: Task) -> float | None:
        return self._places[task].ready_at if task in self._places else None

    def occupy(self, task: Task, job: Job) -> None:
        self.remove(task)
        self.running[task] = None
        self._count(job, +1)

    def vacate(self, task: Task, job: Job) -> None:
        del self.running[task]
        self._count(job, -1)
        if task in self.strays:
            self.strays.remove(task)

    def next(self) -> Task | None:
        """The first ready task that nothing stands in the way of."""
        for stream in self._streams:
            return stream
        if self._in_use >= self.slots:
            return None
        lines = [line for pool, line in self._lines.items() if not self._is_full(pool)]
        for place in lines[0] if len(lines) == 1 else merge(*lines):
            if not self._data_obstacle(place):
                return place.task
        return None

    def obstacle(self, task: Task) -> Obstacle | None:
        """What keeps a ready task from starting."""
        if task not in self._places:
            return None
        if obstacle := self._data_obstacle(self._places[task]):
            return obstacle
        if (pool := task.job.pool) is not None and self._is_full(pool):
            return NoSlot(pool, self._pools[pool])
        return NoSlot(None, self.slots) if self._in_use >= self.slots else None

    def _count(self, job: Job, step: int) -> None:
        if not job.streaming:
            self._in_use += step
            self._in_pool[job.pool] += step

    def _is_full(self, pool: str | None) -> bool:
        return pool is not None and self._in_pool[pool] >= self._pools.get(pool, 1)

    def _data_obstacle(self, place: _Place) -> Locked | Unsettled | None:
        task = place.task
        for dataset in task.reads:
            since = dataset.unsettled_since
            if dataset.unreadable or (since is not None and since <= place.ready_at + PATIENCE_S):
                return Unsettled(dataset)
        for rival in _rivals(task):
            if rival is not task and (rival.run or self._is_ahead(rival, place)):
                return Locked(by=rival)
        for stray in self.strays:
            if stray.run and self._collide(task.job, stray.run.definition.job):
                return Locked(by=stray)
        return None

    def _is_ahead(self, rival: Task, place: _Place) -> bool:
        """No task overtakes one that it would lock out, unless that one is waiting for data."""
        earlier = self._places.get(rival)
        return (
            earlier is not None
            and earlier < place
            and not any(dataset.unreadable for dataset in rival.reads)
        )

    def _collide(self, job: Job, other: Job) -> bool:
        def share(mine: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
            names: list[Name] = [parse(text, self._root) for text in theirs]
            return any(parse(text, self._root).overlaps(name) for text in mine for name in names)

        return not other.streaming and (
            share(job.reads + job.outputs, other.outputs)
            or (not job.atomic and share(job.outputs, other.reads))
        )


def _rivals(task: Task) -> Iterator[Task]:
    """The tasks that must not run at the same time as this one is started."""
    for dataset in (*task.reads, *task.writes):
        yield from dataset.writers
    for dataset in task.footprint:
        # An atomic writer leaves running readers their files, but still takes its turn.
        yield from (r for r in dataset.readers if not (task.job.atomic and r.run))
