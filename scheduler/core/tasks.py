"""Tasks and datasets as the scheduler holds them: what is remembered, wired into the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from scheduler.core.checks import Check
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definition, Job
from scheduler.core.names import Name
from scheduler.core.partitions import WHOLE, Partition
from scheduler.core.records import (
    DatasetMemory,
    Recipe,
    Run,
    Standing,
    TaskKey,
    TaskMemory,
    Versions,
    version_key,
)
from scheduler.core.units import labelled

if TYPE_CHECKING:
    from scheduler.core.decisions import Decision
    from scheduler.core.families import Family
    from scheduler.core.requests import Request
    from scheduler.core.rosters import Roster

T = TypeVar("T")


@dataclass(frozen=True, slots=True, order=True)
class Hold:
    """An open incident, or the checks that a version has not passed. See `holds`."""

    label: str
    #: The label with what is wrong, and the words that lead up to the command that lifts it.
    what: str
    advice: str
    remedy: str
    dataset: str
    partition: str = ""
    #: The names of its checks, or the number of its incident.
    checks: tuple[str, ...] = ()
    incident: int | None = field(default=None, compare=False)
    #: Whoever writes these may still run, to put them right.
    spares: tuple[Name, ...] = field(default=(), compare=False)

    def stops(self, task: Task) -> bool:
        written = (name for dataset in task.writes for name in dataset.spellings)
        return not any(name.overlaps(spared) for name in written for spared in self.spares)


NO_HOLDS: frozenset[Hold] = frozenset()


@dataclass(slots=True, eq=False, repr=False)
class Dataset:
    """A dataset without keys, one partition of a family, or a gather over several."""

    name: Name
    memory: DatasetMemory
    settings: DatasetSettings = field(default_factory=DatasetSettings)
    family: Family | None = None
    partition: Partition = WHOLE
    is_gather: bool = False
    #: What it is called in `Versions`.
    key: str = field(init=False)

    #: Its name, and where that leads through a symlink or an alias.
    spellings: list[Name] = field(default_factory=list)
    #: The datasets that share data with it, itself included.
    overlaps: list[Dataset] = field(default_factory=list)
    #: The tasks with an output that overlaps it, and those that read it. Streams are neither.
    writers: list[Task] = field(default_factory=list)
    readers: list[Task] = field(default_factory=list)
    #: The streaming tasks with an output that overlaps it.
    streams: list[Task] = field(default_factory=list)
    #: The tasks whose output it is, under this very name.
    declarers: list[Task] = field(default_factory=list)

    #: Its own preventive checks, and the holds on any of its data.
    checks: tuple[Check, ...] = ()
    holds: frozenset[Hold] = NO_HOLDS

    #: Since when its files have been changing without being taken as a version.
    unsettled_since: float | None = None
    #: Why it must not be read now, in words, such as a file that is open for writing.
    unreadable: str | None = None
    #: Why the last look at it gave nothing, and whether that leaves it as good as missing.
    error: str | None = None
    incomplete: bool = False

    def __post_init__(self) -> None:
        self.key = version_key(self.declared, self.partition.text, self.is_gather)

    @property
    def declared(self) -> str:
        return self.family.name.text if self.family else self.name.text

    @property
    def number(self) -> int:
        return self.memory.version.number if self.memory.version else 0

    @property
    def is_usable(self) -> bool:
        return self.memory.present and not self.incomplete

    @property
    def has_expired(self) -> bool:
        return bool(self.family and self.memory.version and not self.memory.present)


@dataclass(slots=True, eq=False)
class Ask:
    """What one request asks of one task."""

    request: Request
    #: Run it even if it is up to date.
    force: bool = False
    #: Any changed input will do, whatever the job's `when`.
    eager: bool = False
    #: Part of a rerun: `uses` count as inputs, and deleted outputs are left alone.
    replay: bool = False
    #: A run has been started for it.
    spent: bool = False


class Signal(NamedTuple):
    """All that a task's readers need to know about it."""

    busy: bool = False
    #: It, or a task above it, has an unserved request.
    asked: bool = False
    #: The failures at the root of what holds it up, which may be its own.
    failures: frozenset[Task] = frozenset()
    holds: frozenset[Hold] = NO_HOLDS


QUIET = Signal()


