"""Repeating a measurement, as far as there is time."""

from collections.abc import Callable
from statistics import median_low

from benchmarks.tools import Cost

#: One that has taken this long in all is not repeated, since noise hardly matters to it.
_ENOUGH_S = 1.0


def median_of(repeat: int, trial: Callable[[], Cost]) -> Cost:
    costs = [trial()]
    while len(costs) < repeat and sum(cost.seconds for cost in costs) < _ENOUGH_S:
        costs.append(trial())
    return median_low(costs)
