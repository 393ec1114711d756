"""Finding the names that share data with one name, without trying them all."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from scheduler.core.names import Name, Segment, plain_ends, segments_meet

T = TypeVar("T")


class Trie(Generic[T]):
    """Values under names, filed by the names' segments as far as the first `**`."""

    __slots__ = ("_by_ends", "_children", "_entries", "_has_wildcards")

    def __init__(self) -> None:
        self._children: dict[Segment, Trie[T]] = {}
        self._entries: list[tuple[Name, T]] = []
        self._has_wildcards = False
        #: Made when a wildcard first has to be compared with the children.
        self._by_ends: _ByEnds | None = None

    def add(self, name: Name, value: T) -> None:
        node = self
        for segment in name.leading_segments():
            node = node._children.get(segment) or node._add_child(segment)
        node._entries.append((name, value))

    def overlapping(self, *names: Name) -> list[T]:
        """Each value once."""
        found = {
            value: None
            for name in names
            for other, value in self._above_and_below(name.leading_segments())
            if other is name or name.overlaps(other)
        }
        return list(found)

    def _add_child(self, segment: Segment) -> "Trie[T]":
        self._children[segment] = Trie()
        self._has_wildcards |= not isinstance(segment, str)
        if self._by_ends:
            self._by_ends.add(segment)
        return self._children[segment]

    def _above_and_below(self, segments: Iterable[Segment]) -> list[tuple[Name, T]]:
        nodes, entries = [self], []
        for segment in segments:
            above, nodes = nodes, []
            for node in above:
                entries += node._entries
                if node._has_wildcards or not isinstance(segment, str):
                    nodes += node._children_meeting(segment)
                elif child := node._children.get(segment):
                    nodes.append(child)
        while nodes:
            node = nodes.pop()
            entries += node._entries
            nodes += node._children.values()
        return entries

    def _children_meeting(self, segment: Segment) -> "list[Trie[T]]":
        self._by_ends = self._by_ends or _ByEnds(self._children)
        likely = self._by_ends.like(segment)
        return [self._children[other] for other in likely if segments_meet(segment, other)]


class _ByEnds:
    """Segments by the plain text that they begin and end with. Two that meet agree in both."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._starts, self._ends = _Sorted(), _Sorted()
        for segment in segments:
            self.add(segment)

    def add(self, segment: Segment) -> None:
        start, end = plain_ends(segment)
        self._starts.add(start, segment)
        self._ends.add(end[::-1], segment)

    def like(self, segment: Segment) -> Iterator[Segment]:
        """Those that agree with it at the end that tells more."""
        start, end = plain_ends(segment)
        by_start, by_end = self._starts.spans(start), self._ends.spans(end[::-1])
        is_start_rarer = sum(map(len, by_start)) <= sum(map(len, by_end))
        side, spans = (self._starts, by_start) if is_start_rarer else (self._ends, by_end)
        return (side.segments[position] for span in spans for position in span)


class _Sorted:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self.segments: list[Segment] = []

    def add(self, text: str, segment: Segment) -> None:
        position = bisect_right(self._texts, text)
        self._texts.insert(position, text)
        self.segments.insert(position, segment)

    def spans(self, text: str) -> list[range]:
        """The positions of the texts that this one begins with, and of those that begin with it."""
        texts, length = self._texts, len(text)
        shorter = (text[:cut] for cut in range(length))
        last = bisect_right(texts, text, key=lambda other: other[:length])
        return [
            *(range(bisect_left(texts, each), bisect_right(texts, each)) for each in shorter),
            range(bisect_left(texts, text), last),
        ]
