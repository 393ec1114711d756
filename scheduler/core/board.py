"""The scheduler's whole state. It is told what happened and what time it is, and touches nothing.

Every change is noted in `journal`, which the engine commits before it acts on any of it.
"""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from scheduler.core import causes, decisions, summons, versions
from scheduler.core.agenda import Agenda
from scheduler.core.changes import Changes
from scheduler.core.checks import CheckResult
from scheduler.core.clearances import Clearances
from scheduler.core.definitions import Definitions
from scheduler.core.graph import Graph
from scheduler.core.holds import Holds
from scheduler.core.journal import Accepted, Deferred, Ended, Journal, Started
from scheduler.core.layout import names_in_run
from scheduler.core.names import Name
from scheduler.core.partitions import WHOLE, parse_partition
from scheduler.core.queue import Queue
from scheduler.core.records import (
    Failure,
    JobMemory,
    Memory,
    Outcome,
    Recall,
    Recipe,
    Run,
    Sighting,
    Success,
    TaskKey,
    TaskMemory,
    Versions,
)
from scheduler.core.retries import next_attempt
from scheduler.core.rosters import Roster
from scheduler.core.scope import Scope
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.core.wiring import Wiring

#: What was seen of each dataset that a task's outputs overlap.
Sightings = dict[Dataset, Sighting]


