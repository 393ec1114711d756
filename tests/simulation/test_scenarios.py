"""Random scenarios. SIMULATION_RUNS=5000 plays more seeds, and SIMULATION_SEED=123 just one."""

import os

import pytest

from tests.simulation.holds import HeldPartitionScenario, HeldScenario
from tests.simulation.partitioned.scenarios import PartitionScenario
from tests.simulation.scenarios import Scenario

_SEEDS_PER_TEST = 100
#: Each kind of scenario, and how many seeds of it are played by default.
_KINDS = {
    "plain": (Scenario, 200),
    "partitioned": (PartitionScenario, 80),
    "held": (HeldScenario, 30),
    "held-partitioned": (HeldPartitionScenario, 10),
}


def batches(default_runs):
    if seed := os.environ.get("SIMULATION_SEED"):
        return [range(int(seed), int(seed) + 1)]
    seeds = range(int(os.environ.get("SIMULATION_RUNS", default_runs)))
    return [seeds[first : first + _SEEDS_PER_TEST] for first in seeds[::_SEEDS_PER_TEST]]


@pytest.mark.parametrize(
    ("scenario_type", "seeds"),
    [
        pytest.param(scenario_type, seeds, id=f"{kind}-{seeds[0]}-{seeds[-1]}")
        for kind, (scenario_type, runs) in _KINDS.items()
        for seeds in batches(runs)
    ],
)
def test_every_property_holds(scenario_type, seeds):
    for seed in seeds:
        scenario = scenario_type(seed)
        try:
            scenario.play()
        except Exception as error:
            print(*scenario.world.trace, sep="\n")
            error.add_note(f"Replay it with SIMULATION_SEED={seed} pytest {__file__}")
            raise


@pytest.mark.parametrize("scenario_type", [Scenario, PartitionScenario])
def test_a_seed_always_tells_the_same_story(scenario_type):
    for seed in range(5):
        first, second = scenario_type(seed), scenario_type(seed)
        first.play()
        second.play()
        assert first.world.trace == second.world.trace
