"""A job's tasks. Those with nothing left to do stay in the store until something touches one."""

from datetime import datetime

from scheduler.core import cron, periods
from scheduler.core.definitions import Definition
from scheduler.core.layout import Layout
from scheduler.core.partitions import Partition, parse_partition
from scheduler.core.records import JobMemory, Recall, TaskKey, TaskMemory
from scheduler.core.tasks import Task


class Roster:
    def __init__(
        self, definition: Definition, memory: JobMemory, recall: Recall, rank: int = 0
    ) -> None:
        self.memory = memory
        #: The tasks that are on the board.
        self.tasks: dict[Partition, Task] = {}
        #: Its outputs are being taken as a baseline.
        self.being_taken = False
        self._recall = recall
        self._memories: dict[Partition, TaskMemory] = {}
        self.define(definition, rank)

    def define(self, definition: Definition, rank: int) -> None:
        self.definition = definition
        self.layout = Layout(definition.job)
        #: Its place in an order that has every writer before its readers.
        self.rank = rank
        self._stored: set[Partition] | None = None
        self._earliest: dict[tuple[tuple[str, str], ...], datetime] | None = None

    def remember(self, partition: Partition, memory: TaskMemory) -> None:
        self._memories.setdefault(partition, memory)

    def replace(self, partition: Partition, memory: TaskMemory) -> None:
        """Take a task's memory from elsewhere, whether it is on the board or not."""
        self._memories[partition], self._earliest = memory, None
        if task := self.tasks.get(partition):
            task.memory = memory
        if self._stored is not None:
            (self._stored.discard if memory.standing == "void" else self._stored.add)(partition)

    def make(self, partition: Partition) -> Task:
        key = TaskKey(self.definition.job_id, partition.text)
        if partition not in self._memories:
            # Past a few, one query for the list saves one for each that is new.
            is_new = len(self._memories) > 32 and partition not in self._stored_partitions()
            stored = self._recall.task(key) if key.partition and not is_new else None
            self._memories[partition] = stored or TaskMemory()
        task = self.tasks[partition] = Task(key, partition, self, self._memories[partition])
        return task

    def has(self, partition: Partition) -> bool:
        return partition in self.tasks or partition in self._stored_partitions()

    def known(self, keys: Partition) -> list[Partition]:
        """The partitions, on the board or not, that agree with these keys."""
        return sorted(filter(keys.agrees_with, self._stored_partitions() | self.tasks.keys()))

    def began_by(self, partition: Partition) -> bool:
        """Whether the job has a task that is not void, for this time or an earlier one."""
        assert partition.period
        if self._earliest is None:
            self._earliest = {}
            for known in self._stored_partitions() | self.tasks.keys():
                if known not in self.tasks or self.tasks[known].memory.standing != "void":
                    self._note(known)
        earliest = self._earliest.get(partition.free)
        return earliest is not None and earliest <= partition.period.start

    def note_standing(self, task: Task) -> None:
        if task.memory.standing == "void":
            self._earliest = None
        else:
            self._note(task.partition)

    def struck_at(self, partition: Partition) -> float | None:
        """The cron time that has come for this period, if its job runs by the clock alone."""
        job, period, zone = self.definition.job, partition.period, self.layout.zone
        if not (job.cron and job.rule == "cron" and period):
            return None
        after = max(period.end.replace(tzinfo=zone).timestamp() - 1, self.definition.scheduled_at)
        at = next(cron.times_after(job.cron, job.timezone or "UTC", after))
        cursor = self.memory.cron_cursor
        meant = {periods.just_ended(each, period.grain, zone) for each in (at, cursor)}
        if at > cursor or period != periods.just_ended(at, period.grain, zone):
            return None
        return at if job.catchup in (None, "all") or len(meant) == 1 else None

    def note_success(self, task: Task) -> bool:
        """Keep track of the latest partitions. True if they changed."""
        before = self.memory.latest
        latest = [p for p in map(parse_partition, before) if self.layout.fits(p)]
        mine, theirs = task.partition.period, latest[0].period if latest else None
        if mine and theirs and mine <= theirs:
            self.memory.latest = tuple({*before, task.key.partition}) if mine == theirs else before
        else:
            self.memory.latest = (task.key.partition,)
        return set(before) != set(self.memory.latest)

    def forget(self) -> None:
        """Drop all but the tasks on the board. What was committed can be recalled."""
        self._memories = {partition: task.memory for partition, task in self.tasks.items()}
        self._stored = self._earliest = None

    def _stored_partitions(self) -> set[Partition]:
        if self._stored is None:
            texts = self._recall.task_partitions(self.definition.job_id)
            self._stored = set(map(parse_partition, self.layout.fitting(texts)))
        return self._stored

    def _note(self, partition: Partition) -> None:
        if self._earliest is not None and partition.period:
            start = partition.period.start
            self._earliest[partition.free] = min(start, self._earliest.get(partition.free, start))
