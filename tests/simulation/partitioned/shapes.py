"""Which files a task reads and writes, worked out without the scheduler's own templates.

A simulated name is `folder`, then perhaps `/{time}`, then perhaps `/{region}`.
"""

import re
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from tests.simulation.disk import is_uri

ANY = "*"
REGIONS = ("eu", "us")
#: Every day that a random scenario can touch.
CALENDAR = [str(date(2027, 1, 18) + timedelta(days)) for days in range(50)]

_NAME = re.compile(
    r"(\w+)(?:/\{(date|week|month)([-+]\d+)?(\.\.date([-+]\d+)?)?\})?(/\{region\})?/?"
)


class Slice(NamedTuple):
    """Values for the keys. Those that are lacking are empty."""

    time: str = ""
    region: str = ""

    @property
    def text(self):
        return "/".join(filter(None, [self.time, self.region and f"region={self.region}"]))


class Shape(NamedTuple):
    folder: str
    grain: str | None = None
    first: int = 0
    last: int = 0
    has_region: bool = False

    @property
    def is_keyed(self):
        return bool(self.grain or self.has_region)

    def path(self, at):
        time = [at.time or ANY] if self.grain else []
        return "/".join([self.folder, *time, *[at.region or ANY] * self.has_region])

    def members(self, at):
        """What a task reads of it, oldest first. A key that the task lacks is left open."""
        region = at.region * self.has_region
        if self.grain != "date" or not at.time:
            return [Slice(at.time if self.grain else "", region)]
        days = days_in(at.time)
        first, last = shifted(days[0], self.first), shifted(days[-1], self.last)
        count = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
        return [Slice(shifted(first, step), region) for step in range(count)]

    def slices(self):
        """All those that agree with the calendar."""
        times = {period_of(day, self.grain): None for day in CALENDAR} if self.grain else [""]
        return [Slice(t, r) for t in times for r in (REGIONS if self.has_region else [""])]


@cache
def shape_of(text):
    if is_uri(text):
        return Shape(text)
    folder, grain, first, window, last, region = _NAME.fullmatch(text).groups()
    return Shape(
        folder, grain, int(first or 0), int((last if window else first) or 0), bool(region)
    )


def keys_of(job):
    """A job's keys, as the shape of a dataset with one partition for each of its tasks."""
    texts = job.outputs + (job.inputs if job.each or not job.outputs else ())
    shapes = [shape_of(text) for text in texts]
    grain = next((shape.grain for shape in shapes if shape.grain), None)
    return Shape("", grain, has_region=any(shape.has_region for shape in shapes))


def slice_of(text):
    time, _, region = text.partition("region=")
    return Slice(time.rstrip("/"), region)


@cache
def shifted(day, days):
    return str(date.fromisoformat(day) + timedelta(days))


@cache
def period_of(day, grain):
    formats = {"date": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
    return date.fromisoformat(day).strftime(formats[grain])


@cache
def days_in(time):
    if len(time) == len(CALENDAR[0]):
        return [time]
    around = (shifted(CALENDAR[0], step) for step in range(-31, 365))
    return [day for day in around if period_of(day, "week" if "W" in time else "month") == time]
