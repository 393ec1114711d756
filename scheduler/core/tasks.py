"""Tasks and datasets as the scheduler holds them: what is remembered, wired into the graph."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scheduler.core.definitions import DatasetSettings, Definition, Job
from scheduler.core.names import Name
from scheduler.core.records import DatasetMemory, Recipe, Run, TaskKey, TaskMemory, Versions

if TYPE_CHECKING:
    from scheduler.core.decisions import Decision
    from scheduler.core.requests import Request


@dataclass(slots=True, eq=False, repr=False)
class Dataset:
    name: Name
    memory: DatasetMemory
    settings: DatasetSettings = field(default_factory=DatasetSettings)

    #: The datasets that share data with it, itself included.
    overlaps: list[Dataset] = field(default_factory=list)
    #: The tasks with an output that overlaps it, and those that read it. Streams are neither.
    writers: list[Task] = field(default_factory=list)
    readers: list[Task] = field(default_factory=list)
    #: The streaming tasks with an output that overlaps it.
    streams: list[Task] = field(default_factory=list)

    #: Since when its files have been changing without being taken as a version.
    unsettled_since: float | None = None
    #: Why it must not be read now, in words, such as a file that is open for writing.
    unreadable: str | None = None
    #: Why the last look at it failed. Until one succeeds, it is as good as missing.
    error: str | None = None

    @property
    def number(self) -> int:
        return self.memory.version.number if self.memory.version else 0


@dataclass(slots=True, eq=False)
class Ask:
    """One request's claim on one task."""

    request: Request
    #: Run it even if it is up to date.
    force: bool = False
    #: Any changed input will do, whatever the job's `when`.
    eager: bool = False
    #: Part of a rerun: `uses` count as inputs, and deleted outputs are left alone.
    replay: bool = False
    #: A run has been started for it.
    spent: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Task:
    key: TaskKey
    definition: Definition
    memory: TaskMemory
    run: Run | None = None
    decision: Decision | None = None
    #: The command and scripts as they are now, where someone has looked.
    recipe: Recipe | None = None

    #: Its place in an order that has every writer before its readers.
    rank: int = 0
    reads: list[Dataset] = field(default_factory=list)
    #: The reads whose change starts it, and those without which it cannot start.
    triggers: list[Dataset] = field(default_factory=list)
    required: list[Dataset] = field(default_factory=list)
    writes: list[Dataset] = field(default_factory=list)
    #: Every dataset that one of its outputs overlaps.
    footprint: list[Dataset] = field(default_factory=list)
    upstream: list[Task] = field(default_factory=list)
    downstream: list[Task] = field(default_factory=list)
    triggered_by: frozenset[Task] = frozenset()

    #: The direct upstream tasks that are due, running or about to be.
    busy_above: set[Task] = field(default_factory=set)
    #: Those with an unserved request on or above them.
    asked_above: set[Task] = field(default_factory=set)
    #: Those that have failed or are blocked, each with the failures at the root of it.
    failed_above: dict[Task, frozenset[Task]] = field(default_factory=dict)

    #: The unserved asks on it, by request.
    asks: dict[int, Ask] = field(default_factory=dict)
    #: The open requests that cover it, served or not.
    requests: set[int] = field(default_factory=set)
    #: For sources whose change is being held back, the version that it may react to.
    withheld: Versions = field(default_factory=dict)
    #: A run upstream has just given it new input.
    fed: bool = False
    #: A due task needs one of its deleted outputs.
    wanted: bool = False
    #: Its outputs are being accepted or taken as a baseline.
    on_hold: bool = False

    @property
    def job(self) -> Job:
        return self.definition.job

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def is_join(self) -> bool:
        return len(self.reads) > 1 or len(self.upstream) > 1 or self.job.rule == "manual"

    @property
    def last_read(self) -> Versions:
        return self.memory.success.read if self.memory.success else {}

    @property
    def blockers(self) -> frozenset[Task]:
        """The failures upstream that have no failure above themselves."""
        return frozenset().union(*self.failed_above.values())

    def missing_inputs(self) -> list[Dataset]:
        return [d for d in self.required if not d.memory.present or d.error]

    def live_versions(self) -> Versions:
        return {d.name.text: d.number for d in self.reads if d.memory.present}

    def released_changes(self, read: Versions) -> list[Dataset]:
        """The inputs with a version newer than `read` that it may react to by itself."""
        return [
            dataset
            for dataset in self.triggers
            if dataset.memory.present and self._released(dataset) > read.get(dataset.name.text, 0)
        ]

    def replaced(self, among: list[Dataset]) -> list[Dataset]:
        """The datasets that have changed since its last success."""
        read = self.last_read
        return [d for d in among if d.memory.present and d.number > read.get(d.name.text, 0)]

    def outdated_parts(self) -> list[str]:
        """What in its command and scripts has changed since its last success."""
        if self.recipe is None or self.memory.success is None:
            return []
        then = self.memory.success.recipe
        return [part for part, digest in self.recipe.items() if then.get(part) != digest]

    def _released(self, dataset: Dataset) -> int:
        newest = dataset.memory.last_original if self.job.no_replay else dataset.number
        return min(newest, self.withheld.get(dataset.name.text, newest))
