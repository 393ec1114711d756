"""Cutting a rule out of the real code, and finding a seed that notices."""

import __future__

import inspect
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from tests.simulation.judge import ViolationError

_MOST_SEEDS = 500


class Mutation(NamedTuple):
    breaks: str
    function: Callable
    old: str
    new: str
    #: Where to begin looking, for one that few seeds show.
    first_seed: int = 0


def mutate(monkeypatch, function, old, new):
    """Swap the function's code, which reaches every module that has imported it."""
    source = textwrap.dedent(inspect.getsource(function))
    assert old in source, f"{function.__qualname__} no longer says {old!r}. Update the mutation."
    flags, scratch = __future__.annotations.compiler_flag, {}
    exec(
        compile(source.replace(old, new), "<mutant>", "exec", flags), function.__globals__, scratch
    )
    mutant = scratch[function.__name__]
    monkeypatch.setattr(function, "__code__", getattr(mutant, "fget", mutant).__code__)


def first_violation(scenario_type, rule, first_seed):
    for seed in range(first_seed, first_seed + _MOST_SEEDS):
        try:
            scenario_type(seed, judged={rule}).play()
        except ViolationError as violation:
            return violation.rule
    return None
