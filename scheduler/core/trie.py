"""Finding the names that share data with one name, without trying them all."""

from typing import Generic, TypeVar

from scheduler.core.names import Name

T = TypeVar("T")


class Trie(Generic[T]):
    """Values under names, filed by the names' plain leading segments."""

    __slots__ = ("_children", "_entries")

    def __init__(self) -> None:
        self._children: dict[str, Trie[T]] = {}
        self._entries: list[tuple[Name, T]] = []

    def add(self, name: Name, value: T) -> None:
        node = self
        for segment in name.base:
            if (child := node._children.get(segment)) is None:
                child = node._children[segment] = Trie()
            node = child
        node._entries.append((name, value))

    def overlapping(self, *names: Name) -> list[T]:
        """Each value once."""
        found = {
            value: None
            for name in names
            for other, value in self._above_and_below(name.base)
            if other is name or name.overlaps(other)
        }
        return list(found)

    def _above_and_below(self, base: tuple[str, ...]) -> list[tuple[Name, T]]:
        node, entries = self, []
        for segment in base:
            entries += node._entries
            if (child := node._children.get(segment)) is None:
                return entries
            node = child
        below = [node]
        while below:
            node = below.pop()
            entries += node._entries
            below += node._children.values()
        return entries
