"""Which ready task starts next: slots, pools, and turns at shared data."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from heapq import merge
from typing import NamedTuple

from msgspec import Struct

from scheduler.core.definitions import Job
from scheduler.core.layout import names_in_run
from scheduler.core.records import Run
from scheduler.core.tasks import Dataset, Task
from scheduler.core.workers import Staffing, Vacancies

#: After this long, a ready task no longer waits out each fresh write that is already closed.
#: Otherwise two restless inputs could take turns at keeping it waiting.
PATIENCE_S = 2.0


class _Line(NamedTuple):
    """What limits a task besides the slots."""

    pool: str | None
    #: The request, if it runs only for a backfill.
    backfill: int | None
    #: An output at which it takes turns with other tasks, as all do with `--each`.
    shared: Dataset | None
    #: The database files that it needs to itself.
    files: frozenset[str]
    #: That of its workers.
    queue: str


class _Place(NamedTuple):
    """Sorts by priority, then longest ready, then downstream first."""

    is_backfill: bool
    minus_priority: int
    turn: int
    minus_rank: int
    partition: str
    ready_at: float
    line: _Line
    task: Task


class NoSlot(Struct):
    #: Whose slots, in words.
    of: str
    slots: int


class NoWorker(Struct):
    """None of the queue's workers has a free slot."""

    queue: str
    #: Of those that are ready.
    slots: int
    trouble: str | None


class Locked(Struct):
    """A task that shares data with it is running, or has been ready for longer."""

    by: Task
    #: The database file that both open, if that is all that they share.
    file: str | None = None


class Unsettled(Struct):
    dataset: Dataset


class Unchecked(Struct):
    datasets: list[Dataset]


Obstacle = NoSlot | NoWorker | Locked | Unsettled | Unchecked


