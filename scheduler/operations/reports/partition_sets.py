"""All the partitions of one job or dataset: those on the board over those in the store."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core import periods
from scheduler.core.errors import RefusedError, at
from scheduler.core.partitions import template_of
from scheduler.core.periods import Grain, Period
from scheduler.core.rosters import Roster
from scheduler.core.selections import time_range
from scheduler.operations.reports import states
from scheduler.operations.snapshot import Snapshot
from scheduler.store import resting_partitions
from scheduler.store.resting_partitions import StoredPartitions

MOST_PERIODS = 2500

#: Those that need attention come first.
_ORDER = (*states.PRESSING, "present", "expired")


class Partitioning(Struct, frozen=True):
    grain: Literal["hour", "date", "week", "month"] | None
    #: The keys that are not times.
    keys: tuple[str, ...]
    #: The first and last periods that have a partition.
    first: str | None
    last: str | None


class PeriodSummary(Struct, frozen=True, gc=False):
    period: str
    #: That of the partition that most needs attention.
    state: str
    counts: dict[str, int]


@dataclass(frozen=True)
class Search:
    """Which partitions are wanted: from one time to another, and with some text in their names."""

    start: str | None = None
    end: str | None = None
    text: str = ""


@dataclass(frozen=True)
class Partitions:
    """All that one job or dataset has. Most are only counted, and never leave the store."""

    grain: Grain | None
    keys: tuple[str, ...]
    #: All that are at rest, and the same by state.
    resting: StoredPartitions
    by_state: Mapping[str, StoredPartitions]
    #: The state of each that the scheduler has in hand, which overrules the store.
    active: Mapping[str, str] = field(default_factory=dict)
    #: Those of the active ones that the store has as at rest.
    also_stored: frozenset[str] = frozenset()

    def described(self, connection: Connection) -> Partitioning:
        known = [*self.active]
        if self.grain:
            stored = self.resting.having(self.grain, self.keys)
            known += stored.names(connection, 1) + stored.names(connection, 1, backwards=True)
        times = sorted(map(_period_of, known)) if self.grain and known else [None]
        grain = self.grain.name if self.grain else None
        return Partitioning(grain, self.keys, times[0], times[-1])  # type: ignore[arg-type]

    def by_period(self, connection: Connection, search: Search) -> list[PeriodSummary]:
        span = self._span(search)
        assert span
        assert self.grain
        if span[0].start + MOST_PERIODS * (span[0].end - span[0].start) < span[1].end:
            raise RefusedError(f"that is over {MOST_PERIODS:,} periods. Take fewer at a time.")
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        overruled = Counter(map(_period_of, self.also_stored))
        for state, stored in self._stored(span).items():
            for period, count in stored.count_by_period(connection, self.grain).items():
                counts[period][state] = max(0, count - overruled[period])
        for partition, state in self._active(span).items():
            counts[_period_of(partition)][state] += 1
        found = ((period, +counts[period]) for period in sorted(counts))
        return [PeriodSummary(p, min(each, key=_ORDER.index), each) for p, each in found if each]

    def listed(self, connection: Connection, search: Search, rows: slice) -> dict[str, str]:
        """The state of each, by state and then by name."""
        span = self._span(search)
        found: dict[str, str] = {}
        most = rows.stop + len(self.also_stored)
        for state, stored in self._stored(span).items():
            names = stored.containing(search.text).names(connection, most)
            found |= dict.fromkeys(names, state)
        found |= {p: s for p, s in self._active(span).items() if search.text.lower() in p.lower()}
        return dict(sorted(found.items(), key=lambda row: (_ORDER.index(row[1]), row[0]))[rows])

    def _span(self, search: Search) -> tuple[Period, Period] | None:
        if search.start is None and search.end is None:
            return None
        with at("from and to"):
            if not self.grain:
                raise RefusedError("its partitions have no time. List them without a range.")
            if search.start is None or search.end is None:
                raise RefusedError("a range has two ends. Give both.")
            first, last = time_range(f"{search.start}..{search.end}")
        end = last.end - timedelta(minutes=1)
        return periods.containing(first.start, self.grain), periods.containing(end, self.grain)

    def _stored(self, span: tuple[Period, Period] | None) -> dict[str, StoredPartitions]:
        return {
            state: (stored.between(*span) if span else stored).having(self.grain, self.keys)
            for state, stored in self.by_state.items()
        }

    def _active(self, span: tuple[Period, Period] | None) -> Mapping[str, str]:
        if not span:
            return self.active
        first, last = (period.text for period in span)
        return {p: state for p, state in self.active.items() if first <= _period_of(p) <= last}


def of_job(taken: Snapshot, roster: Roster) -> Partitions | None:
    layout, definition = roster.layout, roster.definition
    if not layout.is_partitioned:
        return None
    active = {row.partition: row.state for row in states.rows_of(taken, roster) if row.partition}
    done = {task.key.partition for task in roster.tasks.values() if task.memory.standing == "done"}
    resting = resting_partitions.done_tasks(definition.job_id)
    by_state = {"paused" if definition.paused else "ok": resting}
    also_stored = frozenset(done & active.keys())
    return Partitions(layout.grain, layout.free, resting, by_state, active, also_stored)


def of_dataset(declared: str) -> Partitions | None:
    if not (template := template_of(declared)):
        return None
    by_state = {
        "present": resting_partitions.of_dataset(declared, present=True),
        "expired": resting_partitions.of_dataset(declared, present=False),
    }
    return Partitions(
        template.grain, template.free, resting_partitions.of_dataset(declared), by_state
    )


def _period_of(partition: str) -> str:
    return partition.partition("/")[0]
