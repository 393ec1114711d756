"""Lineage that was found, under the names that the workspace knows things by."""

from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from scheduler.core.findings import End, Link, Sighted


class Found(NamedTuple):
    links: list[Link]
    nodes: list[Sighted]

    def at(self, when: float | None) -> "Found":
        """As it was then, or with None as it is now."""
        if when is None:
            return Found([link for link in self.links if link.until is None], self.nodes)
        links = [link for link in self.links if link.since <= when < (link.until or when + 1)]
        nodes = [
            each._replace(gone_at=None) if when < (each.gone_at or 0) else each
            for each in self.nodes
            if each.since <= when
        ]
        return Found(links, nodes)


class Renaming:
    """A table gets one name whoever saw it, and a job none that a registered one has."""

    def __init__(self, dataset_name: Callable[[str], str], registered: Container[str]) -> None:
        self.dataset_name = dataset_name
        self._registered = registered

    def found(self, links: Iterable[Link], nodes: Iterable[Sighted]) -> Found:
        # The oldest first, since the first spelling of a table becomes its name.
        by_age = sorted(nodes, key=lambda each: each.since)
        renamed = [each._replace(node=self._end(each.node)) for each in by_age]
        return Found(self.links(links), renamed)

    def links(self, links: Iterable[Link]) -> list[Link]:
        return [Link(self._end(link.start), self._end(link.end), *link[2:]) for link in links]

    def _end(self, end: End) -> End:
        if end.kind == "dataset":
            return End("dataset", self.dataset_name(end.name), end.column)
        return end._replace(name=imported_name(end.name, self._registered))


def imported_name(job: str, registered: Container[str]) -> str:
    return f"{job} (imported)" if job in registered else job