class Task:
    __slots__ = (
        *("key", "partition", "roster", "memory", "definition", "run", "decision", "recipe"),
        *("rank", "inputs", "reads", "feeds", "triggers", "required", "may_lack", "writes"),
        *("footprint", "upstream", "downstream", "triggered_by", "signal", "busy_above"),
        *("asked_above", "failed_above", "asks", "requests", "withheld", "fed", "wanted"),
        *("being_taken", "held_through", "unchecked"),
    )

    def __init__(self, key: TaskKey, partition: Partition, roster: Roster, memory: TaskMemory):
        self.key = key
        self.partition = partition
        self.roster = roster
        self.memory = memory
        self.definition: Definition = roster.definition
        self.run: Run | None = None
        #: The command and scripts as they are now, where someone has looked.
        self.recipe: Recipe | None = None
        #: The unserved asks on it, by request.
        self.asks: dict[int, Ask] = {}
        #: The open requests that cover it, served or not.
        self.requests: set[int] = set()
        #: A run upstream has just given it new input.
        self.fed = False
        #: A due task needs one of its deleted outputs.
        self.wanted = False
        #: Its outputs are being accepted.
        self.being_taken = False

    def unlink(self) -> None:
        """Take the job's present definition, and drop all that followed from the last."""
        self.fed &= self.definition == self.roster.definition
        self.wanted &= self.run is not None  # whoever still needs its output says so again
        self.definition = self.roster.definition
        self.decision: Decision | None = None
        #: Sorts writers before their readers.
        self.rank = (self.roster.rank, self.key.partition)
        #: What each of the job's reads stands for here: one dataset, or a window of them.
        self.inputs: list[list[Dataset]] = []
        self.reads: list[Dataset] = []
        #: The reads that it does not write itself, and whether a change to each starts it.
        self.feeds: dict[Dataset, bool] = {}
        self.triggers: list[Dataset] = []
        #: Those without which it cannot start, and the windows that may have gaps.
        self.required: list[Dataset] = []
        self.may_lack: list[list[Dataset]] = []
        self.writes: list[Dataset] = []
        #: Every dataset that one of its outputs overlaps.
        self.footprint: list[Dataset] = []
        self.upstream: dict[Task, None] = {}
        self.downstream: list[Task] = []
        self.triggered_by: set[Task] = set()
        #: What it last told its readers, and what the tasks directly upstream have told it.
        self.signal = QUIET
        self.busy_above: set[Task] = set()
        self.asked_above: set[Task] = set()
        self.failed_above: dict[Task, frozenset[Task]] = {}
        #: The holds that reach it, by the input or the task upstream through which they do.
        self.held_through: dict[Dataset | Task, frozenset[Hold]] = {}
        #: While it is due or asked for, the data whose checks it waits for.
        self.unchecked: list[Dataset] = []
        #: For sources whose change is being held back, the version that it may react to.
        self.withheld: Versions = {}

    def follow(self, writer: Task, through: Dataset) -> None:
        """Depend on a task that writes one of its reads."""
        if through not in self.feeds or writer.rank >= self.rank:
            return
        if self.feeds[through]:
            self.triggered_by.add(writer)
        if writer not in self.upstream:
            self.upstream[writer] = None
            writer.downstream.append(self)
            if writer.signal != QUIET:
                self.hear(writer)

    def hear(self, writer: Task) -> None:
        signal = writer.signal
        (self.busy_above.add if signal.busy else self.busy_above.discard)(writer)
        (self.asked_above.add if signal.asked else self.asked_above.discard)(writer)
        if signal.failures:
            self.failed_above[writer] = signal.failures
        else:
            self.failed_above.pop(writer, None)
        self._note_holds(writer, signal.holds)

    def heed(self, dataset: Dataset) -> None:
        """Take the holds on one of its reads."""
        self._note_holds(dataset, dataset.holds if dataset in self.feeds else NO_HOLDS)

    @property
    def job(self) -> Job:
        return self.definition.job

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def label(self) -> str:
        return labelled(self.name, self.key.partition)

    @property
    def is_paused(self) -> bool:
        return self.definition.paused or self.key.partition in self.definition.paused_partitions

    @property
    def reacts(self) -> bool:
        """Whether new input starts it. Late data does so for a cron partition that has run."""
        if self.job.rule == "cron":
            return bool(self.key.partition and (self.memory.success or self.memory.failure))
        return self.job.rule != "manual" and not self.is_left_to_backfill

    @property
    def is_left_to_backfill(self) -> bool:
        """It lies before `since` and has never run, whatever has put it on the board."""
        has_run = self.run or self.memory.success or self.memory.failure
        return not has_run and not self.roster.layout.takes(self.partition)

    @property
    def is_join(self) -> bool:
        if len(self.reads) > 1 or len(self.upstream) > 1 or self.job.rule in ("cron", "manual"):
            return True
        return any(dataset.is_gather for dataset in self.reads)

    @property
    def is_latest(self) -> bool:
        return not self.key.partition or self.key.partition in self.roster.memory.latest

    @property
    def last_read(self) -> Versions:
        return self.memory.success.read if self.memory.success else {}

    @property
    def blockers(self) -> frozenset[Task]:
        """The failures upstream that have no failure above themselves."""
        return frozenset().union(*self.failed_above.values())

    @property
    def holds_above(self) -> frozenset[Hold]:
        return NO_HOLDS.union(*self.held_through.values()) if self.held_through else NO_HOLDS

    @property
    def holds_passed_on(self) -> frozenset[Hold]:
        """A void partition is on the board by chance, unless a partition upstream would make it."""
        if not (self.held_through and self.memory.standing == "void" and self.key.partition):
            return self.holds_above
        makers = (w for w in self.triggered_by if w.key.partition and w.roster is not self.roster)
        return NO_HOLDS.union(*(writer.signal.holds for writer in makers))

    @property
    def holds(self) -> list[Hold]:
        """Those that keep it from starting."""
        return sorted(hold for hold in self.holds_above if hold.stops(self))

    @property
    def is_blocked(self) -> bool:
        return bool(self.failed_above or (self.held_through and self.holds))

    @property
    def standing(self) -> Standing:
        memory = self.memory
        if self.run or memory.failure or memory.owed or not self.key.partition:
            return "open"
        if not memory.success:
            keyed = [dataset for dataset in self.triggers if dataset.family]
            takes_data = self.job.rule != "cron" and self.roster.layout.takes(self.partition)
            # Later days may wait for this one, and its data expiring must not start them.
            is_awaited = memory.standing == "open" and any(
                dataset.family is output.family for dataset in keyed for output in self.writes
            )
            has_data = is_awaited or any(dataset.memory.present for dataset in keyed)
            return "open" if takes_data and has_data else "void"
        return (
            "open"
            if self.late_data() or (self.news() and not self.has_expired_inputs())
            else "done"
        )

    def files_read(self) -> list[Dataset]:
        """Its reads, with each gather as the partitions of it that are on the board."""
        if not any(dataset.is_gather for dataset in self.reads):
            return self.reads
        return [other for d in self.reads for other in (d.overlaps if d.is_gather else [d])]

    def missing_inputs(self) -> list[Dataset]:
        missing = [dataset for dataset in self.required if not dataset.is_usable]
        for window in self.may_lack:
            gaps = [dataset for dataset in window if not dataset.is_usable]
            is_own = any(output.family is window[0].family for output in self.writes)
            if is_own and not self.job.allow_partial:
                # The first partition has no previous one.
                missing += [dataset for dataset in gaps if self.roster.began_by(dataset.partition)]
            elif len(gaps) == len(window) and not is_own:
                missing += gaps
            elif not any(ask.force for ask in self.asks.values()):
                # Running without what it once read would shrink its output.
                missing += [dataset for dataset in gaps if dataset.key in self.last_read]
        return missing

    def has_expired_inputs(self) -> bool:
        """What it was made from is gone for good, so what it made stands."""
        return bool(self.memory.success) and any(d.has_expired for d in self.missing_inputs())

    def live_versions(self) -> Versions:
        return {dataset.key: dataset.number for dataset in self.reads if dataset.memory.present}

    def released_changes(self, read: Versions) -> list[Dataset]:
        """The inputs with a version newer than `read` that it may react to by itself."""
        return [
            dataset
            for dataset in self._live_triggers()
            if dataset.memory.present and self._released(dataset) > read.get(dataset.key, 0)
        ]

    def news(self, *, uses: bool = False) -> list[Dataset]:
        """The inputs that have changed since its last success."""
        read = self.last_read
        among = self._live_triggers()
        if uses and among is self.triggers:
            among = self.reads
        return [d for d in among if d.memory.present and d.number > read.get(d.key, 0)]

    def late_data(self) -> list[Dataset]:
        return [dataset for dataset in self.news() if dataset.family]

    def outdated_parts(self) -> list[str]:
        """What in its command and scripts has changed since its last success."""
        if self.recipe is None or self.memory.success is None or not self.is_latest:
            return []
        then = self.memory.success.recipe
        return [part for part, digest in self.recipe.items() if then.get(part) != digest]

    def _note_holds(self, through: Dataset | Task, holds: frozenset[Hold]) -> None:
        if holds:
            self.held_through[through] = holds
        else:
            self.held_through.pop(through, None)

    def _live_triggers(self) -> list[Dataset]:
        """A partition whose output has expired is made again only from data of its own."""
        if self.key.partition and any(output.has_expired for output in self.writes):
            return [dataset for dataset in self.triggers if dataset.family]
        return self.triggers

    def _released(self, dataset: Dataset) -> int:
        newest = dataset.memory.last_original if self.job.no_replay else dataset.number
        return min(newest, self.withheld.get(dataset.key, newest))


def reach(start: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    todo = list(start)
    reached = set(todo)
    while todo:
        new = [other for other in neighbours(todo.pop()) if other not in reached]
        reached.update(new)
        todo += new
    return reached
