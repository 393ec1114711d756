"""The scheduler's own decisions, worked out on a copy of its state and stored nowhere."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from scheduler.core import cron_times, mirror
from scheduler.core.board import Board
from scheduler.core.records import Leader, Member, Sighting
from scheduler.core.requests import Request
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.datasets import files
from scheduler.datasets.listings import Listings
from scheduler.datasets.recipes import Recipes
from scheduler.engine.loading import load_board
from scheduler.engine.observing import looks
from scheduler.operations import redaction
from scheduler.operations.steering.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import memory, requests
from scheduler.store.database import counters_in

#: An edited script makes no event, so a snapshot that is kept looks at them again this often.
_CODE_INTERVAL_S = 2.0
#: After so many it is loaded afresh, which lets go of the partitions that have come to rest.
_COMMITS_FOLLOWED = 2000


@dataclass
class Snapshot:
    board: Board
    #: None unless one is leading now.
    leader: Leader | None
    #: The store's count of commits that it reflects.
    commits: int
    at: float = 0
    code_read_at: float = 0

    @property
    def is_watched(self) -> bool:
        return self.leader is not None and self.leader.mode == "up"


@contextmanager
def present(
    workspace: Workspace, *, private: bool = False, glance: bool = True
) -> Iterator[Snapshot]:
    """One snapshot that all readers share while a scheduler is up, and that follows its commits.

    One that is `private` is the caller's to put partitions on.
    """
    with workspace.store.read() as connection:
        leader, counters = workspace.watcher(connection), counters_in(connection)
    if private or not leader:
        yield snapshot(workspace, glance=glance)
        return
    key = present, workspace.caller.sees_all
    stamp = counters.last_definition_event, leader.pid, counters.commits // _COMMITS_FOLLOWED
    with workspace.memo.held(key, stamp, lambda: snapshot(workspace)) as taken:
        taken.at = time.time()
        if taken.commits < counters.commits:
            _catch_up(workspace, taken)
        if taken.at - taken.code_read_at > _CODE_INTERVAL_S:
            _read_code(workspace, taken.board, taken.board.tasks.values())
            taken.code_read_at = taken.at
        taken.board.advance(taken.at)
        yield taken


def snapshot(workspace: Workspace, *, autonomous: bool = True, glance: bool = True) -> Snapshot:
    """One that is not `autonomous` has nothing due but what is then asked of it.

    With `glance`, and no scheduler watching, files that have changed since the last are seen.
    """
    record_ended_runs(workspace)
    is_led, store, definitions = (
        workspace.is_led(),
        workspace.store,
        workspace.definitions_and_graph(),
    )
    with store.read() as connection:
        last = memory.leader(connection)
        leader = last if is_led else None
        slots = leader.slots if leader and leader.slots else workspace.settings.slots
        glance &= not (leader and leader.mode == "up")
        board = load_board(
            *(store, connection, definitions, str(workspace.root)),
            slots=slots,
            autonomous=autonomous,
            will_look=glance,
        )
        stored = requests.unanswered(connection) if autonomous else []
        taken = Snapshot(board, leader, counters_in(connection).commits, time.time())
    if last:
        notes = last if taken.is_watched else _lasting(board, last)
        mirror.take_notes(board, None, notes, taken.at)
    if glance:
        _glance_at_all(board, taken.at)
    if autonomous:
        mirror.summon_those_held_up(board)
    if autonomous and not taken.is_watched:
        cron_times.strike(board, taken.at)
    _read_code(workspace, board, board.tasks.values())
    taken.code_read_at = taken.at
    _decide(workspace, taken, stored)
    return taken


def _catch_up(workspace: Workspace, taken: Snapshot) -> None:
    with workspace.store.read() as connection:
        changed = memory.changed_since(connection, taken.commits)
        leader, stored = memory.leader(connection), requests.unanswered(connection)
        commits = counters_in(connection).commits
    assert leader
    mirror.follow(taken.board, changed)
    mirror.take_notes(taken.board, taken.leader, leader, taken.at)
    mirror.summon_those_held_up(taken.board)
    rosters = (
        taken.board.wiring.rosters.get(job_id) for job_id in {k.job_id for k in changed.tasks}
    )
    _read_code(workspace, taken.board, (t for r in rosters if r for t in r.tasks.values()))
    taken.leader, taken.commits = leader, commits
    _decide(workspace, taken, stored)


def _decide(workspace: Workspace, taken: Snapshot, stored: list[Request]) -> None:
    mirror.take_requests(taken.board, stored)
    taken.board.advance(taken.at)
    if not workspace.caller.sees_all:
        redaction.redact(taken.board)
        taken.board.advance(taken.at)


def _read_code(workspace: Workspace, board: Board, tasks: Iterable[Task]) -> None:
    with workspace.memo.held(
        Recipes, id(board.definitions), lambda: Recipes(board.root)
    ) as recipes:
        for task in tasks:
            task.recipe = recipes.of(task.job) if task.memory.success and task.is_latest else None


def _lasting(board: Board, last: Leader) -> Leader:
    """From a leader that is gone, only how its last polls failed still holds."""
    found = ((key, board.wiring.at_key(key)) for key in last.errors)
    polled = {key: last.errors[key] for key, each in found if each and not each.name.is_local}
    return replace(last, errors=polled, unsettled={}, withheld={}, staffing=None)


def _glance_at_all(board: Board, now: float) -> None:
    listings = Listings()
    for dataset in list(board.wiring.datasets.values()):
        _glance(board, dataset, now, listings)
    for family in (family for family in board.wiring.families.values() if family.name.is_local):
        try:
            partitions = looks.suspect_partitions(board, family, listings)
        except OSError as error:
            board.data.report_error(family.head, files.unreadable(error))
            continue
        for partition in partitions:
            _glance(board, board.wiring.part(family, partition), now, listings)


def _glance(board: Board, dataset: Dataset, now: float, listings: Listings) -> None:
    """See what changed while nothing was watching, reading no file whose size gives it away."""
    if not dataset.name.is_local or not (look := looks.from_outside(board, dataset)):
        return
    known = dataset.memory.members
    try:
        survey = look.survey(listings)
        if awaited := look.awaited(survey):
            board.data.report_error(dataset, awaited)
            return
        resized = {
            path: _unread(status)
            for path, status in survey.suspects.items()
            if path not in known or known[path].size_bytes != status.st_size
        }
        survey.suspects = {p: s for p, s in survey.suspects.items() if p not in resized}
        sighting: Sighting = look.sight(survey)
    except OSError as error:
        board.data.report_error(dataset, files.unreadable(error))
        return
    maker = Maker(now, f"{dataset.name.text} changed")
    board.data.observe(dataset, replace(sighting, changes=sighting.changes | resized), maker)


def _unread(status: os.stat_result) -> Member:
    return Member("0", status.st_size, files.stamp(status), trusted=False)
