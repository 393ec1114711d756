"""Finding the names that share data with one name, without trying them all."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from scheduler.core.names import Name, Segment
from scheduler.core.siblings import Siblings

T = TypeVar("T")


class Trie(Generic[T]):
    """Values under names, filed by the names' segments as far as the first `**`."""

    __slots__ = ("_children", "_entries", "_has_wildcards", "_siblings")

    def __init__(self) -> None:
        self._children: dict[Segment, Trie[T]] = {}
        self._entries: list[tuple[Name, T]] = []
        self._has_wildcards = False
        #: Made when a wildcard first has to be compared with the children.
        self._siblings: Siblings[Segment] | None = None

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
        if self._siblings:
            self._siblings.add(segment)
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
        self._siblings = self._siblings or Siblings(self._children)
        return [self._children[other] for other in self._siblings.meeting(segment)]
