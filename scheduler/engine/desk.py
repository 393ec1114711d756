"""Serving stored requests."""

import time
from collections.abc import Iterable, Sequence

from scheduler.core import claims
from scheduler.core import requests as r
from scheduler.core.board import Board
from scheduler.core.journal import Answered
from scheduler.core.records import Run, Sighting, Success, TaskKey
from scheduler.core.requests import Answer, Request
from scheduler.core.scope import Scope, scope_of
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.engine import looks
from scheduler.engine.background import Background
from scheduler.engine.observer import Observer
from scheduler.engine.runner import Runner

#: How often a foreground run looks for sources that changed under it, before it leaves.
_LAST_LOOKS = 2


class Desk:
    """One that does not `take_work` leaves requests to run or rerun for a later leader."""

    def __init__(
        self,
        board: Board,
        observer: Observer,
        runner: Runner,
        background: Background,
        *,
        take_work: bool,
    ) -> None:
        self._board = board
        self._observer = observer
        self._runner = runner
        self._background = background
        self._take_work = take_work
        #: The requests that have been read and not answered.
        self.unanswered: dict[int, Request] = {}
        self.last_request_id = 0
        #: By request: the last run before each of its last looks.
        self._last_looks: dict[int, list[int]] = {}
        self._looking: set[int] = set()

    def take(self, request: Request) -> None:
        self.unanswered[request.id] = request
        self.last_request_id = request.id
        match request.wish:
            case r.Update() | r.Rerun():
                if self._take_work:
                    self._prepare(request)
            case r.Notify() as wish:
                self._notify(request, wish)
            case r.Cancel() as wish:
                self._cancel(request, wish)
            case r.Withdraw(request_id):
                self._answer(request, stopping=self._withdraw(request_id))
            case r.Accept(keys):
                self._vouch(request, [t for t in self._tasks(keys) if t.memory.failure])
            case r.Baseline(keys):
                self._vouch(request, self._tasks(keys))

    def answer_served(self, now: float) -> None:
        for scope in list(self._board.scopes.values()):
            if claims.is_served(self._board, scope) and not self._is_looking_again(scope):
                claims.close_request(self._board, scope, now)
                self._forget(scope.request)

    def _prepare(self, request: Request) -> None:
        """Look at the data and code that the request covers, and then open it."""
        tasks = scope_of(request, self._board.tasks).asks

        def open_it() -> None:
            if request.id in self.unanswered:
                for task in claims.open_request(self._board, request).asks:
                    task.recipe = self._runner.recipes.of(task.job)

        self._observer.refresh((d for t in tasks for d in (*t.reads, *t.writes)), open_it)

    def _is_looking_again(self, scope: Scope) -> bool:
        """Nothing watches for a foreground run, so it checks its sources before it ends."""
        request, last_run_id = scope.request, self._board.last_run_id
        if self._board.autonomous or request.id in self._looking:
            return request.id in self._looking
        earlier = self._last_looks.setdefault(request.id, [])
        nothing_ran = last_run_id == (earlier[-1] if earlier else request.after_run_id)
        if nothing_ran or len(earlier) >= _LAST_LOOKS:
            return False
        earlier.append(last_run_id)
        self._looking.add(request.id)
        inputs = (d for task in scope.asks for d in task.reads)
        sources = [d for d in inputs if not d.writers or "" not in d.memory.members]
        self._observer.refresh(sources, lambda: self._looking.discard(request.id))
        return request.id in self._looking

    def _notify(self, request: Request, wish: r.Notify) -> None:
        board = self._board
        datasets = [board.datasets[text] for text in wish.datasets if text in board.datasets]
        before = {dataset: dataset.number for dataset in datasets}
        maker = Maker(time.time(), request.summary, wish.run_id)
        for dataset in datasets:
            if not dataset.name.is_local:
                board.announce(dataset, maker)

        def answer() -> None:
            self._answer(request, (d.name.text for d in datasets if d.number != before[d]))

        self._observer.refresh(datasets, answer, announced_by=maker)

    def _cancel(self, request: Request, wish: r.Cancel) -> None:
        tasks = self._tasks(wish.tasks)
        if wish.run_id is not None:
            tasks = [task for task in tasks if task.run and task.run.id == wish.run_id]
        cancelled = {task for task in tasks if claims.drop(self._board, task) or task.run}
        for unopened in self.unanswered.values():
            if isinstance(unopened.wish, r.Work) and unopened.id not in self._board.scopes:
                covered = scope_of(unopened, self._board.tasks).asks.keys() & tasks
                unopened.dropped += tuple(task.key for task in covered)
                self._board.journal.requests[unopened.id] = unopened
                cancelled |= covered
        names = (task.name for task in tasks if task in cancelled)
        self._answer(request, names, stopping=[task.run for task in tasks if task.run])

    def _withdraw(self, request_id: int) -> list[Run]:
        if not (request := self.unanswered.get(request_id)):
            return []
        scope = self._board.scopes.get(request_id) or claims.open_request(self._board, request)
        self._forget(request)
        return claims.withdraw(self._board, scope)

    def _vouch(self, request: Request, tasks: list[Task]) -> None:
        """Take the tasks' outputs as they stand, and then count the tasks as done."""
        board = self._board
        tasks = [task for task in tasks if not task.run]
        for task in tasks:
            task.on_hold = True
            board.agenda.reconsider(task)
        planned = {task: looks.at_outputs(board, task, task.definition) for task in tasks}

        def finish(seen: dict[Task, dict[Dataset, Sighting]]) -> None:
            for task in sorted(seen, key=lambda task: task.rank):
                task.on_hold = False
                if board.tasks.get(task.key) is task:
                    self._count_as_done(request, task, seen[task])
            self._answer(request, (task.name for task in tasks))

        def look_at_outputs() -> None:
            self._background.do(lambda: {t: _readable(each) for t, each in planned.items()}, finish)

        inputs = [d for task in tasks for d in task.reads]
        self._observer.refresh(inputs, look_at_outputs, Maker(time.time(), request.summary))

    def _count_as_done(self, request: Request, task: Task, seen: dict[Dataset, Sighting]) -> None:
        board = self._board
        failure = task.memory.failure if isinstance(request.wish, r.Accept) else None
        run_id = failure.run_id if failure else None
        maker = Maker(time.time(), request.summary, run_id, wrote=True)
        if failure:
            read = dict(failure.read)
            board.publish(task, task.definition, seen, maker, read)
        else:
            for dataset in task.footprint:
                if dataset in seen:
                    board.observe(dataset, seen[dataset], maker)
                elif not dataset.name.is_local and not dataset.number:
                    board.announce(dataset, maker)
            read = task.live_versions()
        task.recipe = self._runner.recipes.of(task.job)
        board.vouch(task, Success(run_id, read, task.recipe))
        task.memory.deleted = tuple(d.name.text for d in task.writes if not d.memory.present)

    def _tasks(self, keys: Iterable[TaskKey]) -> list[Task]:
        return [self._board.tasks[key] for key in keys if key in self._board.tasks]

    def _answer(
        self, request: Request, changed: Iterable[str] = (), stopping: Sequence[Run] = ()
    ) -> None:
        for run in stopping:
            self._runner.cancel(run)
        answer = Answer(changed=tuple(changed), stopping=tuple(run.id for run in stopping))
        self._board.journal.facts.append(Answered(request, answer))
        self._forget(request)

    def _forget(self, request: Request) -> None:
        del self.unanswered[request.id]
        self._last_looks.pop(request.id, None)


def _readable(planned: Iterable[looks.Look]) -> dict[Dataset, Sighting]:
    """What cannot be read stays as it was, and the next look from outside says why."""
    seen = {}
    for look in planned:
        try:
            seen[look.dataset] = look.sight(look.survey())
        except OSError:
            continue
    return seen
