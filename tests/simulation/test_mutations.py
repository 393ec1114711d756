"""The simulation can fail: with a rule cut out of the real code, its property turns red."""

import __future__

import inspect
import textwrap
from collections.abc import Callable
from typing import NamedTuple

import pytest

from scheduler.core import decisions, queue, scope
from scheduler.core.agenda import Agenda
from scheduler.core.board import Board
from scheduler.core.gate import Gate
from scheduler.core.retries import next_attempt
from scheduler.core.versions import absorb
from tests.simulation.referee import ViolationError
from tests.simulation.scenarios import Scenario

_MOST_SEEDS = 500


class Mutation(NamedTuple):
    breaks: str
    function: Callable
    old: str
    new: str


MUTATIONS = {
    "readers are not told of a new version": Mutation(
        "converges", Board._appear, "self.agenda.reconsider(reader)", "pass"
    ),
    "a join does not wait for its branches": Mutation(
        "once per change", Agenda._tell_readers, "_Signal(decision.busy,", "_Signal(False,"
    ),
    "every write is a new version": Mutation(
        "stops early", absorb, "known.digest == seen.digest", "False"
    ),
    "versions are read after the run": Mutation(
        "read before launch", Board.finish, "dict(run.read)", "task.live_versions()"
    ),
    "there are no locks": Mutation(
        "no torn reads", queue.Queue._data_obstacle, "in _rivals(task)", "in ()"
    ),
    "joins do not hold sources back": Mutation(
        "no starvation", Gate.changed_outside, "if group.holders:", "if False:"
    ),
    "the newest ready task goes first": Mutation(
        "no starvation", queue.Queue.add, "self._turn", "-self._turn"
    ),
    "an open file is read": Mutation(
        "whole files", queue.Queue._data_obstacle, "in task.reads", "in ()"
    ),
    "a failure blocks nothing": Mutation(
        "failure holds", decisions.decide, "if task.failed_above:", "if False:"
    ),
    "retries never run out": Mutation(
        "failure holds", next_attempt, "run.attempt > job.retries", "False"
    ),
    "a rerun covers only what it names": Mutation(
        "one rerun", scope.scope_of, "task.downstream", "()"
    ),
    "branches are not compared": Mutation(
        "joins agree", Gate.torn_sources, "torn.append(source)", "pass"
    ),
    "pools have no limit": Mutation(
        "slots and pools", queue.Queue._is_full, "pool is not None", "False"
    ),
}


def mutate(monkeypatch, function, old, new):
    """Swap the function's code, which reaches every module that has imported it."""
    source = textwrap.dedent(inspect.getsource(function))
    assert old in source, f"{function.__qualname__} no longer says {old!r}. Update the mutation."
    flags, scratch = __future__.annotations.compiler_flag, {}
    exec(
        compile(source.replace(old, new), "<mutant>", "exec", flags), function.__globals__, scratch
    )
    monkeypatch.setattr(function, "__code__", scratch[function.__name__].__code__)


def first_violation(rule):
    for seed in range(_MOST_SEEDS):
        try:
            Scenario(seed, judged={rule}).play()
        except ViolationError as violation:
            return violation.rule
    return None


@pytest.mark.parametrize("mutation", MUTATIONS.values(), ids=MUTATIONS)
def test_the_simulation_notices_when(monkeypatch, mutation):
    mutate(monkeypatch, mutation.function, mutation.old, mutation.new)
    assert first_violation(mutation.breaks) == mutation.breaks
