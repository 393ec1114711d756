"""Which partition a probe means, in the spellings that databases and listings give."""

import re
from contextlib import suppress
from datetime import datetime
from urllib.parse import unquote

from scheduler.core import periods
from scheduler.core.names import ANY_DEPTH, Name
from scheduler.core.partitions import Partition, Template
from scheduler.core.periods import Grain, Period


def partition_called(template: Template, name: Name, said: str) -> Partition | None:
    """From `20270104`, `ymd=20270104`, `2027-01-04 00:00:00/eu`, a folder's path or the like."""
    # A query gives the columns that the name fixes, too: `region=eu/day={date}`.
    fixed = [segment for segment in name.base[2:] if "=" in segment]
    keyed = [str(segment) for segment in name.pattern if segment is not ANY_DEPTH]
    values = _values(said, fixed, keyed)
    if fixed and len(values) == len(fixed) + len(keyed):
        if values[: len(fixed)] != [segment.partition("=")[2] for segment in fixed]:
            return None
        values = values[len(fixed) :]
    for path in (said, "/".join(map(_as_segment, keyed, values))):
        if (partition := template.bind(path)) and template.is_complete(partition):
            return partition
    return _from_values(template, values)


def _values(said: str, fixed: list[str], keyed: list[str]) -> list[str]:
    """In the name's order. Where they come with their columns, any others are passed over."""
    parts = [part.partition("=") for part in said.strip("/").split("/")]
    given = {column.lower(): value for column, equals, value in parts if equals}
    columns = [segment.partition("=")[0].lower() for segment in (*fixed, *keyed)]
    for wanted in (columns, columns[len(fixed) :]):
        if all(column in given for column in wanted):
            return [given[column] for column in wanted]
    return [value or whole for whole, _, value in parts]


def _as_segment(pattern: str, value: str) -> str:
    column, equals, rest = pattern.rpartition("=")
    # A column of numbers has no leading zeros, and may have been read as floating point.
    if not rest.replace("[0-9]", "") and (number := re.fullmatch(r"(\d+)(\.0)?", value)):
        digits = rest.count("[0-9]")
        value = number[1].zfill(digits) if digits <= 2 else number[1]
    return f"{column}{equals}{value}"


def _from_values(template: Template, values: list[str]) -> Partition | None:
    """Where the time is not in the name's own format, as when a query gives a date."""
    free = template.free_as_written
    if not template.grain:
        is_whole = len(values) == len(free)
        return Partition(None, tuple(sorted(zip(free, values, strict=True)))) if is_whole else None
    # The time may have slashes of its own.
    length = len(values) - len(free)
    for start in range(len(free) + 1) if length > 0 else ():
        if period := _period("/".join(values[start : start + length]), template.grain):
            rest = values[:start] + values[start + length :]
            return Partition(period, tuple(sorted(zip(free, rest, strict=True))))
    return None


def _period(value: str, grain: Grain) -> Period | None:
    """The period that holds a time, such as `date_trunc` gives."""
    text = unquote(value)  # Hive escapes colons
    if period := periods.try_parse(text):
        is_within = period.grain is grain or period.grain <= min(grain, Grain.date)
        return periods.containing(period.start, grain) if is_within else None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        if periods.FIRST_YEAR <= moment.year <= periods.LAST_YEAR:
            return periods.containing(moment, grain)
    return None
