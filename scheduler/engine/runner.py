"""Seeing runs through: launching their commands, and turning each exit into an outcome."""

import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from scheduler.core.board import Board
from scheduler.core.records import Outcome, Run, Sighting
from scheduler.core.tasks import Dataset, Task
from scheduler.core.units import printable
from scheduler.datasets.recipes import Recipes
from scheduler.engine import looks
from scheduler.engine.background import Background
from scheduler.engine.observer import Observer
from scheduler.execution import environment
from scheduler.execution.local import LocalExecutor
from scheduler.execution.outcomes import outcome_of
from scheduler.execution.outputs import OutputError, Outputs
from scheduler.execution.protocol import Exit


@dataclass(slots=True)
class _Ending:
    outcome: Outcome
    sightings: dict[Dataset, Sighting] = field(default_factory=dict)


class Runner:
    def __init__(
        self,
        board: Board,
        executor: LocalExecutor,
        observer: Observer,
        background: Background,
        state_dir: Path,
    ) -> None:
        self.recipes = Recipes(board.root)
        self._board = board
        self._executor = executor
        self._observer = observer
        self._background = background
        self._state_dir = state_dir
        #: The tasks whose commands have not been heard to exit, by run.
        self._running: dict[int, Task] = {}
        #: Waiting for the commit: runs that are to be launched, and those that have ended.
        self._unlaunched: list[Task] = []
        self._ended: list[Run] = []
        #: Runs that an earlier leader only recorded, and that this one leaves to a later.
        self._deferred: dict[int, Task] = {}
        #: The runs that were told to stop and have not yet.
        self.cancelling: set[int] = set()

    def adopt(self, *, launch: bool) -> None:
        """Take over the runs of an earlier leader, and `launch` those that it only recorded."""
        for task in self._board.queue.running:
            assert task.run
            self._running[task.run.id] = task
            if self._executor.adopt(task.run.id):
                continue
            if launch:
                self._unlaunched.append(task)
            else:
                self._deferred[task.run.id] = task
        self._executor.sweep(lambda i: i <= self._board.last_run_id and i not in self._running)

    def follow_definitions(self) -> None:
        jobs = (definition.job for definition in self._board.catalog.jobs.values())
        self._executor.set_environment(environment.inherited(os.environ, jobs))
        for task in self._board.queue.running:
            should_stream = task.job.streaming and not task.definition.paused
            if task.run and task.run.definition.job.streaming and not should_stream:
                self.cancel(task.run)  # it would never end by itself

    def start_ready(self) -> None:
        now = time.time()
        while task := self._board.next_to_start(now):
            if self._observer.confirm_inputs(task):
                run = self._board.start(task, self.recipes.of(task.job), now)
                self._running[run.id] = task
                self._unlaunched.append(task)

    def after_commit(self) -> None:
        """Act on what the store now holds."""
        unlaunched, self._unlaunched = self._unlaunched, []
        ended, self._ended = self._ended, []
        for task in unlaunched:
            self._launch(task)
        for run in ended:
            self._outputs(run).forget()
            self._executor.forget(run.id)

    def cancel(self, run: Run) -> None:
        if run.id in self._running:
            self.cancelling.add(run.id)
            self._executor.cancel(run.id)
            # Only a keeper can end it safely: it finds the cancel, and starts nothing.
            if task := self._deferred.pop(run.id, None):
                self._unlaunched.append(task)

    def collect(self) -> None:
        for exit_ in self._executor.poll():
            self._finish(exit_)

    def _outputs(self, run: Run) -> Outputs:
        return Outputs(run, self._board.root, self._state_dir)

    def _launch(self, task: Task) -> None:
        run = task.run
        assert run
        if unset := [name for name in run.definition.job.secrets if name not in os.environ]:
            error = f"the secret {unset[0]} is not set where sched runs. Export it there."
            self._finish(Exit.without_status(run.id, "unstarted", error))
        else:
            launch = environment.launch_for(task, self._outputs(run), self._board.root, os.environ)
            self._executor.launch(launch)

    def _finish(self, exit_: Exit) -> None:
        """The run keeps its locks through these steps, which a successor can safely repeat."""
        task = self._running.pop(exit_.run_id)
        run = task.run
        assert run
        outcome, outputs = outcome_of(run, exit_, self._state_dir), self._outputs(run)
        publishes = outcome.ending == "succeeded" and not run.definition.job.streaming
        planned = looks.at_outputs(self._board, task, run.definition) if publishes else []
        quick = not run.definition.job.atomic and looks.are_quick(planned)

        def conclude() -> _Ending:
            try:
                if publishes:
                    outputs.publish()
                return _Ending(
                    outcome, {look.dataset: look.sight(look.survey()) for look in planned}
                )
            except OutputError as error:
                problem = str(error)
            except OSError as error:
                problem = f"cannot take in {error.filename}: {error.strerror}"
            finally:
                outputs.clear_staging()
            return _Ending(replace(outcome, ending="failed", error=printable(problem)))

        def record(ending: _Ending) -> None:
            self._board.finish(task, ending.outcome, ending.sightings)
            self.cancelling.discard(run.id)
            self._ended.append(run)

        self._background.do(conclude, record, quick=quick)
