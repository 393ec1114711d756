"""The last step of a layout: heights that keep chains straight and links short."""

from bisect import bisect
from graphlib import TopologicalSorter
from itertools import pairwise

from scheduler.lineage.layout.layers import Layers

#: The height that a node takes up, with the room around it.
ROW = 60
_LANE = 14

#: Rounds of settling, times slots, that one part may take.
_EFFORT = 16_000
_MOST_ROUNDS = 40

#: For each block, the blocks that touch it on one side, and how far off they must stay.
_Gaps = dict[int, dict[int, float]]


def heights(layers: Layers) -> list[int]:
    """For each slot, from 0 down. Slots are tied into level blocks, which then settle."""
    block_of = _blocks(layers)
    above, below = _gaps(layers, block_of)
    order = list(TopologicalSorter(above).static_order())
    linked: dict[int, list[int]] = {block: [] for block in order}
    for slot, block in enumerate(block_of):
        beside = (block_of[other] for other in layers.before[slot] + layers.after[slot])
        linked[block] += [other for other in beside if other != block]
    levels = dict.fromkeys(order, 0.0)
    for _ in range(min(_MOST_ROUNDS, 2 + _EFFORT // len(block_of)) if order[1:] else 0):
        for block, others in linked.items():
            if others:
                levels[block] = sum(map(levels.__getitem__, others)) / len(others)
        # Both of these keep every gap, and so does their mean.
        down, up = _pushed(levels, order, above, 1), _pushed(levels, order[::-1], below, -1)
        levels = {block: (down[block] + up[block]) / 2 for block in order}
    top = min(levels.values())
    return [round(levels[block] - top) for block in block_of]


def _blocks(layers: Layers) -> list[int]:
    """For each slot, the leftmost that it is level with. No two ties cross."""
    ranks = layers.ranks()
    block_of = list(range(len(ranks)))

    def middle(slots: list[int]) -> int | None:
        return sorted(slots, key=ranks.__getitem__)[len(slots) // 2] if len(slots) % 2 else None

    for position, column in enumerate(layers.columns):
        lanes = [
            (slot, other)
            for slot in column
            for other in layers.after[slot]
            if layers.is_lane(slot) and layers.is_lane(other)
        ]
        chains = [
            (slot, end)
            for slot in column
            if (end := middle(layers.after[slot])) is not None
            and layers.column_of[end] == position + 1
            and middle(layers.before[end]) == slot
        ]
        chains.sort(key=lambda tie: len(layers.after[tie[0]]) + len(layers.before[tie[1]]))
        tied = [(-1, -1), (len(ranks), len(ranks))]
        for slot, other in lanes + chains:
            place = bisect(tied, (ranks[slot], ranks[other]))
            (left_over, right_over), (left_under, right_under) = tied[place - 1 : place + 1]
            if left_over < ranks[slot] < left_under and right_over < ranks[other] < right_under:
                tied.insert(place, (ranks[slot], ranks[other]))
                block_of[other] = block_of[slot]
    return block_of


def _gaps(layers: Layers, block_of: list[int]) -> tuple[_Gaps, _Gaps]:
    above: _Gaps = {block: {} for block in block_of}
    below: _Gaps = {block: {} for block in block_of}
    for column in layers.columns:
        for pair in pairwise(column):
            upper, lower = (block_of[slot] for slot in pair)
            gap = sum(_LANE if layers.is_lane(slot) else ROW for slot in pair) / 2
            above[lower][upper] = below[upper][lower] = max(gap, above[lower].get(upper, 0))
    return above, below


def _pushed(wanted: dict[int, float], order: list[int], gaps: _Gaps, way: int) -> dict[int, float]:
    """Each block where it wants to be, or as far down (1) or up (-1) as those before it demand."""
    levels: dict[int, float] = {}
    for block in order:
        level = wanted[block]
        for other, gap in gaps[block].items():
            if way * (level - levels[other]) < gap:
                level = levels[other] + way * gap
        levels[block] = level
    return levels
