"""Cron expressions and the instants that they name, as Debian's cron reads them.

cronsim finds the matching wall-clock times. Placing them in a zone is done here, because around a
clock change cronsim can repeat an instant, go back, or step over half an hour.
"""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from math import inf
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from scheduler.core.errors import RefusedError, nearest

_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
#: Cron takes a larger jump, such as across the date line, for a correction, and makes up nothing.
_LARGEST_CLOCK_CHANGE_S = 3 * 3600
_ANY_DAY = datetime(2000, 1, 1)  # noqa: DTZ001 - a wall-clock time


class _Field(NamedTuple):
    name: str
    values: str
    #: What cronsim takes beyond crontab's own forms.
    extras: str = ""


_FIELDS = (
    _Field("minute", "0 to 59"),
    _Field("hour", "0 to 23"),
    _Field("day of month", "1 to 31"),
    _Field("month", "1 to 12 or jan to dec"),
    _Field("weekday", "0 to 7 (both are Sunday) or sun to sat", r"|\w{1,3}#\d"),
)
_TERM = r"(\*|\w{1,9}(-\w{1,9})?)(/\d{1,9})?"


@lru_cache(maxsize=1024)
def parse_cron(text: str) -> str:
    """A valid expression, with one space between its fields."""
    expression = " ".join(text.split())
    if expression.startswith("@"):
        return _macro(expression.lower())
    parts = expression.split()
    if len(parts) != len(_FIELDS):
        remedy = "There is none for seconds or years." if len(parts) > 5 else "Put it in quotes."
        raise RefusedError(
            f'"{expression}" should have five fields, not {len(parts)}: minute, hour, day of '
            f'month, month and weekday, like "30 2 * * mon-fri". {remedy}'
        )
    for position, part in enumerate(parts):
        for term in part.split(","):
            if not _is_valid(term, position):
                field = _FIELDS[position]
                raise RefusedError(
                    f'the {field.name} field of "{expression}" {_fault(term, position)}'
                )
    if not _ever_fires(expression):
        raise RefusedError(
            f'"{expression}" never fires: no date has that day of month, month and weekday. '
            "Choose a day that the month has, or L for its last."
        )
    return expression


def parse_zone(text: str) -> str:
    """The IANA name of a time zone, as its database spells it."""
    # Listing every zone opens 600 files, so a name that looks right is simply tried.
    if re.fullmatch(r"UTC|[A-Z][a-z]+(/[A-Z][a-z]+(_[A-Z][a-z]+)*)+", text):
        with suppress(LookupError, OSError, ValueError):
            return ZoneInfo(text).key
    zones = _zones()
    wanted = text.strip().replace(" ", "_").casefold()
    if wanted in zones:
        return zones[wanted]
    in_city = [name for key, name in zones.items() if key.endswith(f"/{wanted}")]
    otherwise = "Write its IANA name, like Asia/Seoul, America/New_York or UTC."
    # The nearest name to UTC+9 is Etc/GMT+9, which is nine hours *behind* UTC.
    candidates = [] if re.search(r"[+-]\d", wanted) else zones.values()
    remedy = nearest(min(in_city, key=len, default=wanted), candidates, otherwise)
    raise RefusedError(f'there is no time zone "{text}". {remedy}')


def times_after(expression: str, zone: str, after: float) -> Iterator[float]:
    """The times, in epoch seconds, strictly after `after` and strictly increasing."""
    for instant in _instants(five_fields(expression), ZoneInfo(zone), after):
        if instant > after:
            after = instant
            yield instant


def last_time(expression: str, zone: str, after: float, until: float) -> float | None:
    """The latest time in (after, until]. It bisects, since millions may lie between."""

    def first_after(moment: float) -> float:
        return next(times_after(expression, zone, moment), inf)

    latest = None
    while (following := first_after(after)) <= until:
        middle = (following + until) / 2
        if (later := first_after(middle)) <= until:
            latest = after = later
        else:
            latest = after = following
            until = middle
    return latest


