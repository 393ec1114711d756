"""Holding back changes of fast sources, so that joins neither starve nor mix versions.

A join waits until nothing above it is busy. A source that changes faster than the pipeline
runs would keep something busy for ever. So once a change is released to a source's readers,
each join below them holds further changes back until it has had its run.

Sets of tasks are bit masks over `Task.rank`. Nothing here is stored: a restart releases all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from scheduler.core.tasks import Dataset, Task

#: How often joins send a group back to a newer version before they run as `mixed`. They share
#: this count, since a count for each would multiply down a line of joins and starve its end.
MAX_REALIGNMENTS = 2


@dataclass(slots=True, eq=False)
class _Group:
    """Direct readers of one source whose paths meet downstream."""

    source: Dataset
    readers: list[Task]
    below: int
    released_turn: int = -1
    realignments: int = 0
    holders: set[Task] = field(default_factory=set)


class Gate:
    def __init__(self, tasks: Sequence[Task], reconsider: Callable[[Task], None]) -> None:
        self._tasks = tasks
        self._reconsider = reconsider
        self._turn = 0
        self._groups: dict[Dataset, list[_Group]] = {}
        self._held: dict[_Group, None] = {}
        #: The turn since which each join has been waiting for its next run to end.
        self._waiting: dict[Task, int] = {}
        #: For each source, the readers whose last success read an older version.
        self._behind: dict[Dataset, int] = {}
        for task in tasks:
            task.withheld = {}
            self.track(task, task.triggers)

    def next_turn(self) -> None:
        self._turn += 1

    def changed_outside(self, source: Dataset) -> None:
        """Release the source's new version to each group of readers that is not held."""
        for group in self._groups_of(source):
            if group in self._held:
                continue
            group.holders = {
                join
                for join, since in self._waiting.items()
                if since <= group.released_turn and group.below >> join.rank & 1
            }
            if group.holders:
                self._held[group] = None
                for reader in group.readers:
                    reader.withheld[source.name.text] = source.number - 1
            else:
                group.released_turn, group.realignments = self._turn, 0

    def release(self, source: Dataset) -> None:
        for group in self._groups.get(source, ()):
            if group in self._held:
                self._release(group)

    def waits(self, join: Task) -> None:
        self._waiting.setdefault(join, self._turn)

    def served(self, join: Task) -> None:
        """The join's run has ended, or it has nothing to wait for."""
        if self._waiting.pop(join, None) is None:
            return
        for group in list(self._held):
            group.holders.discard(join)
            if not group.holders:
                group.realignments = 0
                self._release(group)

    def withheld(self) -> dict[str, dict[str, int]]:
        return {r.name: dict(r.withheld) for group in self._held for r in group.readers}

    def track(self, reader: Task, sources: Sequence[Dataset]) -> None:
        """Note whether the reader's last success is behind on these sources."""
        for source in sources:
            if len(source.readers) < 2 or reader.job.rule != "any":
                continue
            lagging = self._behind.pop(source, 0) & ~(1 << reader.rank)
            if reader.last_read.get(source.name.text, source.number) != source.number:
                lagging |= 1 << reader.rank
            if lagging:
                self._behind[source] = lagging

    def torn_sources(self, join: Task) -> list[Dataset]:
        """The sources of which the join's branches last read different versions."""
        if not self._behind or not join.is_join:
            return []
        above = 0
        for writer in join.upstream:
            above |= self._branches[writer.rank]
        torn = []
        for source, lagging in self._behind.items():
            if lagging & above:
                versions = {
                    source.number if reader is join else reader.last_read.get(source.name.text)
                    for reader in _reacting(source)
                    if reader is join or above >> reader.rank & 1
                }
                if len(versions - {None}) > 1:
                    torn.append(source)
        return torn

    def realign(self, join: Task) -> bool:
        """Release what its branches disagree on. If so, the join should wait for them."""
        if not self._held:
            return False
        groups = [
            group
            for source in self.torn_sources(join)
            for group in self._groups_of(source)
            if group in self._held and group.below >> join.rank & 1
            if group.realignments < MAX_REALIGNMENTS
        ]
        for group in groups:
            group.realignments += 1
            self._release(group)
        return bool(groups)

    def _release(self, group: _Group) -> None:
        del self._held[group]
        group.released_turn = self._turn
        for reader in group.readers:
            del reader.withheld[group.source.name.text]
            self._reconsider(reader)

    def _groups_of(self, source: Dataset) -> list[_Group]:
        if source not in self._groups:
            groups: list[_Group] = []
            reached = 0
            for reader in _reacting(source):
                merged = _Group(source, [reader], self._below[reader.rank])
                if merged.below & reached:
                    for group in [group for group in groups if group.below & merged.below]:
                        groups.remove(group)
                        group.readers += merged.readers
                        group.below |= merged.below
                        merged = group
                reached |= merged.below
                groups.append(merged)
            self._groups[source] = groups
        return self._groups[source]

    @cached_property
    def _below(self) -> list[int]:
        """For each rank, that task and its descendants."""
        masks = [1 << task.rank for task in self._tasks]
        for task in reversed(self._tasks):
            for reader in task.downstream:
                masks[task.rank] |= masks[reader.rank]
        return masks

    @cached_property
    def _branches(self) -> list[int]:
        """For each rank, that task and the ancestors whose changes reach it: not through `uses`."""
        masks = [1 << task.rank for task in self._tasks]
        for task in self._tasks:
            for writer in task.triggered_by:
                masks[task.rank] |= masks[writer.rank]
        return masks


def _reacting(source: Dataset) -> list[Task]:
    return [r for r in source.readers if r.job.rule != "manual" and source in r.triggers]
