"""Hours, days, ISO weeks and months on a wall clock: the time in a partition."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from scheduler.core.errors import RefusedError

FIRST_YEAR, LAST_YEAR = 1900, 2999


class Grain(IntEnum):
    """Finest first. A member's name is its placeholder."""

    hour = 1
    date = 2
    week = 3
    month = 4


#: How a period is written in a partition's name, and in a path unless a format is given.
FORMATS = {
    Grain.hour: "%Y-%m-%dT%H",
    Grain.date: "%Y-%m-%d",
    Grain.week: "%G-W%V",
    Grain.month: "%Y-%m",
}

_SPELLINGS = {
    Grain.hour: r"(?P<Y>\d{4})[-/.]?(?P<m>\d\d)[-/.]?(?P<d>\d\d)[T /]?(?P<H>\d\d)(:00){0,2}",
    Grain.date: r"(?P<Y>\d{4})(?P<s>[-/.]|(?=\d{4}$))(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
    Grain.week: r"(?P<G>\d{4})-?W(?P<V>\d\d?)",
    Grain.month: r"(?P<Y>\d{4})([-/.]|(?=\d\d$))(?P<m>\d\d?)",
}


class Period(NamedTuple):
    #: Wall-clock time, without a zone: the hour that a clock change repeats is one period.
    start: datetime
    grain: Grain

    @property
    def text(self) -> str:
        return _spelled(self)

    @property
    def end(self) -> datetime:
        return self.shifted(1).start

    def shifted(self, steps: int, zone: tzinfo | None = None) -> "Period":
        """With a `zone`, an hour that its clocks skip is not counted."""
        start, grain = self
        if grain is Grain.month:
            year, month = divmod(start.year * 12 + start.month - 1 + steps, 12)
            return Period(start.replace(year=year, month=month + 1), grain)
        if grain is not Grain.hour or zone is None:
            hours = {Grain.hour: 1, Grain.date: 24, Grain.week: 168}[grain]
            return Period(start + timedelta(hours=hours * steps), grain)
        period, direction = self, 1 if steps > 0 else -1
        for _ in range(abs(steps)):
            while not (period := period.shifted(direction)).exists_in(zone):
                pass
        return period

    def exists_in(self, zone: tzinfo) -> bool:
        last = self.end - timedelta(minutes=1)
        return self.grain is not Grain.hour or any(
            moment.replace(tzinfo=zone).astimezone(UTC).astimezone(zone).hour == moment.hour
            for moment in (self.start, last)
        )

    def within(self, grain: Grain, zone: tzinfo | None = None) -> list["Period"]:
        """The periods of another grain that share time with this one."""
        return [self] if grain is self.grain else list(span(self, self, grain, zone))


@lru_cache(maxsize=16384)
def _spelled(period: Period) -> str:
    return period.start.strftime(FORMATS[period.grain])


def containing(moment: datetime, grain: Grain) -> Period:
    start = moment.replace(minute=0, second=0, microsecond=0, tzinfo=None, fold=0)
    if grain is not Grain.hour:
        start = start.replace(hour=0)
    if grain is Grain.week:
        start -= timedelta(days=start.weekday())
    return Period(start.replace(day=1) if grain is Grain.month else start, grain)


def just_ended(at: float, grain: Grain, zone: tzinfo) -> Period:
    """The last whole period before a moment: at 02:00 on the 5th, the day is the 4th."""
    return containing(datetime.fromtimestamp(at, zone), grain).shifted(-1, zone)


def span(first: Period, last: Period, grain: Grain, zone: tzinfo | None) -> Iterator[Period]:
    period, end = containing(first.start, grain), last.end
    while period.start < end:
        if zone is None or period.exists_in(zone):
            yield period
        period = period.shifted(1)


def from_numbers(numbers: dict[str, int], grain: Grain) -> Period | None:
    """From strftime's letters and their values. None if there is no such time."""
    try:
        if grain is Grain.week:
            start = datetime.fromisocalendar(numbers["G"], numbers["V"], 1)
        else:
            year = numbers["Y"] if "Y" in numbers else 2000 + numbers["y"]
            day, hour = numbers.get("d", 1), numbers.get("H", 0)
            start = datetime(year, numbers["m"], day, hour)  # noqa: DTZ001
    except ValueError:
        return None
    return containing(start, grain) if FIRST_YEAR <= start.year <= LAST_YEAR else None


def try_parse(text: str) -> Period | None:
    """A period written year first, with any usual separator or none."""
    for grain, spelling in _SPELLINGS.items():
        if match := re.fullmatch(spelling, text.strip(), re.ASCII | re.IGNORECASE):
            numbers = {key: int(n) for key, n in match.groupdict().items() if key != "s"}
            return from_numbers(numbers, grain)
    return None


def parse_any(text: str) -> Period:
    if period := try_parse(text):
        return period
    if any(re.fullmatch(s, text.strip(), re.ASCII | re.IGNORECASE) for s in _SPELLINGS.values()):
        raise RefusedError(
            f'"{text}" is not a date in the calendar. Check it: the order is year, month, day.'
        )
    raise RefusedError(
        f'"{text}" is not a date. Write the year first: 2027-01-04, or 2027-01, 2027-W01 or '
        "2027-01-04T05."
    )
