"""Random histories, pruned at random moments. PRUNING_RUNS=200 plays more seeds."""

import os
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from scheduler.operations.workspace import Workspace
from tests.pruning.twins import Twins
from tests.simulation.holds import HeldScenario
from tests.simulation.partitioned.scenarios import PartitionScenario
from tests.simulation.scenarios import Scenario

#: By store: how many seeds of each kind are played by default.
_RUNS = {"sqlite": 2, "postgresql": 1}


@pytest.mark.both_stores
@pytest.mark.parametrize("scenario_type", [Scenario, HeldScenario, PartitionScenario])
def test_a_pruned_store_decides_and_tells_the_same_as_its_twin(
    scenario_type, store_kind, tmp_path, monkeypatch
):
    """The simulation's referee also judges all that runs, by a scheduler on the pruned store."""
    removed = Counter()
    for seed in range(int(os.environ.get("PRUNING_RUNS", _RUNS[store_kind]))):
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
