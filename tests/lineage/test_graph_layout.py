import random
from collections import defaultdict
from itertools import pairwise

import pytest

from scheduler.lineage.layout import lay_out
from scheduler.lineage.layout.heights import ROW

CARD_HEIGHT = 44


def laid_out(*links, count=0):
    return lay_out(max([count, *(max(link) + 1 for link in links)]), links)


def random_links(seed, count, *, cycles=False):
    chance = random.Random(seed)
    pairs = {tuple(chance.sample(range(count), 2)) for _ in range(count * 3 // 2)}
    return sorted(pairs if cycles else {tuple(sorted(pair)) for pair in pairs})


def assert_nothing_overlaps(layout):
    columns = defaultdict(list)
    for column, height in zip(layout.columns, layout.heights, strict=True):
        columns[column].append(height)
    for heights in columns.values():
        assert all(lower - upper >= ROW - 1 for upper, lower in pairwise(sorted(heights)))
    for (start, _), lane in layout.lanes.items():
        for column, height in enumerate(lane, layout.columns[start] + 1):
            assert all(abs(height - other) > CARD_HEIGHT / 2 for other in columns[column])


def test_a_chain_is_straight():
    layout = laid_out((2, 0), (0, 3), (3, 1))
    assert (layout.columns, layout.heights) == ([1, 3, 0, 2], [0, 0, 0, 0])


def test_a_source_stands_next_to_its_first_reader():
    assert laid_out((0, 1), (1, 2), (2, 3), (4, 3)).columns[4] == 2


def test_a_shuffled_tree_has_no_crossings():
    names = random.Random(1).sample(range(31), 31)
    links = [(names[(child - 1) // 2], names[child]) for child in range(1, 31)]
    columns, heights, _ = laid_out(*links)
    for a, b in links:
        below = (d for c, d in links if columns[c] == columns[a] and heights[c] > heights[a])
        assert all(heights[d] > heights[b] for d in below)


@pytest.mark.parametrize("seed", range(20))
def test_edges_point_right_and_go_round_the_nodes(seed):
    links = random_links(seed, 40)
    layout = laid_out(*links, count=40)
    assert_nothing_overlaps(layout)
    for start, end in links:
        passed = layout.columns[end] - layout.columns[start] - 1
        assert passed == len(layout.lanes.get((start, end), []))


@pytest.mark.parametrize("seed", range(10))
def test_cycles_are_laid_out_too(seed):
    links = random_links(seed, 30, cycles=True)
    layout = laid_out(*links, (3, 3), count=30)
    assert_nothing_overlaps(layout)
    assert all(layout.columns[start] != layout.columns[end] for start, end in links)


def test_a_cycle_is_cut_where_it_comes_back():
    assert laid_out((3, 2), (2, 1), (1, 0), (0, 2)).columns == [3, 2, 1, 0]


def test_the_same_graph_gives_the_same_picture():
    links = tuple(random_links(7, 300))
    assert lay_out.__wrapped__(300, links) == lay_out.__wrapped__(300, links)


def test_separate_nodes_are_packed_in_rows():
    layout = laid_out(count=200)
    assert_nothing_overlaps(layout)
    assert 5 < max(layout.columns) < 20


def test_small_parts_go_below_a_tall_one_and_leave_it_the_width():
    layout = laid_out(*((source, 0) for source in range(1, 500)), (500, 501), (502, 503))
    assert max(layout.columns) == 1


def test_a_very_long_chain_and_a_very_wide_join_are_laid_out():
    assert set(laid_out(*pairwise(range(10_000))).heights) == {0}
    assert_nothing_overlaps(laid_out(*((source, 0) for source in range(1, 5001))))
