"""The second step of a layout: an order within each column that crosses few links."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Mapping

from scheduler.lineage.layout.layers import Layers

#: Up to so many pairs of links that meet, it pays to try several orders and count crossings.
_SMALL = 6000
_SWEEPS_WHEN_SMALL = 6
_SWEEPS_WHEN_LARGE = 5


def untangle(layers: Layers) -> None:
    """Fill `layers.columns`."""
    slots = range(len(layers.column_of))
    _fill(layers, slots)
    if sum(len(layers.before[slot] + layers.after[slot]) ** 2 for slot in slots) > _SMALL:
        for _ in range(_SWEEPS_WHEN_LARGE):
            _sweep(layers)
        return
    best, fewest = layers.columns, crossings(layers)
    for start in (slots, _depth_first(layers)):
        _fill(layers, start)
        for _ in range(_SWEEPS_WHEN_SMALL if fewest else 0):
            _sweep(layers)
            _swap_neighbours(layers)
            _uncross_chains(layers)
            if (count := crossings(layers)) < fewest:
                best, fewest = [list(column) for column in layers.columns], count
    layers.columns = best


def crossings(layers: Layers) -> int:
    ranks, count = layers.ranks(), 0
    for column in layers.columns:
        reached: list[int] = []
        for slot in column:
            for rank in sorted(ranks[other] for other in layers.after[slot]):
                count += len(reached) - bisect_right(reached, rank)
                insort(reached, rank)
    return count


def _fill(layers: Layers, slots: Iterable[int]) -> None:
    layers.columns = [[] for _ in range(max(layers.column_of) + 1)]
    for slot in slots:
        layers.columns[layers.column_of[slot]].append(slot)


def _depth_first(layers: Layers) -> list[int]:
    """An order in which a tree has no crossings."""
    seen: dict[int, None] = {}
    todo = [0]
    while todo:
        if (slot := todo.pop()) not in seen:
            seen[slot] = None
            todo += reversed(layers.after[slot] + layers.before[slot])
    return list(seen)


def _sweep(layers: Layers) -> None:
    """Sort each column by the mean place of its neighbours, leftwards and then rightwards."""
    # As shares of a column's length, since a link without a lane may span columns of any length.
    places = [0.0] * len(layers.column_of)

    def note(column: list[int]) -> None:
        for rank, slot in enumerate(column):
            places[slot] = (rank + 0.5) / len(column)

    for column in layers.columns:
        note(column)
    for columns, sides in ((layers.columns[::-1], layers.after), (layers.columns, layers.before)):
        for column in columns:
            means = {
                slot: sum(map(places.__getitem__, sides[slot])) / len(sides[slot])
                for slot in column
                if sides[slot]
            }
            _sort_among_themselves(column, means)
            note(column)


def _uncross_chains(layers: Layers) -> None:
    """A job and its only output read as one thing, so such pairs keep their order at any cost."""
    ranks = layers.ranks()
    for column in layers.columns:
        parents = {slot: layers.before[slot][0] for slot in column if len(layers.before[slot]) == 1}
        places = {
            slot: ranks[parent]
            for slot, parent in parents.items()
            if len(layers.after[parent]) == 1 and not layers.is_lane(slot)
        }
        _sort_among_themselves(column, places)
        for rank, slot in enumerate(column):
            ranks[slot] = rank


def _sort_among_themselves(column: list[int], places: Mapping[int, float]) -> None:
    """The slots that are given no place stay where they are."""
    moved = iter(sorted(places, key=places.__getitem__))
    column[:] = [next(moved) if slot in places else slot for slot in column]


def _swap_neighbours(layers: Layers) -> None:
    ranks = layers.ranks()

    def gain(upper: int, lower: int) -> int:
        return sum(
            (ranks[a] > ranks[b]) - (ranks[a] < ranks[b])
            for side in (layers.before, layers.after)
            for a in side[upper]
            for b in side[lower]
        )

    for column in layers.columns:
        for rank in (*range(len(column) - 1), *reversed(range(len(column) - 2))):
            upper, lower = column[rank : rank + 2]
            if gain(upper, lower) > 0:
                column[rank : rank + 2] = lower, upper
                ranks[lower], ranks[upper] = rank, rank + 1
