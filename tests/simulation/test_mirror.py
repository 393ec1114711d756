"""A copy that follows the commits says what one that is loaded afresh would."""

import os
from random import Random

import pytest

from scheduler.core import mirror
from scheduler.core.decisions import Failed, Running, Start
from scheduler.core.reasons import explain
from scheduler.core.records import Leader
from tests.simulation.holds import HeldPartitionScenario, HeldScenario
from tests.simulation.partitioned.scenarios import PartitionScenario
from tests.simulation.scenarios import Scenario

RUNS = int(os.environ.get("SIMULATION_RUNS", 12))


class Onlooker:
    """Looks after some commits and not after others, as the server does."""

    def __init__(self, world, seed):
        self.comparisons = 0
        self._world, self._random = world, Random(seed)
        self._save, world.store.save = world.store.save, self._saved
        self._board, self._notes, self._journals = None, None, []

    def _saved(self, journal):
        self._save(journal)
        self._journals.append(journal)
        if journal and self._random.random() < 0.5:
            self._compare()

    def _compare(self):
        store = self._world.store
        notes = Leader(0, "up", 0, withheld=self._world.leader.board.agenda.gate.withheld())
        if self._board and self._board.definitions is store.definitions:
            mirror.follow(self._board, store.touched_by(self._journals))
            self.comparisons += 1
        else:
            self._board, self._notes = store.load_board(self._world.slots, True), None
        kept, fresh = self._board, store.load_board(self._world.slots, True)
        self._decide(kept, self._notes, notes)
        self._decide(fresh, None, notes)
        self._notes, self._journals = notes, []
        assert self._said(kept, fresh.tasks.keys()) == self._said(fresh, fresh.tasks.keys())
        # Like the leader's board, it may still hold partitions that have nothing to do.
        for task in (task for key, task in kept.tasks.items() if key not in fresh.tasks):
            assert not isinstance(task.decision, Running | Start | Failed), task.label

    def _decide(self, board, before, notes):
        mirror.take_notes(board, before, notes, self._world.now)
        mirror.take_requests(board, self._world.store.unanswered())
        board.advance(self._world.now)

    def _said(self, board, keys):
        said = {}
        for task in (board.tasks[key] for key in keys & board.tasks.keys()):
            status = explain(task, board.queue, self._world.now)
            # Only the one that has followed knows which task was ready first, and it can follow
            # a missing partition further upstream.
            may_differ = status.state == "queued" or board.wiring.families
            said[task.label] = status.state if may_differ else status
        return {label: status for label, status in said.items() if status != "ok"}


@pytest.mark.parametrize(
    ("scenario_type", "runs"),
    [
        (Scenario, RUNS),
        (PartitionScenario, RUNS),
        (HeldScenario, RUNS // 2),
        (HeldPartitionScenario, RUNS // 3),
    ],
)
def test_a_mirror_agrees_with_a_fresh_board(scenario_type, runs):
    for seed in range(runs):
        scenario = scenario_type(seed)
        onlooker = Onlooker(scenario.world, seed)
        scenario.play()
        assert onlooker.comparisons, seed
