"""When a check or a profile is next due. Their cron times are in this machine's zone."""

from functools import lru_cache
from math import inf

from scheduler.core.cron import times_after
from scheduler.core.cron_times import CORRECTION_S
from scheduler.operations.definitions.zones import local_zone


def believable_until(now: float) -> float:
    """A later time was taken from a clock that has since been put right, and counts for nothing."""
    return now + CORRECTION_S


def next_time(cron: str, now: float, *marks: float) -> float:
    """The first after the latest of the `marks`, such as when it last ran."""
    since = max((mark for mark in marks if mark <= believable_until(now)), default=0.0)
    return _first_after(cron, local_zone(), since)


@lru_cache(maxsize=16384)
def _first_after(cron: str, zone: str, after: float) -> float:
    return next(times_after(cron, zone, after), inf)
