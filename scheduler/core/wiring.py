"""The tasks and datasets that are on the board, and the links between them.

A plain job's task is always there. A partition is there only while it has something to do, or
something upstream of it does, so a task that is not on the board is known to be at rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions
from scheduler.core.families import Family
from scheduler.core.graph import Graph
from scheduler.core.names import Name
from scheduler.core.partitions import WHOLE, Partition, Template, parse_partition, template_of
from scheduler.core.records import (
    DatasetMemory,
    JobMemory,
    Memory,
    Recall,
    TaskKey,
    split_version_key,
)
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Dataset, Task
from scheduler.core.trie import Trie

_NO_SETTINGS = DatasetSettings()


class Wiring:
    """`on_task` and `on_dataset` hear of each that comes onto the board, once it is linked."""

    def __init__(
        self,
        memory: Memory,
        recall: Recall,
        root: str,
        on_task: Callable[[Task], None],
        on_dataset: Callable[[Dataset], None],
    ) -> None:
        self.rosters: dict[int, Roster] = {}
        self.tasks: dict[TaskKey, Task] = {}
        #: By declared name: those without keys, and those with.
        self.datasets: dict[str, Dataset] = {}
        self.families: dict[str, Family] = {}
        self._memory = memory
        self._recall = recall
        self._root = root
        self._on_task = on_task
        self._on_dataset = on_dataset

    def define(self, definitions: Definitions, graph: Graph) -> list[Task]:
        """Link everything afresh. Returns the tasks that are no longer defined."""
        self.graph, self._definitions = graph, definitions
        self._trie: Trie[Dataset] = Trie()
        #: By declared dataset: the partitioned jobs that read it, how, and whether as a trigger.
        self.partitioned_readers: dict[str, list[tuple[Roster, str, bool]]] = defaultdict(list)
        self._define_datasets(definitions)
        before, self.tasks, rosters = self.tasks, {}, self.rosters
        self.rosters = {}
        for rank, name in enumerate(graph.order):
            definition = definitions.jobs[name]
            memory = self._memory.jobs.setdefault(definition.job_id, JobMemory())
            if roster := rosters.get(definition.job_id):
                roster.define(definition, rank)
            else:
                roster = Roster(definition, memory, self._recall, rank)
            self.rosters[definition.job_id] = roster
            self._index_reads(roster)
        stored = defaultdict(list)
        for key, task_memory in self._memory.tasks.items():
            stored[key.job_id].append((parse_partition(key.partition), task_memory))
        self._memory.tasks = {}
        for job_id, roster in self.rosters.items():
            for partition, task_memory in stored[job_id]:
                roster.remember(partition, task_memory)
            self._fill(roster, [partition for partition, _ in stored[job_id]])
        return [task for key, task in before.items() if self.tasks.get(key) is not task]

    def clear_partitions(self) -> None:
        """Forget every partition that is at rest. `define` has to follow."""
        for roster in self.rosters.values():
            kept = {p: task for p, task in roster.tasks.items() if task.standing == "open"}
            roster.tasks = kept
            roster.forget()
        self.tasks = {task.key: task for r in self.rosters.values() for task in r.tasks.values()}
        for family in self.families.values():
            troubled = family.datasets.items()
            family.datasets = {p: d for p, d in troubled if d.error or d.unsettled_since}
            family.forget()

    @property
    def size(self) -> int:
        return len(self.tasks) + sum(len(family.datasets) for family in self.families.values())

    def roster_named(self, name: str) -> Roster:
        return self.rosters[self._definitions.jobs[name].job_id]

    def declared(self, text: str) -> Dataset:
        """The dataset of this name, or for a partitioned one, the head of its family."""
        return self.datasets.get(text) or self.families[text].head

    def declared_by(self, rosters: Iterable[Roster]) -> list[Dataset]:
        names = (roster.definition.name for roster in rosters)
        jobs = (self.graph.jobs[name] for name in names if name in self.graph.jobs)
        return list({self.declared(text): None for job in jobs for text in job.reads + job.outputs})

    def family_headed_by(self, dataset: Dataset) -> Family | None:
        family = self.families.get(dataset.name.text)
        return family if family and family.head is dataset else None

    def at_key(self, key: str) -> Dataset | None:
        """The dataset, family head or partition with this version key."""
        text, part = split_version_key(key)
        if text not in self.graph.names:
            return None
        return (
            self.part(self.families[text], parse_partition(part)) if part else self.declared(text)
        )

    def has(self, dataset: Dataset) -> bool:
        if (family := dataset.family) is None:
            return self.datasets.get(dataset.name.text) is dataset
        is_current = self.families.get(dataset.declared) is family
        return is_current and family.datasets.get(dataset.partition) is dataset

    def task(self, roster: Roster, partition: Partition) -> Task:
        """Put a task on the board, if it is not there."""
        if partition not in roster.tasks:
            self._link_task(roster.make(partition))
        return roster.tasks[partition]

    def find(self, key: TaskKey) -> Task | None:
        """Like `task`. None if the key names no task of a current job."""
        roster, partition = self.rosters.get(key.job_id), parse_partition(key.partition)
        return self.task(roster, partition) if roster and roster.layout.fits(partition) else None

    def part(self, family: Family, partition: Partition) -> Dataset:
        """Put a partition or a gather on the board, if it is not there."""
        if partition not in family.datasets:
            self._link_dataset(family.make(partition))
        return family.datasets[partition]

    def overlapping(self, *names: Name) -> list[Dataset]:
        return self._trie.overlapping(*names)

    def _define_datasets(self, definitions: Definitions) -> None:
        datasets, families, self.datasets, self.families = self.datasets, self.families, {}, {}
        for text, name in self.graph.names.items():
            memory = self._memory.datasets.setdefault(text, DatasetMemory())
            settings = definitions.datasets.get(text, _NO_SETTINGS)
            if template := template_of(text):
                head = Dataset(name, memory)
                family = families.get(text) or Family(head, template, self._recall, self._root)
                self.families[text], family.head.settings = family, settings
                on_board = list(family.datasets.values())
            else:
                on_board = [datasets.get(text) or Dataset(name, memory)]
                self.datasets[text] = on_board[0]
            for dataset in on_board:
                dataset.settings = settings
                self._link_dataset(dataset)

    def _index_reads(self, roster: Roster) -> None:
        job = roster.definition.job
        for text in job.reads if roster.layout.is_partitioned else ():
            template = template_of(text)
            entry = (roster, text, text in job.inputs)
            self.partitioned_readers[template.family if template else text].append(entry)

    def _fill(self, roster: Roster, stored: list[Partition]) -> None:
        fits, always = (
            roster.layout.fits,
            roster.memory.latest + roster.definition.paused_partitions,
        )
        roster.tasks = {
            partition: task for partition, task in roster.tasks.items() if fits(partition)
        }
        for _, task in sorted(roster.tasks.items()):
            self._link_task(task)
        for partition in filter(fits, [WHOLE, *stored, *map(parse_partition, always)]):
            self.task(roster, partition)

    def _link_dataset(self, dataset: Dataset) -> None:
        name = dataset.name
        dataset.spellings = [name]
        if link := self.graph.links.get(dataset.declared):
            depth = len(self.graph.names[dataset.declared].base)
            dataset.spellings.append(name.rebased((*link.base, *name.base[depth:])))
        dataset.overlaps = [dataset, *self.overlapping(*dataset.spellings)]
        dataset.writers, dataset.readers, dataset.streams, dataset.declarers = [], [], [], []
        for spelling in dataset.spellings:
            self._trie.add(spelling, dataset)
        for other in dataset.overlaps[1:]:
            other.overlaps.append(dataset)
        for task in {task: None for other in dataset.overlaps for task in other.declarers}:
            task.footprint.append(dataset)
            (dataset.streams if task.job.streaming else dataset.writers).append(task)
        self._on_dataset(dataset)

    def _link_task(self, task: Task) -> None:
        task.unlink()
        job = task.job
        task.inputs = [self._datasets_of(task, text) for text in job.reads]
        task.reads = list({dataset: None for group in task.inputs for dataset in group})
        task.writes = [self._datasets_of(task, text)[0] for text in job.outputs]
        task.footprint = list({other: None for output in task.writes for other in output.overlaps})
        for dataset in task.writes:
            dataset.declarers.append(task)
        for dataset in task.footprint:
            (dataset.streams if job.streaming else dataset.writers).append(task)
        if not job.streaming:
            self._link_inputs(task)
            for dataset in task.footprint:
                for reader in dataset.readers:
                    reader.follow(task, dataset)
        self.tasks[task.key] = task
        self._on_task(task)

    def _link_inputs(self, task: Task) -> None:
        job, inputs = task.job, set(task.job.inputs)
        for text, group in zip(job.reads, task.inputs, strict=True):
            is_trigger, template = text in inputs, template_of(text)
            group = [dataset for dataset in group if not self._is_own_write(task, dataset)]
            for dataset in group:
                task.feeds[dataset] = is_trigger or task.feeds.get(dataset, False)
            if not group:
                continue
            if template and job.rule == "cron" and template.family in self.graph.unseen:
                continue
            if template and _may_have_gaps(task, template):
                task.may_lack.append(group)
            # Nothing would ever show that a lookup table behind a URI exists.
            elif is_trigger or group[0].name.is_local or self.graph.writers[group[0].declared]:
                task.required += group
        task.triggers = [dataset for dataset, is_trigger in task.feeds.items() if is_trigger]
        for dataset in task.reads:
            dataset.readers.append(task)
            task.heed(dataset)
            for writer in dataset.writers:
                task.follow(writer, dataset)

    def _is_own_write(self, task: Task, dataset: Dataset) -> bool:
        """Reading what the job itself writes starts nothing, earlier partitions aside."""
        if dataset.family and any(output.family is dataset.family for output in task.writes):
            return dataset in task.writes
        if task.key.partition and dataset.family is None:
            return task.name in self.graph.writers[dataset.declared]
        return self.graph.rewrites(task.name, dataset.declared)

    def _datasets_of(self, task: Task, text: str) -> list[Dataset]:
        if text in self.datasets:
            return [self.datasets[text]]
        template = template_of(text)
        assert template
        family = self.families[template.family]
        return [self.part(family, p) for p in task.roster.layout.slices(template, task.partition)]


def _may_have_gaps(task: Task, template: Template) -> bool:
    layout = task.roster.layout
    is_several = template.first != template.last or (template.grain or 9) < (layout.grain or 0)
    return layout.is_own(template) or (task.job.allow_partial and is_several)
