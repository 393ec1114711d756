"""A cron expression in words, with its next times."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

from scheduler.core.cron import in_words, parse_cron, parse_zone, times_after
from scheduler.core.errors import at
from scheduler.operations.access import needs
from scheduler.operations.definitions.zones import local_zone
from scheduler.operations.moments import parse_moment


class Preview(NamedTuple):
    words: str
    times: list[datetime]


@needs("viewer")
def preview(written: str, timezone: str | None, start: str | None, count: int) -> Preview:
    expression = parse_cron(written)
    with at("--timezone"):
        zone = ZoneInfo(local_zone() if timezone is None else parse_zone(timezone))
    with at("--from"):
        after = datetime.now(zone) if start is None else parse_moment(start, zone)
    instants = islice(times_after(expression, zone.key, after.timestamp()), count)
    times = [datetime.fromtimestamp(instant, zone) for instant in instants]
    return Preview(f"{in_words(expression)} ({zone.key})", times)
