"""Holding back changes of fast sources, so that joins neither starve nor mix versions.

A join waits until nothing above it is busy. A source that changes faster than the pipeline
runs would keep something busy for ever. So once a change is released to a source's readers,
each join below them holds further changes back until it has had its run.

Nothing here is stored: a restart releases everything.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from scheduler.core.records import Versions
from scheduler.core.tasks import Dataset, Task, reach

#: How often joins send a group back to a newer version before they run as `mixed`. They share
#: this count, since a count for each would multiply down a line of joins and starve its end.
MAX_REALIGNMENTS = 2
#: A cron clock is a source too. This stands for it in `Task.withheld`.
CLOCK = ""


@dataclass(slots=True)
class _Release:
    turn: int
    realignments: int = 0


@dataclass(slots=True, eq=False)
class _Group:
    """Direct readers of one source whose paths meet downstream."""

    source: str
    readers: list[Task]
    below: set[Task]
    holders: set[Task] = field(default_factory=set)


class Gate:
    def __init__(self, reconsider: Callable[[Task], None]) -> None:
        self._reconsider = reconsider
        self._turn = 0
        self._released: dict[tuple[str, Task], _Release] = {}
        self._held: dict[_Group, None] = {}
        #: The turn since which each join has been waiting for its next run to end.
        self._waiting: dict[Task, int] = {}
        #: The readers whose last success read an older version of something.
        self._behind: dict[Task, set[Dataset]] = {}
        #: The sources that changed under each reader's last run, which may have read either.
        self._in_doubt: dict[Task, list[Dataset]] = {}
        #: Tasks known to be neither, with none above them that is. A search upstream ends there.
        self._in_step: set[Task] = set()

    def next_turn(self) -> None:
        self._turn += 1

    def changed_outside(self, source: Dataset, previous_number: int) -> None:
        readers = [r for r in source.readers if r.reacts and r.feeds.get(source)]
        self._offer(source.key, readers, previous_number)

    def struck(self, task: Task) -> None:
        self._offer(CLOCK, [task], 0)

    def release(self, source: Dataset) -> None:
        for group in [group for group in self._held if group.source == source.key]:
            self._release(group, realignments=0)

    def waits(self, join: Task) -> None:
        self._waiting.setdefault(join, self._turn)

    def served(self, join: Task) -> None:
        """The join's run has ended, or it has nothing to wait for."""
        if self._waiting.pop(join, None) is None:
            return
        for group in list(self._held):
            group.holders.discard(join)
            if not group.holders:
                self._release(group, realignments=0)

    def withheld(self) -> dict[str, Versions]:
        return {r.label: dict(r.withheld) for group in self._held for r in group.readers}

    def admit(self, task: Task) -> None:
        """It has come onto the board, perhaps above tasks that are there already."""
        self._suspect(task.downstream)
        self.track(task, task.triggers)

    def track(self, reader: Task, sources: Iterable[Dataset]) -> None:
        """Note whether the reader's last success is behind on these sources."""
        behind = self._behind.pop(reader, set())
        for source in sources if reader.reacts and reader.job.rule != "all" else ():
            is_behind = reader.last_read.get(source.key, source.number) != source.number
            (behind.add if is_behind and reader.feeds.get(source) else behind.discard)(source)
        if behind:
            self._behind[reader] = behind
            self._suspect([reader])

    def torn_sources(self, join: Task) -> list[Dataset]:
        """The sources of which the join's branches last read different versions."""
        if not (self._behind and join.is_join) or self._is_in_step_above(join):
            return []
        above = reach(join.upstream, lambda task: task.triggered_by)
        suspects = {source for reader in above for source in self._behind.get(reader, ())}
        versions = defaultdict(set)
        for source in suspects:
            for reader in source.readers:
                if (
                    reader.reacts
                    and reader.feeds.get(source)
                    and (reader is join or reader in above)
                ):
                    read = source.number if reader is join else reader.last_read.get(source.key)
                    versions[source].add(read)
        torn = (source for source, read in versions.items() if len(read - {None}) > 1)
        return sorted(torn, key=lambda source: source.key)

    def note_doubt(self, reader: Task, read: Versions) -> None:
        self._in_doubt.pop(reader, None)
        if changed := [
            source
            for source in reader.triggers
            if len(source.readers) > 1
            and (source.unsettled_since or read.get(source.key, 0) != source.number)
        ]:
            self._in_doubt[reader] = changed
            self._suspect([reader])

    def doubtful_sources(self, join: Task) -> list[Dataset]:
        """Those that changed while one of its branches was running, and that another reads too."""
        if not (self._in_doubt and join.is_join) or self._is_in_step_above(join):
            return []
        above = reach(join.upstream, lambda task: task.triggered_by)
        suspects = {source for reader in above for source in self._in_doubt.get(reader, ())}
        above.add(join)
        shared = (source for source in suspects if len(above.intersection(source.readers)) > 1)
        return sorted(shared, key=lambda source: source.key)

    def realign(self, join: Task) -> bool:
        """Release what its branches disagree on. If so, the join should wait for them."""
        torn = {source.key for source in self.torn_sources(join)} if self._held else ()
        realigned = False
        for group in [g for g in self._held if g.source in torn and join in g.below]:
            used = max(self._last_release(group.source, r).realignments for r in group.readers)
            if used < MAX_REALIGNMENTS:
                self._release(group, used + 1)
                realigned = True
        return realigned

    def _is_in_step_above(self, join: Task) -> bool:
        """Remembered, or one paused job anywhere would have each join walk all above it."""
        known = self._in_step
        if known.issuperset(join.upstream):
            return True
        above = reach(join.upstream, lambda task: () if task in known else task.triggered_by)
        if any(task in self._behind or task in self._in_doubt for task in above):
            return False
        known |= above
        return True

    def _suspect(self, tasks: Sequence[Task]) -> None:
        """They, and all below them, are no longer known to be in step."""
        known = self._in_step
        if not known.isdisjoint(tasks):
            known -= reach(tasks, lambda task: task.downstream if task in known else ())

    def _offer(self, source: str, readers: Sequence[Task], previous_number: int) -> None:
        """Release a change to each group of readers that no join below them holds."""
        free = [reader for reader in readers if source not in reader.withheld]
        could_be_held = self._waiting and any((source, r) in self._released for r in free)
        for group in _groups(source, free) if could_be_held else [_Group(source, free, set())]:
            turn = max((self._last_release(source, r).turn for r in group.readers), default=-1)
            group.holders = {j for j in group.below if self._waiting.get(j, turn + 1) <= turn}
            if source == CLOCK:
                group.holders -= set(readers)  # it would hold back the time that it waits on
            for reader in group.readers:
                if group.holders:
                    reader.withheld[source] = previous_number
                else:
                    self._released[source, reader] = _Release(self._turn)
            if group.holders:
                self._held[group] = None

    def _last_release(self, source: str, reader: Task) -> _Release:
        return self._released.get((source, reader)) or _Release(turn=-1)

    def _release(self, group: _Group, realignments: int) -> None:
        del self._held[group]
        for reader in group.readers:
            self._released[group.source, reader] = _Release(self._turn, realignments)
            del reader.withheld[group.source]
            self._reconsider(reader)


def _groups(source: str, readers: Sequence[Task]) -> list[_Group]:
    group_of: dict[Task, _Group] = {}

    def unclaimed_below(task: Task) -> Sequence[Task]:
        return () if task in group_of else task.downstream

    for reader in readers:
        if reader in group_of:
            group_of[reader].readers.append(reader)
            continue
        below = reach([reader], unclaimed_below)
        met = list({group_of[task]: None for task in below if task in group_of})
        group = max(met, key=lambda other: len(other.below), default=_Group(source, [], set()))
        group.readers.append(reader)
        for other in met:
            if other is not group:
                group.readers += other.readers
                below |= other.below
        group.below |= below
        group_of |= dict.fromkeys(below, group)
    return list({group_of[reader]: None for reader in readers})
