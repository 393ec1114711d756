"""Serving stored requests."""

import time
from collections.abc import Iterable, Sequence
from functools import partial

from scheduler.core import asks
from scheduler.core import requests as r
from scheduler.core.board import Board
from scheduler.core.journal import Answered
from scheduler.core.partitions import parse_partition
from scheduler.core.records import Run, split_version_key
from scheduler.core.requests import Answer, Request
from scheduler.core.rosters import Roster
from scheduler.core.scope import Scope, jobs_of
from scheduler.core.tasks import Dataset
from scheduler.core.versions import Maker
from scheduler.engine.background import Background
from scheduler.engine.checking.source_checks import SourceChecks
from scheduler.engine.observing.observer import Observer
from scheduler.engine.requests.accepting import Accepting
from scheduler.engine.running.runner import Runner

#: How often a foreground run looks for sources that changed under it, before it leaves.
_LAST_LOOKS = 2


class RequestHandler:
    """One that does not `take_work` leaves requests to run or rerun for a later leader."""

    def __init__(
        self,
        board: Board,
        observer: Observer,
        runner: Runner,
        source_checks: SourceChecks,
        background: Background,
        *,
        take_work: bool,
    ) -> None:
        self._board = board
        self._observer = observer
        self._runner = runner
        self._source_checks = source_checks
        self._accepting = Accepting(board, observer, background, runner.recipes)
        self._take_work = take_work
        #: The requests that have been read and not answered.
        self.unanswered: dict[int, Request] = {}
        self.last_request_id = 0
        #: By request: the last run before each of its last looks.
        self._last_looks: dict[int, list[int]] = {}
        self._looking: set[int] = set()
        #: Those to run or rerun from before a restore. Paused jobs would be passed over for good.
        self._postponed: set[int] = set()

    @property
    def awaited(self) -> list[Request]:
        """The unanswered requests that are not postponed."""
        return [each for each in self.unanswered.values() if each.id not in self._postponed]

    def take(self, request: Request) -> None:
        self.unanswered[request.id] = request
        self.last_request_id = request.id
        match request.wish:
            case r.Update() | r.Rerun():
                restored = self._board.definitions.restored
                if restored and request.id < restored.event:
                    self._postponed.add(request.id)
                elif self._take_work:
                    self._prepare(request)
            case r.Notify() as wish:
                self._notify(request, wish)
            case r.Cancel() as wish:
                self._cancel(request, wish)
            case r.Withdraw(request_id):
                self._answer(request, stopping=self._withdraw(request_id))
            case r.Accept(keys):
                self._accepting.accept(request, keys, lambda names: self._answer(request, names))
            case r.Waive(datasets):
                self._waive(request, self._at_keys(datasets))
            case r.Recheck(datasets):
                self._recheck(request, self._at_keys(datasets))
            case r.Baseline(keys):
                self._accepting.baseline(request, keys, lambda names: self._answer(request, names))

    def follow_definitions(self) -> None:
        if self._take_work and not self._board.definitions.restored:
            for request_id in sorted(self._postponed & self.unanswered.keys()):
                self._prepare(self.unanswered[request_id])
            self._postponed.clear()

    def answer_served(self, now: float) -> None:
        for scope in list(self._board.scopes.values()):
            if asks.is_served(self._board, scope) and not self._is_looking_again(scope):
                asks.close_request(self._board, scope, now)
                self._forget(scope.request)

    def _prepare(self, request: Request) -> None:
        """Look at the data and code that the request covers, and then open it."""

        def open_it() -> None:
            if request.id in self.unanswered and request.id not in self._board.scopes:
                for task in asks.open_request(self._board, request).asks:
                    task.recipe = self._runner.recipes.of(task.job) if task.is_latest else None

        if isinstance(request.wish, r.Backfill) and request.after_run_id is not None:
            open_it()  # or an adopted run could end meanwhile, and start a gather too early
        self._observer.refresh(self._data_of(jobs_of(request, self._board.wiring)), open_it)

    def _data_of(self, rosters: Iterable[Roster]) -> list[Dataset]:
        declared = self._board.wiring.declared_by(rosters)
        return declared + self._board.clearances.guarding(declared)

    def _at_keys(self, keys: Iterable[str]) -> list[Dataset]:
        return list(filter(None, map(self._board.wiring.at_key, keys)))

    def _waive(self, request: Request, datasets: list[Dataset]) -> None:
        def answer(names: Iterable[str]) -> None:
            self._source_checks.cancel(datasets)
            self._answer(request, names)

        self._accepting.waive(request, datasets, answer)

    def _recheck(self, request: Request, datasets: list[Dataset]) -> None:
        answer = partial(self._answer, request)
        self._observer.refresh(datasets, lambda: self._source_checks.recheck(datasets, answer))

    def _is_looking_again(self, scope: Scope) -> bool:
        """Nothing watches for a foreground run, so it checks its sources before it ends."""
        board, request = self._board, scope.request
        if board.autonomous or request.id in self._looking:
            return request.id in self._looking
        earlier = self._last_looks.setdefault(request.id, [])
        nothing_ran = board.last_run_id == (earlier[-1] if earlier else request.after_run_id)
        if nothing_ran or len(earlier) >= _LAST_LOOKS:
            return False
        earlier.append(board.last_run_id)
        self._looking.add(request.id)
        rosters: set[Roster] = {task.roster for task in scope.asks}
        written = {text for job in board.graph.jobs.values() for text in job.outputs}
        sources = (d for d in self._data_of(rosters) if d.declared not in written)
        local = [dataset for dataset in sources if dataset.name.is_local]
        self._observer.refresh(local, lambda: self._looking.discard(request.id))
        return request.id in self._looking

    def _notify(self, request: Request, wish: r.Notify) -> None:
        """Files are looked at. Anything else has changed, whether or not a poll shows it."""
        board, maker = self._board, Maker(time.time(), request.summary, wish.run_id)
        named = [dataset for key in wish.datasets for dataset in self._meant_by(key)]
        before = {dataset: dataset.number for dataset in named}

        def answer() -> None:
            for dataset in named:
                is_head = board.wiring.family_headed_by(dataset)
                is_seen = dataset.name.is_local or self._observer.poller.shows_files(dataset)
                if not is_seen and not is_head and dataset.number == before[dataset]:
                    board.data.announce(dataset, maker)
            self._answer(request, (d.name.text for d in named if d.number != before[d]))

        self._observer.refresh(named, answer, announced_by=maker)

    def _meant_by(self, key: str) -> list[Dataset]:
        wiring, (text, part) = self._board.wiring, split_version_key(key)
        if not (family := wiring.families.get(text)):
            return [wiring.datasets[text]] if text in wiring.datasets else []
        keys = parse_partition(part)
        if family.template.is_complete(keys):
            return [wiring.part(family, keys)]
        is_seen = family.name.is_local or self._observer.poller.sees(family.head)
        known = () if is_seen else family.matching(keys)
        return [family.head, *(wiring.part(family, p) for p, memory in known if memory.present)]

    def _cancel(self, request: Request, wish: r.Cancel) -> None:
        board, keys = self._board, set(wish.tasks)
        on_board = (*board.tasks.values(), *board.queue.running)
        tasks = list(
            {task: None for task in on_board if task.key in keys or task.key.whole in keys}
        )
        if wish.run_id is not None:
            tasks = [task for task in tasks if task.run and task.run.id == wish.run_id]
        cancelled = {task.name: None for task in tasks if asks.drop(board, task) or task.run}
        for other in self.unanswered.values() if wish.run_id is None else ():
            if isinstance(other.wish, r.Work):
                covered = {
                    roster.definition.job_id: roster for roster in jobs_of(other, board.wiring)
                }
                dropped = tuple(key for key in wish.tasks if key.job_id in covered)
                other.dropped += dropped
                board.journal.requests[other.id] = other
                if other.id not in board.scopes:
                    cancelled |= {covered[key.job_id].definition.name: None for key in dropped}
        self._answer(request, cancelled, stopping=[task.run for task in tasks if task.run])

    def _withdraw(self, request_id: int) -> list[Run]:
        request = self.unanswered.get(request_id)
        if not request or not isinstance(request.wish, r.Work):
            return []
        scope = self._board.scopes.get(request_id) or asks.open_request(self._board, request)
        self._forget(request)
        runs = asks.withdraw(self._board, scope)
        if not (self._board.autonomous or self._board.scopes):
            self._source_checks.abandon()
        return runs

    def _answer(
        self, request: Request, changed: Iterable[str] = (), stopping: Sequence[Run] = ()
    ) -> None:
        for run in stopping:
            self._runner.cancel(run, withdrawn=isinstance(request.wish, r.Withdraw))
        answer = Answer(changed=tuple(changed), stopping=tuple(run.id for run in stopping))
        self._board.journal.facts.append(Answered(request, answer))
        self._forget(request)

    def _forget(self, request: Request) -> None:
        del self.unanswered[request.id]
        self._last_looks.pop(request.id, None)
