"""Turning hints that files may have changed into versions, once the files are whole."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from scheduler.core.board import Board
from scheduler.core.names import Kind
from scheduler.core.records import Sighting
from scheduler.core.tasks import Dataset, Task
from scheduler.core.units import printable
from scheduler.core.versions import Maker
from scheduler.datasets import files
from scheduler.datasets.listings import Listings
from scheduler.datasets.writing import AFTER_CLOSE_S, STILL_FOR_S, Wait, Writes, settling
from scheduler.engine.background import Background, after_all
from scheduler.engine.observing import looks
from scheduler.engine.observing.looks import Look

#: A dataset that never rests is still looked at this often, to be able to say why.
_LOOK_AT_LEAST_EVERY_S = 0.25
#: Changes this close together are taken together.
_TOGETHER_S = 0.02
#: After this long, a folder that keeps receiving files is taken with those that are whole.
_LONGEST_BURST_S = 2.0
_MARKER_RECHECK_S = 1.0
#: How often a foreground run chases one restless source before leaving it to the next run.
_MOST_CHASES = 3


@dataclass(slots=True)
class _Pending:
    due_at: float
    latest_at: float
    #: None for the whole dataset.
    within: set[str] | None = field(default_factory=set)
    stirred_at: float | None = None
    announced_by: Maker | None = None
    #: Someone says that it is complete.
    as_they_stand: bool = False
    waiters: list[Callable[[], None]] = field(default_factory=list)

    def include(self, members: Iterable[str] | None) -> None:
        self.within = None if members is None or self.within is None else self.within
        if members is not None and self.within is not None:
            self.within.update(members)


@dataclass(slots=True)
class _Result:
    sighting: Sighting | None = None
    #: What has to wait, and the members that do.
    wait: Wait | None = None
    waiting: list[str] | None = None
    error: str | None = None
    awaits_marker: bool = False


class FileObserver:
    """Without `writes` to say which files are whole, it takes them as they stand."""

    def __init__(self, board: Board, background: Background, writes: Writes | None) -> None:
        self._board = board
        self._background = background
        self._writes = writes
        self._pending: dict[Dataset, _Pending] = {}
        self._in_flight: dict[Dataset, _Pending] = {}
        self._chases: dict[Dataset, int] = {}
        #: What others cannot see for themselves: the datasets left waiting or in error.
        self.troubled: set[Dataset] = set()

    @property
    def is_resting(self) -> bool:
        """Whether all that it has yet to look at is known to be left waiting."""
        return not self._in_flight and self._pending.keys() <= self.troubled

    @property
    def due_at(self) -> float | None:
        times = [p.due_at for d, p in self._pending.items() if d not in self._in_flight]
        if not times:
            return None
        horizon = min(times) + _TOGETHER_S
        return max(at for at in times if at <= horizon)

    def stir(self, dataset: Dataset, member: str | None, now: float, *, changing: bool) -> None:
        """Look at a member, or all, after a moment's quiet. If it is `changing`, readers wait."""
        pending = self._pend(dataset, now + AFTER_CLOSE_S)
        pending.include(None if member is None else [member])
        if changing:
            pending.stirred_at = now
            if not pending.waiters:
                pending.due_at = min(now + AFTER_CLOSE_S, pending.latest_at)
            self._unsettle(dataset, now)

    def refresh(
        self,
        datasets: Iterable[Dataset],
        then: Callable[[], None] = lambda: None,
        announced_by: Maker | None = None,
        *,
        as_they_stand: bool = False,
    ) -> None:
        """Look at these now, and call `then` once all have been seen."""
        now = time.time()
        unseen = {dataset: None for dataset in datasets if dataset.name.is_local}
        count_down = after_all(len(unseen), then)
        for dataset in unseen:
            pending = self._pend(dataset, now)
            pending.due_at, pending.within = min(pending.due_at, now), None
            pending.announced_by = announced_by or pending.announced_by
            pending.as_they_stand |= as_they_stand or announced_by is not None
            pending.waiters.append(count_down)
            self._unsettle(dataset, now)

    def confirm_inputs(self, task: Task) -> bool:
        """Check that a task's input files are still the versions that its run would record."""
        confirmed = True
        for dataset in task.files_read():
            if reason := self._being_written(dataset):
                self._board.data.unsettle(dataset, dataset.unsettled_since, reason)
                confirmed = False
            known = dataset.memory.members.get("") if dataset.name.is_local else None
            if known is None or dataset.unsettled_since is not None or dataset.streams:
                continue
            chases = self._chases.get(dataset, 0)
            is_guarded = dataset.declared in self._board.clearances.coverage.guards
            if (chases >= _MOST_CHASES and not is_guarded) or files.has_stamp(
                dataset.name.base_path, known
            ):
                continue
            if looks.from_outside(self._board, dataset):
                self._chases[dataset] = chases + 1
                self.refresh([dataset])
                confirmed = False
        if confirmed and self._writes:
            self._chases.clear()
        return confirmed

    def tick(self, now: float) -> None:
        """Begin the looks that are due, as one batch, so that their changes arrive together."""
        if not self._pending or (due_at := self.due_at) is None:
            return
        if due_at > now and not any(pending.waiters for pending in self._pending.values()):
            return
        due = [d for d, p in self._pending.items() if p.due_at <= now and d not in self._in_flight]
        batch = [(dataset, self._pending.pop(dataset)) for dataset in due]
        planned = [self._plan(dataset, pending) for dataset, pending in batch]
        self._in_flight.update(batch)
        last_run_id = self._board.last_run_id

        def look_at_all() -> list[_Result]:
            listings = Listings()
            return [
                self._carry_out(look, pending, listings) if look else _Result()
                for look, (_, pending) in zip(planned, batch, strict=True)
            ]

        def take_in_all(results: list[_Result]) -> None:
            for (dataset, pending), result in zip(batch, results, strict=True):
                self._take_in(dataset, pending, result, last_run_id)
            for _, pending in batch:
                for waiter in pending.waiters:
                    waiter()

        if batch:
            quick = looks.are_quick(filter(None, planned))
            self._background.do(look_at_all, take_in_all, quick=quick)

    def _being_written(self, dataset: Dataset) -> str | None:
        """A task that has waited long no longer waits out fresh writes, unless they go on."""
        pending = self._pending.get(dataset) or self._in_flight.get(dataset)
        if not (self._writes and pending) or dataset.unsettled_since is None:
            return None
        look = self._plan(dataset, pending)
        if look is None or pending.as_they_stand:
            return None
        try:
            firm = _firmest(_waits(self._writes, dataset, look.survey()))
        except OSError:
            return None  # the look that is coming reports it
        return firm.reason if firm else None

    def _pend(self, dataset: Dataset, due_at: float) -> _Pending:
        if dataset not in self._pending:
            self._pending[dataset] = _Pending(due_at, due_at + _LOOK_AT_LEAST_EVERY_S)
        return self._pending[dataset]

    def _unsettle(self, dataset: Dataset, now: float) -> None:
        if dataset.unsettled_since is None:
            self._board.data.unsettle(dataset, now, None)

    def _plan(self, dataset: Dataset, pending: _Pending) -> Look | None:
        announced = pending.announced_by is not None
        return looks.from_outside(self._board, dataset, pending.within, announced=announced)

    def _carry_out(self, look: Look, pending: _Pending, listings: Listings) -> _Result:
        """May run in a thread."""
        try:
            survey = look.survey(listings)
            result = _Result()
            if not pending.announced_by and (awaited := look.awaited(survey)):
                return _Result(error=awaited, awaits_marker=True)
            if self._writes and not pending.as_they_stand:
                result = _hold_back(self._writes, look.dataset, survey, pending.stirred_at)
            if result.wait is None or result.waiting is not None:
                result.sighting = look.sight(survey)
        except OSError as error:
            return _Result(error=files.unreadable(error))
        return result

    def _take_in(
        self, dataset: Dataset, pending: _Pending, result: _Result, last_run_id: int
    ) -> None:
        board, now = self._board, time.time()
        del self._in_flight[dataset]
        if not board.wiring.has(dataset):
            self.troubled.discard(dataset)
            return
        board.data.report_error(dataset, result.error)
        sighting, announced = result.sighting, pending.announced_by is not None
        if sighting and board.last_run_id != last_run_id:
            sighting = looks.unspoken(board, dataset, sighting, last_run_id, announced=announced)
        if sighting:
            maker = pending.announced_by or Maker(now, f"{dataset.name.text} changed")
            board.data.observe(dataset, sighting, maker)
        if result.awaits_marker and self._writes:
            # A marker beside a file or a glob is no part of it, so no event will tell.
            self._pend(dataset, now + _MARKER_RECHECK_S).include(None)
        if result.wait:
            again = self._pend(dataset, result.wait.until)
            again.latest_at = min(again.latest_at, now + _LOOK_AT_LEAST_EVERY_S)
            again.include(pending.within if result.waiting is None else result.waiting)
            again.stirred_at = again.stirred_at or pending.stirred_at
        if result.wait and result.waiting is None:
            board.data.unsettle(dataset, dataset.unsettled_since or now, result.wait.reason)
        else:
            # Events that came during the look begin a new spell, unless the folder never rests.
            later = self._pending.get(dataset)
            restless = later and not result.wait and (later.stirred_at or later.waiters)
            board.data.unsettle(dataset, now if restless else None, None)
        is_troubled = result.error or (result.wait and result.waiting is None)
        (self.troubled.add if is_troubled else self.troubled.discard)(dataset)