class Queue:
    def __init__(self, slots: int, root: str) -> None:
        self.slots = slots
        #: How many runs may be recorded beyond the slots, to wait for one at the keeper.
        self.ahead = 0
        #: Where workers run the commands. Only the leader knows the second.
        self.staffing: Staffing | None = None
        self.vacancies: Vacancies | None = None
        self.running: dict[Task, _Line] = {}
        #: Tasks that run under an earlier definition, which the wiring no longer shows.
        self.strays: list[Task] = []
        #: The database files that the checks of each dataset have open.
        self.lent: dict[Dataset, frozenset[str]] = {}
        #: How many slots each backfill may take, by request.
        self.backfill_slots: dict[int, int] = {}
        self._root = root
        self._pools: Mapping[str, int] = {}
        self._files_of: Callable[[Job], frozenset[str]] = lambda _: frozenset()
        #: Counts the times that decisions have been made.
        self.turn = 0
        self._places: dict[Task, _Place] = {}
        #: A line that is at its limit costs nothing to pass over.
        self._lines: dict[_Line, list[_Place]] = defaultdict(list)
        self._streams: dict[Task, None] = {}
        self.in_use = 0
        self._in_pool: Counter[str | None] = Counter()
        self._in_backfill: Counter[int | None] = Counter()
        #: The ready and running tasks that name each dataset.
        self._writing: dict[Dataset, dict[Task, None]] = defaultdict(dict)
        self._reading: dict[Dataset, dict[Task, None]] = defaultdict(dict)

    def __bool__(self) -> bool:
        return bool(self._places or self._streams)

    def reset(self, pools: Mapping[str, int]) -> None:
        """Empty the queue, after the definitions changed."""
        self._pools = pools
        for emptied in (self._places, self._lines, self._streams, self._writing, self._reading):
            emptied.clear()
        self.strays = [
            task
            for task in self.running
            if task.run
            and (
                task.run.definition.job != task.job
                or task.roster.tasks.get(task.partition) is not task
            )
        ]
        for task in self.running:
            self._lock(task)

    def take_turns_at(self, files_of: Callable[[Job], frozenset[str]]) -> None:
        """Say which database files each job opens, before any task is ready."""
        self._files_of = files_of
        for task, line in self.running.items():
            files = files_of(task.run.definition.job if task.run else task.job)
            # A run keeps the file that it began with, wherever its connection now leads.
            self.running[task] = line._replace(files=line.files | files)

    def lend_files(self, dataset: Dataset) -> bool:
        """Give its checks a turn at its database file, if any. False if that is in use."""
        files = self._files_of(Job(inputs=(dataset.declared,)))
        if any(files & line.files for line in self.running.values()):
            return False
        self.lent[dataset] = files
        return True

    def next_turn(self) -> None:
        self.turn += 1

    def add(self, task: Task, now: float) -> None:
        if task.job.streaming:
            self._streams[task] = None
            return
        line = self._line_of(task, task.job)
        if task not in self._places or self._places[task].line != line:
            self.remove(task)
            order = (line.backfill is not None, -task.job.priority, self.turn, -task.rank[0])
            place = self._places[task] = _Place(*order, task.key.partition, now, line, task)
            insort(self._lines[line], place)
            self._lock(task)

    def remove(self, task: Task) -> None:
        self._streams.pop(task, None)
        if place := self._places.pop(task, None):
            line = self._lines[place.line]
            del line[bisect_left(line, place)]
            if not line:
                del self._lines[place.line]
            self._unlock(task)

    def ready_since(self, task: Task) -> float | None:
        return self._places[task].ready_at if task in self._places else None

    def occupy(self, task: Task, job: Job) -> None:
        self.remove(task)
        self.running[task] = self._line_of(task, job)
        self._count(self.running[task], job, +1)
        self._lock(task)
        if self.vacancies:
            self.vacancies.take(job.queue)

    def recount(self, task: Task, job: Job) -> None:
        """A run that was adopted before its backfill was taken up counts towards that."""
        self._count(self.running[task], job, -1)
        self.running[task] = self._line_of(task, job)
        self._count(self.running[task], job, +1)

    def vacate(self, task: Task, job: Job) -> None:
        self._count(self.running.pop(task), job, -1)
        self._unlock(task)
        if task in self.strays:
            self.strays.remove(task)

    def next(self) -> Task | None:
        """The first ready task that nothing stands in the way of."""
        for stream in self._streams:
            if self._has_vacancy(stream.job.queue):
                return stream
        if not self.staffing and self.in_use >= self.slots + self.ahead:
            return None
        taken = {line.shared for line in self.running.values() if line.shared}
        opened = {file for line in self.running.values() for file in line.files}
        opened = opened.union(*self.lent.values())
        lines = [
            places
            for line, places in self._lines.items()
            if line.shared not in taken
            and opened.isdisjoint(line.files)
            and not self._limit_on(line)
            and self._has_vacancy(line.queue)
        ]
        for place in lines[0] if len(lines) == 1 else merge(*lines):
            if not self._data_obstacle(place):
                return place.task
        return None

    def obstacle(self, task: Task) -> Obstacle | None:
        """What keeps a ready task from starting."""
        if not (place := self._places.get(task)):
            return self._no_worker(task.job.queue) if task in self._streams else None
        if (no_worker := self._no_worker(place.line.queue)) and not no_worker.slots:
            return no_worker
        full = NoSlot("the scheduler", self.slots) if self.in_use >= self.slots else None
        locked = self._data_obstacle(place) or self._file_obstacle(place.line)
        return locked or self._limit_on(place.line) or no_worker or full

    def _has_vacancy(self, queue: str) -> bool:
        return not self.vacancies or self.vacancies.has_room(queue)

    def _no_worker(self, queue: str) -> NoWorker | None:
        """The leader starts whatever it can, so this is what is left when all else allows."""
        if not (staffing := self.staffing):
            return None
        return NoWorker(queue, staffing.by_queue.get(queue, 0), staffing.troubles.get(queue))

    def _line_of(self, task: Task, job: Job) -> _Line:
        for_backfill = task.asks and task.asks.keys() <= self.backfill_slots.keys()
        backfill = min(task.asks) if for_backfill and not task.memory.owed else None
        shared = next((dataset for dataset in task.writes if len(dataset.declarers) > 1), None)
        shared = None if job.streaming else shared
        return _Line(job.pool, backfill, shared, self._files_of(job), job.queue)

    def _count(self, line: _Line, job: Job, step: int) -> None:
        if not job.streaming:
            self.in_use += step
            self._in_pool[line.pool] += step
            self._in_backfill[line.backfill] += step

    def _limit_on(self, line: _Line) -> NoSlot | None:
        pool, backfill = line.pool, line.backfill
        if pool is not None and self._in_pool[pool] >= (slots := self._pools.get(pool, 1)):
            return NoSlot(f"pool {pool}", slots)
        share = None if backfill is None else self.backfill_slots.get(backfill)
        return (
            NoSlot("its backfill", share)
            if share and self._in_backfill[backfill] >= share
            else None
        )

    def _lock(self, task: Task) -> None:
        if not task.job.streaming:
            for locks, datasets in ((self._writing, task.writes), (self._reading, task.reads)):
                for dataset in datasets:
                    locks[dataset][task] = None

    def _unlock(self, task: Task) -> None:
        for locks, datasets in ((self._writing, task.writes), (self._reading, task.reads)):
            for dataset in datasets:
                locks[dataset].pop(task, None)
                if not locks[dataset]:
                    del locks[dataset]

    def _file_obstacle(self, line: _Line) -> Locked | Unchecked | None:
        for task, other in self.running.items():
            if shared := line.files & other.files:
                return Locked(by=task, file=min(shared).removeprefix(f"{self._root}/"))
        borrowers = [dataset for dataset, files in self.lent.items() if files & line.files]
        return Unchecked(borrowers) if borrowers else None

    def _data_obstacle(self, place: _Place) -> Locked | Unsettled | Unchecked | None:
        task = place.task
        for dataset in task.files_read():
            since = dataset.unsettled_since
            if dataset.unreadable or (since is not None and since <= place.ready_at + PATIENCE_S):
                return Unsettled(dataset)
        if task.unchecked:
            return Unchecked(task.unchecked)
        for rival in self._rivals(task, place.line.shared):
            if rival is not task and (rival.run or self._is_ahead(rival, place)):
                return Locked(by=rival)
        for stray in self.strays:
            if stray.run and (stray.key == task.key or self._collides(task, stray.run)):
                return Locked(by=stray)
        return None

    def _rivals(self, task: Task, shared: Dataset | None) -> Iterator[Task]:
        """The ready and running tasks that must not run at the same time as this one starts."""
        for dataset in (*task.reads, *task.writes):
            for other in dataset.overlaps:
                writers = self._writing.get(other, {})
                # Thousands may be in line for it, and the line keeps them in order.
                yield from (t for t in self.running if t in writers) if other is shared else writers
        for dataset in task.footprint:
            if dataset.checks:  # they read all of it, so the writers of its parts take turns
                yield from (other for other in self.running if dataset in other.footprint)
            # An atomic writer leaves running readers their files, but still takes its turn.
            yield from (
                r for r in self._reading.get(dataset, ()) if not (task.job.atomic and r.run)
            )

    def _is_ahead(self, rival: Task, place: _Place) -> bool:
        """No task overtakes one that it would lock out, unless that waits for data or a worker."""
        earlier = self._places.get(rival)
        return (
            earlier is not None
            and earlier < place
            and (not self.staffing or earlier.line.queue in self.staffing.by_queue)
            and not any(dataset.unreadable for dataset in rival.files_read())
        )

    def _collides(self, task: Task, run: Run) -> bool:
        def share(mine: list[Dataset], theirs: tuple[str, ...]) -> bool:
            names = names_in_run(run, theirs, self._root)
            return any(dataset.name.overlaps(name) for dataset in mine for name in names)

        other = run.definition.job
        return not other.streaming and (
            share(task.reads + task.writes, other.outputs)
            or (not task.job.atomic and share(task.writes, other.reads))
        )
