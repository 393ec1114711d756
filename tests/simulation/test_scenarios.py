"""Random scenarios. SIMULATION_RUNS=5000 plays more seeds, and SIMULATION_SEED=123 just one."""

import os

import pytest

from tests.simulation.scenarios import Scenario

_SEEDS_PER_TEST = 100


def batches():
    if seed := os.environ.get("SIMULATION_SEED"):
        return [range(int(seed), int(seed) + 1)]
    seeds = range(int(os.environ.get("SIMULATION_RUNS", "300")))
    return [seeds[first : first + _SEEDS_PER_TEST] for first in seeds[::_SEEDS_PER_TEST]]


@pytest.mark.parametrize("seeds", batches(), ids=lambda seeds: f"{seeds[0]}-{seeds[-1]}")
def test_every_property_holds(seeds):
    for seed in seeds:
        scenario = Scenario(seed)
        try:
            scenario.play()
        except Exception as error:
            print(*scenario.world.trace, sep="\n")
            error.add_note(f"Replay it with SIMULATION_SEED={seed} pytest {__file__}")
            raise


def test_a_seed_always_tells_the_same_story():
    for seed in range(10):
        first, second = Scenario(seed), Scenario(seed)
        first.play()
        second.play()
        assert first.world.trace == second.world.trace
