"""Finding the names that share data with one name, without trying them all."""

from collections.abc import Iterator

from scheduler.core.names import Name


class Trie:
    """Names, filed under their plain leading segments."""

    __slots__ = ("_children", "_names")

    def __init__(self) -> None:
        self._children: dict[str, Trie] = {}
        self._names: list[Name] = []

    def add(self, name: Name) -> None:
        node = self
        for segment in name.base:
            if (child := node._children.get(segment)) is None:
                child = node._children[segment] = Trie()
            node = child
        node._names.append(name)

    def overlapping(self, name: Name) -> Iterator[Name]:
        return filter(name.overlaps, self._above_and_below(name.base))

    def _above_and_below(self, base: tuple[str, ...]) -> Iterator[Name]:
        node = self
        for segment in base:
            yield from node._names
            if (child := node._children.get(segment)) is None:
                return
            node = child
        below = [node]
        while below:
            node = below.pop()
            yield from node._names
            below += node._children.values()