def _hold_back(
    writes: Writes, dataset: Dataset, survey: files.Survey, stirred_at: float | None
) -> _Result:
    """Decide what has to wait. If that is only some members, they are taken out of the survey."""
    now, name, settle_s = time.time(), dataset.name, dataset.settings.settle_s
    waits = _waits(writes, dataset, survey)
    if survey.gone and stirred_at:
        # A folder that is being deleted must not be taken as a smaller one.
        rest = Wait(stirred_at + AFTER_CLOSE_S, None)
        if settle_s:
            rest = settling(stirred_at, settle_s)
        elif dataset.family and _only_shrinks(dataset, survey):
            # Retention stalls on a busy disk, and what is made from the remains would stand.
            rest = Wait(stirred_at + STILL_FOR_S, "may be being deleted")
        if rest.until > now:
            return _Result(wait=Wait(rest.until, rest.reason and f"it {rest.reason}"))
    if firm := _firmest(waits):
        return _Result(wait=firm)
    soonest = min(waits.values(), default=None)
    is_burst = now - (dataset.unsettled_since or now) < _LONGEST_BURST_S
    if waits and (is_burst or (name.kind is Kind.FILE and "" in waits)):
        return _Result(wait=max(waits.values()))
    for member in waits:
        del survey.suspects[member]
    for member in (*survey.suspects, *survey.gone):
        writes.forget(name.member_path(member), gone=member not in survey.suspects)
    return _Result(wait=soonest, waiting=list(waits) if waits else None)


def _only_shrinks(dataset: Dataset, survey: files.Survey) -> bool:
    known = dataset.memory.members
    return len(survey.gone) < len(known) and survey.suspects.keys() <= known.keys()


def _waits(writes: Writes, dataset: Dataset, survey: files.Survey) -> dict[str, Wait]:
    now, settle_s, waits = time.time(), dataset.settings.settle_s, {}
    for member, status in survey.suspects.items():
        known = dataset.memory.members.get(member)
        is_changed = known is None or known.stamp != files.stamp(status)
        path = dataset.name.member_path(member)
        if is_changed and (wait := writes.wait_for(path, status, settle_s, now)):
            waits[member] = wait
    return waits


def _firmest(waits: dict[str, Wait]) -> Wait | None:
    """The longest wait that is more than the moment's quiet after a close."""
    firm = [(wait.until, member, wait.reason) for member, wait in waits.items() if wait.reason]
    if not firm:
        return None
    until, member, reason = max(firm)
    return Wait(until, printable(f"{member or 'it'} {reason}"))