def in_words(expression: str) -> str:
    """Such as "At 02:00 every day"."""
    from cronsim import CronSim

    return CronSim(five_fields(expression), _ANY_DAY).explain()


def five_fields(expression: str) -> str:
    """A valid expression, with a macro such as @daily spelled out."""
    return _MACROS.get(expression, expression)


def _instants(expression: str, zone: ZoneInfo, after: float) -> Iterator[float]:
    """In order, but with repeats, and beginning a little early."""
    minute, hour, *_ = expression.split()
    has_fixed_time = not minute.startswith("*") and not hour.startswith("*")
    second_pass: deque[float] = deque()
    for wall in _wall_times(expression, _lowest_wall_time(zone, after)):
        # By the offsets before and after a clock change. Away from one, they are equal.
        old, new = (wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
        while second_pass and second_pass[0] < old:
            yield second_pass.popleft()
        if old <= new:
            yield old
            if old < new and (not has_fixed_time or new - old > _LARGEST_CLOCK_CHANGE_S):
                second_pass.append(new)
        elif has_fixed_time and old - new < _LARGEST_CLOCK_CHANGE_S:
            yield _end_of_gap(wall, zone)


def _wall_times(expression: str, after: datetime) -> Iterator[datetime]:
    from cronsim import CronSim

    try:
        yield from CronSim(expression, after)
    except OverflowError:
        return  # the calendar ends with the year 9999


def _lowest_wall_time(zone: ZoneInfo, moment: float) -> datetime:
    """The clock at `moment`, set back already if the time that it shows is about to repeat."""
    utc = datetime.fromtimestamp(moment // 1, UTC)
    offset = utc.astimezone(zone).replace(fold=1).utcoffset()
    assert offset is not None
    return utc.replace(tzinfo=None) + offset


def _end_of_gap(skipped: datetime, zone: ZoneInfo) -> float:
    wall = skipped.replace(tzinfo=zone)
    while wall.timestamp() > wall.replace(fold=1).timestamp():
        wall += timedelta(minutes=1)
    return wall.timestamp()


def _macro(word: str) -> str:
    if word == "@reboot":
        raise RefusedError(
            "@reboot names no time. For a command that should keep running, use "
            "`sched register --streaming`. Leave one that runs once at boot to cron or systemd."
        )
    if word not in _MACROS:
        remedy = nearest(word, _MACROS, f"Write one of {', '.join(_MACROS)}, or five fields.")
        raise RefusedError(f'"{word}" is not a schedule. {remedy}')
    return word


def _is_valid(term: str, position: int) -> bool:
    # cronsim lets odd forms such as */2/3 through, and fails an assertion on others.
    if not re.fullmatch(_TERM + _FIELDS[position].extras, term, re.ASCII | re.IGNORECASE):
        return False
    return _ever_fires(" ".join(term if i == position else "*" for i in range(len(_FIELDS))))


def _fault(term: str, position: int) -> str:
    if not term:
        return "has a stray comma. Remove it, and any space after it."
    if re.search(r"/0+$", term):
        return f'has a step of zero in "{term}". Write a step of 1 or more, like */5.'
    ends = re.fullmatch(r"(\w+)-(\w+)(/\d+)?", term)
    if ends and _is_valid(f"{ends[2]}-{ends[1]}", position):
        example = "Sunday is also 7, as in 5-7" if position == 4 else "Split it, like 10-12,1-2"
        return f'has the range "{term}", which runs backwards. {example}.'
    return (
        f'cannot be "{term}". Write * or {_FIELDS[position].values}, '
        "or a list (1,5), range (1-5) or step (*/5) of those."
    )


def _ever_fires(expression: str) -> bool:
    from cronsim import CronSimError

    try:
        return any(_wall_times(expression, _ANY_DAY))
    except CronSimError:
        return False


@cache
def _zones() -> dict[str, str]:
    # "localtime" would mean another zone on each machine.
    return {name.casefold(): name for name in sorted(available_timezones() - {"localtime"})}
