"""Crontab's times for APScheduler, whose own cron trigger reads the same fields differently."""

from datetime import UTC, datetime
from math import inf, nextafter

from apscheduler.triggers.base import BaseTrigger

from scheduler.core.cron import times_after


class CronTrigger(BaseTrigger):  # type: ignore[misc]  # APScheduler has no types
    __slots__ = ("expression", "zone")

    def __init__(self, expression: str, zone: str) -> None:
        self.expression = expression
        self.zone = zone

    def get_next_fire_time(
        self, previous_fire_time: datetime | None, now: datetime
    ) -> datetime | None:
        if previous_fire_time is None:
            after = nextafter(now.timestamp(), -inf)  # a time that is exactly now counts
        else:
            # One ring stands for all that were missed, of which there may be millions.
            after = max(previous_fire_time.timestamp(), now.timestamp())
        instant = next(times_after(self.expression, self.zone, after), None)
        # In UTC: Python compares two times of one zone by the wall clock, even inside a fold.
        return None if instant is None else datetime.fromtimestamp(instant, UTC)

    def __repr__(self) -> str:
        return f"CronTrigger({self.expression!r}, {self.zone!r})"
