"""The scheduler's whole state. It is told what happened and what time it is, and touches nothing.

Every change is noted in `journal`, which the engine commits before it acts on any of it.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from scheduler.core import decisions, reasons, versions
from scheduler.core.agenda import Agenda
from scheduler.core.definitions import Catalog, DatasetSettings, Definition
from scheduler.core.graph import Graph
from scheduler.core.journal import Ended, Journal, Started, Vanished, Versioned
from scheduler.core.names import parse
from scheduler.core.queue import Queue
from scheduler.core.records import (
    DatasetMemory,
    Failure,
    Memory,
    Outcome,
    Recipe,
    Run,
    Sighting,
    Success,
    TaskKey,
    TaskMemory,
    Versions,
)
from scheduler.core.retries import next_attempt
from scheduler.core.scope import Scope
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.core.wiring import wire

#: What was seen of each local dataset that a task's outputs overlap.
Sightings = Mapping[Dataset, Sighting]


class Board:
    """A board that is not `autonomous` starts only what requests cover."""

    def __init__(
        self,
        catalog: Catalog,
        graph: Graph,
        memory: Memory,
        *,
        root: str,
        slots: int,
        autonomous: bool,
    ) -> None:
        self.root = root
        self.autonomous = autonomous
        self.last_run_id = memory.last_run_id
        self.journal = Journal()
        self.queue = Queue(slots, root)
        #: The open requests to run or rerun, by id. See `claims`.
        self.scopes: dict[int, Scope] = {}
        self.tasks: dict[TaskKey, Task] = {}
        self.datasets: dict[str, Dataset] = {}
        self._memory = memory
        for run in memory.runs:
            task = self._task(run.definition)
            task.run = run
            self.queue.occupy(task, run.definition.job)
        self.define(catalog, graph)

    def define(self, catalog: Catalog, graph: Graph) -> None:
        """Take new definitions. Running commands go on under the ones that they started with."""
        self.catalog, self.graph = catalog, graph
        self._job_ids = {definition.job_id for definition in catalog.jobs.values()}
        current = [self._task(catalog.jobs[name]) for name in graph.order]
        removed = self.tasks.keys() - {task.key for task in current}
        leaving = [self.tasks[key] for key in sorted(removed) if self.tasks[key].run]
        for key in removed:
            self._retire(self.tasks[key])
        self.tasks = {task.key: task for task in (*current, *leaving)}
        known, self.datasets = self.datasets, {}
        for text, name in graph.names.items():
            memory = self._memory.datasets.setdefault(text, DatasetMemory())
            dataset = self.datasets[text] = known.get(text) or Dataset(name, memory)
            dataset.settings = catalog.datasets.get(text, _NO_SETTINGS)
        ordered = list(self.tasks.values())
        wire(graph, ordered, self.datasets)
        self.queue.reset(catalog.pools)
        self.agenda = Agenda(ordered, self.queue, self.scopes, autonomous=self.autonomous)

    def advance(self, now: float) -> None:
        """Bring every decision up to date."""
        self.agenda.advance(now, self.journal)

    def take_journal(self) -> Journal:
        journal, self.journal = self.journal, Journal()
        return journal

    def observe(self, dataset: Dataset, sighting: Sighting, maker: Maker) -> bool:
        """Take in what was seen of a dataset's files. True if that made a new version."""
        memory = dataset.memory
        left = versions.files_left(memory, sighting)
        emptied = bool(memory.members and dataset.writers) and not maker.wrote
        if not left and (emptied or not sighting.is_folder):
            self._vanish(dataset, maker)
            return False
        if not sighting.changes and memory.present:
            return False
        self.journal.datasets.setdefault(dataset, set()).update(sighting.changes)
        changed = versions.absorb(memory, sighting, maker)
        if changed or not memory.present:
            self._appear(dataset, maker, changed)
        return changed

    def announce(self, dataset: Dataset, maker: Maker) -> None:
        """A dataset whose content cannot be seen has changed."""
        versions.advance(dataset.memory, maker)
        self.journal.datasets.setdefault(dataset, set())
        self._appear(dataset, maker, changed=True)

    def unsettle(self, dataset: Dataset, since: float | None, unreadable: str | None) -> None:
        """Say whether a dataset's files are in the middle of changing."""
        dataset.unsettled_since, dataset.unreadable = since, unreadable
        if since is None:
            for reader in dataset.readers:
                if reader.asks:
                    self.agenda.reconsider(reader)

    def report_error(self, dataset: Dataset, error: str | None) -> None:
        """Say why a dataset could not be looked at, or that it could."""
        if error != dataset.error:
            dataset.error = error
            for reader in dataset.readers:
                self.agenda.reconsider(reader)

    def next_to_start(self, now: float) -> Task | None:
        while True:
            self.advance(now)
            task = self.queue.next()
            if task is None or not self.agenda.gate.realign(task):
                return task

    def start(self, task: Task, recipe: Recipe, now: float) -> Run:
        assert isinstance(task.decision, decisions.Start)
        cause, memory = task.decision.cause, task.memory
        torn = self.agenda.gate.torn_sources(task)
        again = cause.because in (decisions.Because.RETRY, decisions.Because.STREAM)
        self.last_run_id += 1
        task.recipe = recipe
        task.run = Run(
            id=self.last_run_id,
            key=task.key,
            definition=task.definition,
            attempt=memory.attempt + 1 if again else 1,
            cause=reasons.cause_in_full(task, cause, torn),
            origin=reasons.origin_of(task, cause),
            # Taken before launch: an input edited mid-run must still look new afterwards.
            read=task.live_versions(),
            recipe=recipe,
            queued_at=self.queue.ready_since(task) or now,
            started_at=now,
            bytes_read=versions.size_of(task.reads),
            mixed=bool(torn),
            replay=any(ask.replay for ask in task.asks.values()),
            unasked=self.autonomous and cause.ask is None,
        )
        for ask in task.asks.values():
            ask.spent = True
        task.fed, memory.retry_at = False, None
        self.queue.occupy(task, task.job)
        self.journal.facts.append(Started(task.run))
        self.touch(task)
        return task.run

    def finish(self, task: Task, outcome: Outcome, sightings: Sightings) -> None:
        run, memory = task.run, task.memory
        assert run
        task.run, task.wanted = None, False
        self.queue.vacate(task, run.definition.job)
        written: Versions = {}
        if outcome.ending == "succeeded":
            maker = Maker(outcome.ended_at, run.origin, run.id, run.replay, wrote=True)
            read = dict(run.read)
            if not run.definition.job.streaming:
                written = self.publish(task, run.definition, sightings, maker, read)
            self.vouch(task, Success(run.id, read, run.recipe))
        else:
            # What it left behind is not looked at, so it is no version.
            memory.failure = Failure(run.id, run.read, outcome.error or outcome.ending, run.origin)
        memory.last_run_id = run.id
        memory.attempt, memory.retry_at = next_attempt(run, outcome)
        if memory.retry_at is None:
            for request_id in [i for i, ask in task.asks.items() if ask.spent]:
                self.agenda.serve(task, request_id)
        self.agenda.gate.served(task)
        if task.key.job_id not in self._job_ids:
            del self.tasks[task.key]
        if (size := versions.size_of(self.datasets[text] for text in written)) is not None:
            outcome = replace(outcome, figures={"bytes_written": size} | outcome.figures)
        self.journal.facts.append(Ended(run, outcome, written, memory.retry_at))
        self.touch(task)

    def publish(
        self, task: Task, writer: Definition, sightings: Sightings, maker: Maker, read: Versions
    ) -> Versions:
        """Make versions of what a task wrote. `read` moves past them: its own write is no news."""
        touched = self.footprint(task, writer)
        for dataset in touched:
            text, before = dataset.name.text, dataset.number
            if not dataset.name.is_local:
                self.announce(dataset, maker)
            elif dataset in sightings:
                self.observe(dataset, sightings[dataset], maker)
            if dataset.number != before and read.get(text, 0) == before and dataset in task.reads:
                read[text] = dataset.number
        outputs = writer.job.outputs
        return {d.name.text: d.number for d in touched if d.name.text in outputs and d.number}

    def vouch(self, task: Task, success: Success) -> None:
        """The task's outputs are good, as made from these versions by this recipe."""
        memory = task.memory
        memory.success, memory.failure = success, None
        memory.retry_at = memory.first_change_at = None
        memory.deleted = ()
        self.agenda.gate.track(task, task.triggers)
        self.touch(task)

    def footprint(self, task: Task, writer: Definition) -> Sequence[Dataset]:
        """The datasets that the task's outputs overlap, under a definition that may be gone."""
        if writer.job.outputs == task.job.outputs:
            return task.footprint
        names = [parse(text, self.root) for text in writer.job.outputs]
        return [self.datasets[text] for text in self.graph.overlapping(*names)]

    def touch(self, task: Task) -> None:
        """The task's memory has changed."""
        self.journal.tasks[task] = None
        self.agenda.reconsider(task)

    def _task(self, definition: Definition) -> Task:
        key = TaskKey(definition.job_id)
        if task := self.tasks.get(key):
            task.fed &= task.definition == definition
            task.wanted &= task.run is not None  # whoever still needs its output says so again
            task.definition, task.decision = definition, None
        else:
            memory = self._memory.tasks.setdefault(key, TaskMemory())
            task = self.tasks[key] = Task(key, definition, memory)
        return task

    def _retire(self, task: Task) -> None:
        """Cut an unregistered task loose. It stays, wired to nothing, until its run ends."""
        job = replace(task.job, inputs=(), uses=(), outputs=())
        task.definition = replace(task.definition, job=job, paused=True)
        for request_id in task.requests:
            scope = self.scopes[request_id]
            scope.unserved -= request_id in task.asks
            del scope.asks[task]
        task.asks, task.requests = {}, set()

    def _appear(self, dataset: Dataset, maker: Maker, changed: bool) -> None:
        memory, gate = dataset.memory, self.agenda.gate
        was_present, memory.present = memory.present, True
        if changed:
            assert memory.version
            self.journal.facts.append(Versioned(dataset, memory.version))
            (gate.release if maker.wrote else gate.changed_outside)(dataset)
        for reader in dataset.readers:
            reader.fed |= changed and maker.wrote and not reader.definition.paused
            gate.track(reader, [dataset])
            self.agenda.reconsider(reader)
        if not was_present and not maker.wrote:
            for writer in dataset.writers:
                deleted = tuple(t for t in writer.memory.deleted if t != dataset.name.text)
                if deleted != writer.memory.deleted:
                    writer.memory.deleted = deleted
                    writer.wanted &= bool(deleted)
                    self.touch(writer)

    def _vanish(self, dataset: Dataset, maker: Maker) -> None:
        if not dataset.memory.present:
            return
        dataset.memory.present = False
        self.journal.datasets.setdefault(dataset, set())
        self.journal.facts.append(Vanished(dataset))
        for reader in dataset.readers:
            self.agenda.reconsider(reader)
        # A job that merely shares the folder cannot bring back another job's file.
        makers = [task for task in dataset.writers if dataset in task.writes] or dataset.writers
        for writer in () if maker.wrote else makers:
            if writer.memory.success and dataset.name.text not in writer.memory.deleted:
                writer.memory.deleted += (dataset.name.text,)
                self.touch(writer)


_NO_SETTINGS = DatasetSettings()
