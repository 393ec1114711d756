"""Seeing runs through: launching their commands, and turning each exit into an outcome."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from scheduler.core import asks
from scheduler.core.board import Board, Sightings
from scheduler.core.checks import CheckResult
from scheduler.core.records import Outcome, Run
from scheduler.core.tasks import Task
from scheduler.core.units import printable
from scheduler.datasets.recipes import Recipes
from scheduler.engine.background import Background
from scheduler.engine.checking.checker import Checker
from scheduler.engine.checking.output_checks import OutputChecks
from scheduler.engine.observing.observer import Observer
from scheduler.engine.running.finishing import Finishing
from scheduler.engine.running.pace import Pace
from scheduler.execution.assignments import Assignment
from scheduler.execution.environment import Environment
from scheduler.execution.executor import Executor
from scheduler.execution.outcomes import outcome_of
from scheduler.execution.outputs import Outputs
from scheduler.execution.protocol import Exit
from scheduler.store.database import Transaction


class Runner:
    def __init__(
        self,
        board: Board,
        executor: Executor,
        observer: Observer,
        background: Background,
        checker: Checker,
        state_dir: Path,
    ) -> None:
        self.recipes = Recipes(board.root)
        self._board = board
        self._pace = Pace(board.queue.slots)
        self._executor = executor
        self._observer = observer
        self._background = background
        self._checker = checker
        self._state_dir = state_dir
        #: The tasks whose commands have not been heard to exit, by run.
        self._running: dict[int, Task] = {}
        #: The runs whose outputs are being checked.
        self._checking: dict[int, OutputChecks] = {}
        self._outputs_by_run: dict[int, Outputs] = {}
        #: By run not yet launched: the number of slots, if it has to wait for one.
        self._slots_for: dict[int, int] = {}
        #: Waiting for the commit: runs that are to be launched, and those that have ended.
        self._unlaunched: list[Task] = []
        self._ended: list[Run] = []
        self._assignments: list[Assignment] = []
        #: Runs that an earlier leader only recorded, and that this one leaves to a later.
        self._left: dict[int, Task] = {}
        #: The runs that were told to stop and have not yet, and whether a request was withdrawn.
        self.cancelling: dict[int, bool] = {}

    def adopt(self, *, launch: bool) -> None:
        """Take over an earlier leader's runs, and with `launch`, those that it only recorded."""
        for task in self._board.queue.running:
            assert task.run
            self._running[task.run.id] = task
            if self._executor.adopt(task.run.id):
                continue
            # Much may have changed since. With no slots, a keeper claims it and hands it back.
            self._slots_for[task.run.id] = 0
            if launch:
                self._unlaunched.append(task)
            else:
                self._left[task.run.id] = task
        self._executor.sweep(lambda i: i <= self._board.last_run_id and i not in self._running)

    def follow_definitions(self) -> None:
        self.recipes.forget_definitions()
        environment = Environment(self._board.definitions, self._board.root, os.environ)
        self._executor.follow_definitions(environment)
        for task in self._board.queue.running:
            should_stream = task.job.streaming and not task.definition.paused
            if task.run and task.run.definition.job.streaming and not should_stream:
                self.cancel(task.run)  # it would never end by itself

    def stop_streams(self) -> None:
        for task in self._board.queue.running:
            if task.run and task.run.definition.job.streaming:
                self.cancel(task.run)

    def start_ready(self) -> None:
        now, queue = time.time(), self._board.queue
        while task := self._board.next_to_start(now):
            if self._observer.confirm_inputs(task):
                run = self._board.start(task, self.recipes.of(task.job), now)
                self._running[run.id] = task
                self._unlaunched.append(task)
                if queue.in_use > queue.slots:
                    self._slots_for[run.id] = queue.slots

    @property
    def lull_s(self) -> float:
        queue = self._board.queue
        return self._pace.lull_s(queue.in_use) if queue.ahead else 0

    @property
    def has_to_record(self) -> bool:
        return bool(self._unlaunched) or self._executor.has_to_record

    def before_commit(self, tx: Transaction) -> None:
        unlaunched, self._unlaunched = self._unlaunched, []
        root = self._board.root
        self._assignments = [
            Assignment.of(task, self._outputs(task.run), root) for task in unlaunched if task.run
        ]
        self._executor.record(tx, self._assignments, [run.id for run in self._ended])

    def after_commit(self, not_after_s: float | None) -> None:
        """Act on what the store now holds. Nothing starts once another scheduler may lead."""
        assignments, self._assignments = self._assignments, []
        ended, self._ended = self._ended, []
        for each in assignments:
            self._executor.start(each, self._slots_for.pop(each.run_id, None), not_after_s)
        for run in ended:
            self._outputs(run).forget()
            del self._outputs_by_run[run.id]
            self._executor.forget(run.id)

    def cancel(self, run: Run, *, withdrawn: bool = False) -> None:
        if checks := self._checking.get(run.id):
            self.cancelling[run.id] = withdrawn
            checks.cancel()
        elif run.id in self._running:
            self.cancelling[run.id] = withdrawn
            self._executor.cancel(run.id)
            # Only a keeper can end it safely: it finds the cancel, and starts nothing.
            if task := self._left.pop(run.id, None):
                self._unlaunched.append(task)

    def collect(self) -> None:
        for exit_ in self._executor.poll():
            self._pace.note(exit_.ended_at - exit_.started_at if exit_.started_at else None)
            self._look_afresh(exit_)
        queue = self._board.queue
        queue.ahead = self._pace.ahead if self._executor.can_launch_ahead else 0
        queue.vacancies = self._executor.vacancies()
        if self._executor.staffing != queue.staffing:
            asks.staff(self._board, self._executor.staffing)

    def _outputs(self, run: Run) -> Outputs:
        if run.id not in self._outputs_by_run:
            self._outputs_by_run[run.id] = Outputs(run, self._board.root, self._state_dir)
        return self._outputs_by_run[run.id]

    def _look_afresh(self, exit_: Exit) -> None:
        """What another machine wrote may not show here yet."""
        if exit_.worker and (run := self._running[exit_.run_id].run):
            outputs = self._outputs(run)
            self._background.do(
                outputs.revalidate, lambda _: self._finish(exit_), quick=outputs.are_files
            )
        else:
            self._finish(exit_)

    def _finish(self, exit_: Exit) -> None:
        task = self._running.pop(exit_.run_id)
        run = task.run
        assert run
        never_began = exit_.started_at is None and exit_.ending in ("deferred", "cancelled")
        if never_began and run.id in self.cancelling:
            # A job that is cancelled has failed. One that is no longer asked for has not.
            exit_ = exit_._replace(ending="deferred" if self.cancelling[run.id] else "cancelled")
        if exit_.ending == "deferred":
            self._board.defer(task)
            self.cancelling.pop(run.id, None)
            self._ended.append(run)
        else:
            self._check_outputs(task, run, outcome_of(run, exit_, self._state_dir))

    def _check_outputs(self, task: Task, run: Run, outcome: Outcome) -> None:
        job, coverage = run.definition.job, self._board.clearances.coverage
        has_written = outcome.ending == "succeeded" and not job.streaming
        inspections = coverage.of_writes(job.outputs, run.key.partition) if has_written else []
        if not inspections:
            self._take_in(task, run, outcome, ())
            return

        def go_on(results: list[CheckResult] | None, problem: str | None) -> None:
            del self._checking[run.id]
            ended = replace(
                outcome, ended_at=max([outcome.ended_at, *(r.ended_at for r in results or ())])
            )
            if results is None:
                ended = replace(ended, ending="cancelled", error="cancelled", ended_at=time.time())
            elif problem:
                ended = replace(ended, ending="failed", error=printable(problem))
            self._take_in(task, run, ended, results or ())

        checks = OutputChecks(self._checker, self._background, self._outputs(run), go_on)
        self._checking[run.id] = checks
        checks.begin(inspections)
        if run.id in self.cancelling:
            checks.cancel()

    def _take_in(
        self, task: Task, run: Run, outcome: Outcome, checked: Sequence[CheckResult]
    ) -> None:
        def record(outcome: Outcome, sightings: Sightings) -> None:
            self._board.finish(task, outcome, sightings, checked)
            self.cancelling.pop(run.id, None)
            self._ended.append(run)

        publishes = outcome.ending == "succeeded" and not run.definition.job.streaming
        finishing = Finishing(self._board, self._observer, self._background, task, outcome, record)
        finishing.begin(self._outputs(run), publishes=publishes)
