"""Where to draw the nodes of any directed graph, so that it reads from left to right.

Each connected part is put in layers, ordered to cross few edges, straightened, and packed beside
the others. The same graph always gives the same picture.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from scheduler.lineage.layout.heights import ROW, heights
from scheduler.lineage.layout.layers import Layers, Link, layered
from scheduler.lineage.layout.ordering import untangle

#: Parts are packed towards the shape of a screen, which shows about this many rows to a column.
_ROWS_PER_COLUMN = 2.2


class Layout(NamedTuple):
    columns: list[int]
    #: A node takes up `ROW`.
    heights: list[int]
    #: The heights at which a link passes the columns between its ends, from left to right.
    lanes: dict[Link, list[int]]


class _Part(NamedTuple):
    layers: Layers
    heights: list[int]

    @property
    def width(self) -> int:
        return len(self.layers.columns)

    @property
    def height(self) -> int:
        return max(self.heights) + ROW


@lru_cache(maxsize=32)
def lay_out(count: int, links: tuple[Link, ...]) -> Layout:
    """Nodes are numbers below `count`. The answer is shared, so it must not be changed."""
    parts = []
    for layers in layered(count, links):
        untangle(layers)
        parts.append(_Part(layers, heights(layers)))
    parts.sort(key=lambda part: -len(part.layers.nodes))
    layout = Layout([0] * count, [0] * count, {})
    for (layers, own), (left, top) in zip(parts, _packed(parts), strict=True):
        for slot, node in enumerate(layers.nodes):
            layout.columns[node] = left + layers.column_of[slot]
            layout.heights[node] = top + own[slot]
        for link, slots in layers.lanes.items():
            layout.lanes[link] = [top + own[slot] for slot in slots]
    return layout


def _packed(parts: Sequence[_Part]) -> list[tuple[int, int]]:
    """The top left corner of each, on shelves that are filled in turn."""
    # Room beside the largest part would only make it smaller on the screen.
    area = sum(part.width * part.height / ROW for part in parts[1:])
    room = max([sqrt(area / _ROWS_PER_COLUMN), *(part.width for part in parts)])
    corners = []
    left = top = bottom = 0
    for part in parts:
        if left + part.width > room:
            left, top = 0, bottom + ROW // 2
        corners.append((left, top))
        left, bottom = left + part.width, max(bottom, top + part.height)
    return corners
