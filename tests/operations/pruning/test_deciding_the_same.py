"""Random histories, pruned at random moments. PRUNING_RUNS=200 plays more seeds."""

import os
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from scheduler.operations.workspace import Workspace
from tests.operations.pruning.twins import Twins
from tests.simulation.holds import HeldScenario
from tests.simulation.partitioned.scenarios import PartitionScenario
from tests.simulation.scenarios import Scenario

#: In these, a run outlives files of the folder that it read, and a gather some of its versions.
_FIRST_SEEDS = {Scenario: 0, HeldScenario: 0, PartitionScenario: 2}


@pytest.mark.both_stores
@pytest.mark.parametrize("scenario_type", _FIRST_SEEDS)
def test_a_pruned_store_decides_and_tells_the_same_as_its_twin(
    scenario_type, tmp_path, monkeypatch
):
    """The simulation's referee also judges all that runs, by a scheduler on the pruned store."""
    removed = Counter()
    first = _FIRST_SEEDS[scenario_type]
    for seed in range(first, first + int(os.environ.get("PRUNING_RUNS", "1"))):
        print(f"seed {seed}")
        workspaces = [Workspace(tmp_path / f"{n}-{seed}", tmp_path) for n in ("pruned", "whole")]
        for workspace in workspaces:
            workspace.create()
        with closing(workspaces[0].store), closing(workspaces[1].store):
            twins = Twins(*workspaces, Random(seed), passes_per_commit=0.04)
            play(scenario_type, seed, twins, monkeypatch)
        removed.update(sum(map(Counter, twins.removed), Counter()))
    assert {"runs", "versions", "events"} <= removed.keys()


def play(scenario_type, seed, twins, monkeypatch):
    with monkeypatch.context() as patches:
        patches.setattr("tests.simulation.world.Store", lambda: twins)
        scenario = scenario_type(seed)
        twins.world = scenario.world
        twins.pruned.store.clock = twins.whole.store.clock = lambda: scenario.world.now
        scenario.play()
        twins.prune()
