"""The scheduler's own decisions, worked out on a copy of its state and stored nowhere."""

import os
import time
from dataclasses import dataclass

from msgspec.structs import replace

from scheduler.core import claims
from scheduler.core.board import Board
from scheduler.core.records import Leader, Member, Sighting
from scheduler.core.requests import Work
from scheduler.core.tasks import Dataset
from scheduler.core.versions import Maker
from scheduler.datasets import files
from scheduler.datasets.recipes import Recipes
from scheduler.engine import looks
from scheduler.engine.loading import load_board
from scheduler.operations.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import memory, requests


@dataclass(frozen=True)
class Snapshot:
    board: Board
    #: None unless one is leading now.
    leader: Leader | None
    at: float

    @property
    def is_watched(self) -> bool:
        return self.leader is not None and self.leader.mode == "up"


def snapshot(workspace: Workspace, *, autonomous: bool = True) -> Snapshot:
    """One that is not `autonomous` has nothing due but what is then asked of it."""
    record_ended_runs(workspace)
    is_led = workspace.is_led()
    with workspace.store.read() as connection:
        leader = memory.leader(connection) if is_led else None
        slots = leader.slots if leader and leader.slots else workspace.settings.slots
        board = load_board(connection, str(workspace.root), slots=slots, autonomous=autonomous)
        stored = requests.unanswered(connection) if autonomous else []
    taken = Snapshot(board, leader, time.time())
    if leader and taken.is_watched:
        _take_notes(board, leader, taken.at)
    else:
        for dataset in board.datasets.values():
            _glance(board, dataset, taken.at)
    recipes = Recipes(board.root)
    for task in board.tasks.values():
        task.recipe = recipes.of(task.job) if task.memory.success else None
    for request in stored:
        if isinstance(request.wish, Work):
            claims.open_request(board, request)
    board.advance(taken.at)
    return taken


def _take_notes(board: Board, leader: Leader, now: float) -> None:
    for text, dataset in board.datasets.items():
        if text in leader.unsettled:
            board.unsettle(dataset, now, leader.unsettled[text] or "it keeps changing")
        board.report_error(dataset, leader.errors.get(text))
    for task in board.tasks.values():
        task.withheld = leader.withheld.get(task.name, {})


def _glance(board: Board, dataset: Dataset, now: float) -> None:
    """See what changed while nothing was watching, reading no file whose size gives it away."""
    if not dataset.name.is_local or not (look := looks.from_outside(board, dataset)):
        return
    known = dataset.memory.members
    try:
        survey = look.survey()
        resized = {
            path: _unread(status)
            for path, status in survey.suspects.items()
            if path not in known or known[path].size_bytes != status.st_size
        }
        survey.suspects = {p: s for p, s in survey.suspects.items() if p not in resized}
        sighting: Sighting = look.sight(survey)
    except OSError as error:
        board.report_error(dataset, files.unreadable(error))
        return
    maker = Maker(now, f"{dataset.name.text} changed")
    board.observe(dataset, replace(sighting, changes=sighting.changes | resized), maker)


def _unread(status: os.stat_result) -> Member:
    return Member("0", status.st_size, files.stamp(status), trusted=False)
