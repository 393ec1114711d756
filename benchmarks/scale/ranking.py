"""Presents the costs at each size as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

from benchmarks.history import SIZES
from benchmarks.tools import Cost

_FASTEST_GROWING = 20
#: The growth of anything quicker than this, even at the largest size, is mostly noise.
_NOTICEABLE_S = 0.02

Costs = Mapping[str, Sequence[Cost]]


def tables(costs: Costs) -> Iterator[str]:
    slowest = sorted(costs, key=lambda label: -costs[label][-1].seconds)
    yield from _table("Slowest first", slowest, costs)
    noticeable = (label for label in costs if costs[label][-1].seconds > _NOTICEABLE_S)
    growing = sorted(noticeable, key=lambda label: -_growth(costs[label]))
    yield from _table("Growing fastest", growing[:_FASTEST_GROWING], costs)


def _table(title: str, labels: Sequence[str], costs: Costs) -> Iterator[str]:
    yield f"\n| {title} | {' | '.join(map(str, SIZES))} | The last step |"
    yield f"|---|{'--:|' * (len(SIZES) + 1)}"
    for label in labels:
        cells = " | ".join(map(_cell, costs[label]))
        yield f"| {label} | {cells} | {_growth(costs[label]):.1f}x |"


def _growth(costs: Sequence[Cost]) -> float:
    return costs[-1].seconds / costs[-2].seconds


def _cell(cost: Cost) -> str:
    memory = f", {cost.peak_bytes / 2**20:.0f} MB" if cost.peak_bytes else ""
    return f"{cost.seconds * 1000:,.0f} ms{memory}"
