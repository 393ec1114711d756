"""Which partitions an external run has written, where a dataset's name does not say."""

from collections.abc import Sequence
from datetime import tzinfo

from scheduler.core import periods
from scheduler.core.names import MAX_VALUE_BYTES
from scheduler.core.partitions import Partition, Template
from scheduler.core.periods import Grain, Period
from scheduler.core.units import utf8_size
from scheduler.lineage.openlineage.events import parse_time

#: Hive's way to spread a time over columns, with strftime's letter for each.
_TIME_COLUMNS = {"year": "Y", "month": "m", "day": "d", "hour": "H"}


def completed(
    template: Template,
    named: Partition,
    subsets: Sequence[dict[str, str]],
    nominal: Sequence[str],
    zones: Sequence[tzinfo],
) -> list[Partition]:
    """With the keys that the name lacks, from the subsets or else the nominal time, if they can."""
    found = []
    for values in subsets or [{}]:
        free = tuple((key, values[key]) for key in template.free if _is_segment(values.get(key)))
        period, grain = None, template.grain
        if grain:
            stated = _periods_in({k: v for k, v in values.items() if k not in template.free}, grain)
            # A range, or two dates, says that the run's own time is not the whole story.
            is_vague = bool(subsets) and not values
            candidates = stated or (set() if is_vague else _periods_of(nominal, grain, zones))
            period = candidates.pop() if len(candidates) == 1 else None
        found.append(Partition(named.period or period, free).merged(named))
    return found


def _is_segment(value: str | None) -> bool:
    if not value or utf8_size(value) > MAX_VALUE_BYTES:
        return False
    return value not in (".", "..") and not {"/", "\0"} & set(value)


def _periods_in(values: dict[str, str], grain: Grain) -> set[Period]:
    numbers = {
        letter: int(values[column])
        for column, letter in _TIME_COLUMNS.items()
        if values.get(column, "").isdecimal() and len(values[column]) <= 4
    }
    stated = [period for value in values.values() if (period := periods.try_parse(value))]
    if len(stated) == 1 and stated[0].grain is Grain.date:
        day = stated[0].start
        numbers |= {"Y": day.year, "m": day.month, "d": day.day}
    needed = {Grain.hour: "YmdH", Grain.month: "Ym"}.get(grain, "Ymd")
    if set(needed) <= set(numbers) and (hour := periods.from_numbers(numbers, Grain.hour)):
        stated = [hour]
    return {part for period in stated for part in period.within(grain)}


def _periods_of(nominal: Sequence[str], grain: Grain, zones: Sequence[tzinfo]) -> set[Period]:
    """The period that holds all of the interval, on the readers' clocks or else on its own."""
    try:
        start, end = parse_time(nominal[0]), parse_time(nominal[-1])
    except (IndexError, ValueError):
        return set()
    if not periods.FIRST_YEAR < start.year <= end.year < periods.LAST_YEAR:
        return set()
    for clocks in (zones, [start.tzinfo]):
        found = {
            period
            for zone in clocks
            for period in [periods.containing(start.astimezone(zone), grain)]
            if end.astimezone(zone).replace(tzinfo=None) <= period.end
        }
        if found:
            return found
    return set()
