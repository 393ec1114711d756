"""Counting tasks as done, and data as good, on someone's word: `sched accept` and `--baseline`."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from scheduler.core.board import Board, Sightings
from scheduler.core.records import Outcome, Sighting, Success, TaskKey
from scheduler.core.requests import Request
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.datasets.recipes import Recipes
from scheduler.engine.background import Background, after_all
from scheduler.engine.observing import looks
from scheduler.engine.observing.observer import Observer
from scheduler.engine.running.finishing import Finishing

Done = Callable[[Iterable[str]], None]
_Seen = dict[Task, dict[Dataset, Sighting]]


class Accepting:
    def __init__(
        self, board: Board, observer: Observer, background: Background, recipes: Recipes
    ) -> None:
        self._board = board
        self._observer = observer
        self._background = background
        self._recipes = recipes

    def accept(self, request: Request, keys: Iterable[TaskKey], done: Done) -> None:
        board = self._board
        found = filter(None, map(board.wiring.find, keys))
        tasks = [task for task in found if task.memory.failure and not task.run]
        for task in tasks:
            task.being_taken = True
            board.agenda.reconsider(task)

        count_down = after_all(len(tasks), lambda: done(task.label for task in tasks))

        def finish(task: Task, _: Outcome, sightings: Sightings) -> None:
            task.being_taken = False
            if board.tasks.get(task.key) is task and (failure := task.memory.failure):
                maker = Maker(time.time(), request.summary, failure.run_id, wrote=True)
                read = dict(failure.read)
                board.publish(task, sightings, maker, read)
                for dataset in board.footprint(task):
                    board.clearances.take_as_passed(dataset, maker.at)
                self._count_as_done(task, failure.run_id, read, request.author)
            count_down()

        outcome = Outcome("succeeded", time.time())
        for task in tasks:
            then = partial(finish, task)
            Finishing(board, self._observer, self._background, task, outcome, then).take_outputs()

    def waive(self, request: Request, datasets: Sequence[Dataset], done: Done) -> None:
        def finish() -> None:
            found = [d for d in datasets if self._board.wiring.has(d) and d.memory.present]
            for dataset in found:
                self._board.clearances.waive(dataset, request.author, time.time())
            done(dataset.name.text for dataset in found)

        self._observer.refresh(datasets, finish)

    def baseline(self, request: Request, keys: Iterable[TaskKey], done: Done) -> None:
        board = self._board
        rosters = [board.wiring.rosters[k.job_id] for k in keys if k.job_id in board.wiring.rosters]
        self._set_aside(rosters, True)

        def finish(seen: _Seen) -> None:
            maker = Maker(time.time(), request.summary, wrote=True)
            for task, sightings in seen.items():
                if task.standing == "void":
                    continue
                for dataset in board.footprint(task):
                    if dataset in sightings:
                        board.data.observe(dataset, sightings[dataset], maker)
                    elif not dataset.name.is_local and not dataset.number:
                        board.data.announce(dataset, maker)
                self._count_as_done(task, None, task.live_versions())
            self._set_aside(rosters, False)
            done(roster.definition.name for roster in rosters)

        def take_outputs() -> None:
            board.advance(time.time())
            tasks = [task for roster in rosters for task in roster.tasks.values() if not task.run]
            self._look_at_outputs(tasks, finish)

        self._observer.refresh(board.wiring.declared_by(rosters), take_outputs, as_they_stand=True)

    def _set_aside(self, rosters: Iterable[Roster], being_taken: bool) -> None:
        for roster in rosters:
            roster.being_taken = being_taken
            for task in roster.tasks.values():
                self._board.agenda.reconsider(task)

    def _look_at_outputs(self, tasks: list[Task], then: Callable[[_Seen], None]) -> None:
        board = self._board
        planned = {t: looks.at_outputs(board, t) for t in sorted(tasks, key=lambda task: task.rank)}

        def look_at_all() -> _Seen:
            seen: _Seen = {task: {} for task in planned}
            for task, each in planned.items():
                for look in each:
                    with suppress(OSError):  # the next look from outside says why
                        seen[task][look.dataset] = look.sight(look.survey())
            return seen

        def still_defined(seen: _Seen) -> None:
            then({task: each for task, each in seen.items() if board.tasks.get(task.key) is task})

        self._background.do(look_at_all, still_defined)

    def _count_as_done(
        self, task: Task, run_id: int | None, read: dict[str, int], by: str = ""
    ) -> None:
        task.recipe = self._recipes.of(task.job)
        self._board.count_as_done(task, Success(run_id, read, task.recipe), by)
        if not task.key.partition:
            task.memory.deleted = tuple(d.name.text for d in task.writes if not d.memory.present)