class Board:
    """A board that is not `autonomous` starts only what requests cover."""

    def __init__(
        self,
        definitions: Definitions,
        graph: Graph,
        memory: Memory,
        recall: Recall,
        *,
        root: str,
        slots: int,
        autonomous: bool,
    ) -> None:
        self.root = root
        self.recall = recall
        self.autonomous = autonomous
        self.last_run_id = memory.last_run_id
        self.journal = Journal()
        self.queue = Queue(slots, root)
        #: The open requests to run or rerun, by id. See `asks`.
        self.scopes: dict[int, Scope] = {}
        self.wiring = Wiring(memory, recall, root, self._admit, self._cover)
        self.data = Changes(self)
        self._unadopted = memory.runs
        self.define(definitions, graph)

    @property
    def tasks(self) -> Mapping[TaskKey, Task]:
        return self.wiring.tasks

    def define(self, definitions: Definitions, graph: Graph) -> None:
        """Take new definitions. Running commands go on under the ones that they started with."""
        self.definitions, self.graph = definitions, graph
        self._failed: dict[Task, None] = {}
        self.holds, self.clearances = Holds(self), Clearances(self)
        self.agenda = Agenda(
            self.wiring,
            self.queue,
            self.scopes,
            self.clearances.awaited_by,
            autonomous=self.autonomous,
        )
        for task in self.wiring.define(definitions, graph):
            self._retire(task)
        while self._unadopted:
            self.adopt(self._unadopted.pop())
        self.queue.reset(definitions.pools)
        for roster in self.wiring.rosters.values():
            if roster.layout.is_partitioned:
                self._find_partitions(roster)
        self.holds.place_incidents()
        self.clearances.place_holds()

    def tidy(self) -> None:
        """Take the partitions that are at rest off the board. Everything must be committed."""
        assert not self.journal
        assert not self.scopes
        self.wiring.clear_partitions()
        self.define(self.definitions, self.graph)

    def advance(self, now: float) -> None:
        """Bring every decision up to date."""
        self.agenda.advance(now, self.journal)

    def take_journal(self) -> Journal:
        journal, self.journal = self.journal, Journal()
        return journal

    def next_to_start(self, now: float) -> Task | None:
        while True:
            self.advance(now)
            task = self.queue.next()
            if task is None or not self.agenda.gate.realign(task):
                return task

    def start(self, task: Task, recipe: Recipe, now: float) -> Run:
        assert isinstance(task.decision, decisions.Start)
        cause, memory = task.decision.cause, task.memory
        torn = self.agenda.gate.torn_sources(task) or self.agenda.gate.doubtful_sources(task)
        again = cause.because in (decisions.Because.RETRY, decisions.Because.STREAM)
        self.last_run_id += 1
        task.recipe = recipe
        task.run = Run(
            id=self.last_run_id,
            key=task.key,
            definition=task.definition,
            attempt=memory.attempt + 1 if again else 1,
            cause=causes.in_full(task, cause, torn),
            origin=causes.origin_of(task, cause),
            # Taken before launch: an input edited mid-run must still look new afterwards.
            read=task.live_versions(),
            recipe=recipe,
            queued_at=self.queue.ready_since(task) or now,
            started_at=now,
            bytes_read=versions.size_of(task.reads),
            cron_time=memory.owed[0] if cause.because is decisions.Because.CRON else None,
            mixed=bool(torn),
            replay=any(ask.replay for ask in task.asks.values()),
            unasked=self.autonomous and cause.ask is None,
        )
        for ask in task.asks.values():
            ask.spent = True
        if task.run.cron_time is not None:
            memory.owed = memory.owed[1:]
        task.fed, memory.retry_at = False, None
        self.queue.occupy(task, task.job)
        self.journal.facts.append(Started(task.run, causes.versions_behind(cause)))
        self.touch(task)
        return task.run

    def adopt(self, run: Run) -> Task:
        """Take on a run that another scheduler started."""
        if not (task := self.wiring.find(run.key)):
            roster = Roster(run.definition, JobMemory(), self.recall)
            task = Task(run.key, parse_partition(run.key.partition), roster, TaskMemory())
            self._retire(task)
        task.run = run
        self.queue.occupy(task, run.definition.job)
        return task

    def finish(
        self,
        task: Task,
        outcome: Outcome,
        sightings: Sightings,
        checked: Sequence[CheckResult] = (),
    ) -> None:
        run, memory = task.run, task.memory
        assert run
        written: Versions = {}
        if outcome.ending == "succeeded":
            maker = Maker(outcome.ended_at, run.origin, run.id, run.replay, wrote=True)
            read = dict(run.read)
            if not run.definition.job.streaming:
                outputs = self.publish(task, sightings, maker, read)
                written = {dataset.key: dataset.number for dataset in outputs if dataset.number}
                if (size := versions.size_of(outputs)) is not None:
                    outcome = replace(outcome, figures={"bytes_written": size} | outcome.figures)
            self._clear_outputs(task, checked, outcome.ended_at)
            self.agenda.gate.note_doubt(task, read)
            self.count_as_done(task, Success(run.id, read, run.recipe))
        else:
            # What it left behind is not looked at, so it is no version.
            memory.failure = Failure(run.id, run.read, outcome.error or outcome.ending, run.origin)
        task.run, task.wanted = None, False
        self.queue.vacate(task, run.definition.job)
        memory.last_run_id = run.id
        memory.attempt, memory.retry_at = next_attempt(run, outcome)
        if memory.retry_at is None:
            for request_id in [i for i, ask in task.asks.items() if ask.spent]:
                self.agenda.serve(task, request_id)
        self.agenda.gate.served(task)
        self.journal.facts.append(Ended(run, outcome, written, memory.retry_at, tuple(checked)))
        self.touch(task)

    def defer(self, task: Task) -> None:
        """Take back a run that never began, and give the task what starting it used up."""
        run, task.run = task.run, None
        assert run
        self.queue.vacate(task, run.definition.job)
        for ask in task.asks.values():
            ask.spent = task.memory.last_run_id > (ask.request.after_run_id or 0)
        if run.cron_time is not None:
            task.memory.owed = (run.cron_time, *task.memory.owed)
        elif run.attempt > 1:
            task.memory.retry_at = run.started_at
        self.journal.facts.append(Deferred(run))
        self.touch(task)

    def publish(
        self, task: Task, sightings: Sightings, maker: Maker, read: Versions
    ) -> list[Dataset]:
        """Make versions of what a task wrote, and return its outputs.

        `read` moves past those versions, since a task's own write is no news to it.
        """
        touched = self.footprint(task)
        for dataset in touched:
            before = dataset.number
            if dataset in sightings:
                self.data.observe(dataset, sightings[dataset], maker)
            elif not dataset.name.is_local:
                self.data.announce(dataset, maker)
            if dataset.number != before and read.get(dataset.key, 0) == before:
                read |= {dataset.key: dataset.number} if dataset in task.reads else {}
        outputs = {name.text for name in self.outputs_of(task)}
        return [dataset for dataset in touched if dataset.name.text in outputs]

    def count_as_done(self, task: Task, success: Success, by: str = "") -> None:
        """The task's outputs are good, as made from these versions by this recipe."""
        memory = task.memory
        if memory.failure and not task.run:
            self.journal.facts.append(Accepted(task.key, memory.failure.run_id, by))
        memory.success, memory.failure = success, None
        memory.retry_at = memory.first_change_at = None
        memory.deleted = ()
        is_current = self.tasks.get(task.key) is task
        if task.key.partition and is_current and task.roster.note_success(task):
            self.journal.rosters[task.roster] = None
        self.agenda.gate.track(task, task.triggers)
        self.touch(task)

    def outputs_of(self, task: Task) -> list[Name]:
        """Each spelling of what a task writes: if it is running, of what it set out to."""
        if task.run and task in self.queue.strays:
            return names_in_run(task.run, task.run.definition.job.outputs, self.root)
        return [name for dataset in task.writes for name in dataset.spellings]

    def footprint(self, task: Task) -> Sequence[Dataset]:
        """The datasets with versions of their own that those outputs overlap."""
        is_stray = task in self.queue.strays
        touched = self.wiring.overlapping(*self.outputs_of(task)) if is_stray else task.footprint
        return [dataset for dataset in touched if not dataset.is_gather]

    def touch(self, task: Task) -> None:
        """The task's memory has changed."""
        self.journal.tasks[task] = None
        self.heed_memory(task)

    def heed_memory(self, task: Task) -> None:
        """Like `touch`, for a memory that is stored already."""
        if task.memory.failure:
            self._failed[task] = None
        else:
            self._failed.pop(task, None)
        self.agenda.reconsider(task)

    def unfinished_writers(self, dataset: Dataset) -> list[Task]:
        """Those that are running or have failed. A folder may have thousands that are neither."""
        if len(dataset.writers) <= len(self.queue.running) + len(self._failed):
            return [task for task in dataset.writers if task.run or task.memory.failure]
        unfinished = self.queue.running | self._failed
        return [task for task in unfinished if dataset in task.footprint and not task.job.streaming]

    def _clear_outputs(self, task: Task, checked: Sequence[CheckResult], now: float) -> None:
        for dataset in self.footprint(task) if checked else ():
            place = dataset.declared, dataset.partition.text
            if results := [r for r in checked if (r.check.dataset, r.partition) == place]:
                self.clearances.record(dataset, results, now)

    def _cover(self, dataset: Dataset) -> None:
        self.holds.cover(dataset)
        self.clearances.cover(dataset)

    def _admit(self, task: Task) -> None:
        self.agenda.gate.admit(task)
        self.heed_memory(task)
        for scope in self.scopes.values() if task.key.partition else ():
            if scope.extends_to(task) and (ask := scope.admit(task)):
                self.agenda.ask(task, ask, served=task.key.whole in scope.request.dropped)

    def _retire(self, task: Task) -> None:
        """Cut loose a task that is no longer defined. If it is running, it is left to finish."""
        job = replace(task.job, inputs=(), uses=(), outputs=())
        gone = replace(task.definition, job=job, paused=True)
        task.roster = Roster(gone, task.roster.memory, self.recall)
        task.unlink()
        for scope in self.scopes.values():
            scope.unserved -= scope.request.id in task.asks
            scope.asks.pop(task, None)
            scope.skipped.pop(task, None)
        task.asks, task.requests = {}, set()

    def _find_partitions(self, roster: Roster) -> None:
        """A job that is new, or reads other data than before, takes the partitions that exist."""
        job = roster.definition.job
        shape = (job.inputs, job.outputs, job.each, job.since, job.rule, job.timezone)
        if (digest := xxh3_64_hexdigest(msgspec.json.encode(shape))) != roster.memory.shape:
            roster.memory.shape = digest
            self.journal.rosters[roster] = None
            possible = [] if job.rule == "cron" else summons.possible(self.wiring, roster)
            for partition in roster.known(WHOLE) + possible:
                self.wiring.task(roster, partition)
