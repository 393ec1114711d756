"""The simulation can fail: with a rule cut out of the real code, its property turns red."""

import pytest

from scheduler.core import decisions, queue, scope
from scheduler.core.agenda import Agenda
from scheduler.core.board import Board
from scheduler.core.changes import Changes
from scheduler.core.clearances import Clearances
from scheduler.core.gate import Gate
from scheduler.core.holds import Holds
from scheduler.core.retries import next_attempt
from scheduler.core.versions import absorb
from tests.simulation.holds import HeldScenario
from tests.simulation.mutations import Mutation, first_violation, mutate
from tests.simulation.scenarios import Scenario

MUTATIONS = {
    "readers are not told of a new version": Mutation(
        "converges", Changes._tell_readers, "agenda.reconsider(reader)", "pass"
    ),
    "a join does not wait for its branches": Mutation(
        "once per change", Agenda._tell_readers, "Signal(decision.busy,", "Signal(False,"
    ),
    "every write is a new version": Mutation(
        "stops early", absorb, "known.digest == seen.digest", "False"
    ),
    "versions are read after the run": Mutation(
        "read before launch", Board.finish, "dict(run.read)", "task.live_versions()"
    ),
    "there are no locks": Mutation(
        "no torn reads", queue.Queue._data_obstacle, "rival is not task", "False"
    ),
    "joins do not hold sources back": Mutation(
        "no starvation", Gate._offer, "if group.holders:", "if False:"
    ),
    "the newest ready task goes first": Mutation(
        "no starvation", queue.Queue.add, "self.turn", "-self.turn", first_seed=370
    ),
    "an open file is read": Mutation(
        "whole files", queue.Queue._data_obstacle, "in task.files_read()", "in ()"
    ),
    "a failure blocks nothing": Mutation(
        "failure holds", decisions.decide, "if task.is_blocked:", "if False:"
    ),
    "retries never run out": Mutation(
        "failure holds", next_attempt, "run.attempt > job.retries", "False"
    ),
    "a rerun covers only what it names": Mutation(
        "one rerun", scope.scope_of, "_below(wiring, task)", "()"
    ),
    "a torn join is not marked": Mutation(
        "joins agree", Board.start, "mixed=bool(torn)", "mixed=False"
    ),
    "pools have no limit": Mutation(
        "slots and pools", queue.Queue._limit_on, "pool is not None", "False"
    ),
}
HOLD_MUTATIONS = {
    "a hold is not passed on": Mutation(
        "holds stop", Agenda._tell_readers, "failures, holds)", "failures)"
    ),
    "readers do not wait for checks": Mutation(
        "checks come first", queue.Queue._data_obstacle, "if task.unchecked:", "if False:"
    ),
    "a failed check holds nothing": Mutation(
        "checks come first", Holds.set, "reader.heed(dataset)", "pass"
    ),
    "a ruling wakes no reader": Mutation(
        "goes quiet", Clearances.review, "board.agenda.reconsider(reader)", "pass"
    ),
}


@pytest.mark.parametrize("mutation", MUTATIONS.values(), ids=MUTATIONS)
def test_the_simulation_notices_when(monkeypatch, mutation):
    mutate(monkeypatch, mutation.function, mutation.old, mutation.new)
    assert first_violation(Scenario, mutation.breaks, mutation.first_seed) == mutation.breaks


@pytest.mark.parametrize("mutation", HOLD_MUTATIONS.values(), ids=HOLD_MUTATIONS)
def test_the_simulation_of_holds_notices_when(monkeypatch, mutation):
    mutate(monkeypatch, mutation.function, mutation.old, mutation.new)
    assert first_violation(HeldScenario, mutation.breaks, mutation.first_seed) == mutation.breaks
