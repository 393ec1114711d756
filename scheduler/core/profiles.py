"""What a profile says of a dataset, and which columns and measures a user chose for it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct

from scheduler.core.fields import texts

#: Nulls are always counted, so choosing only them leaves out the others.
MEASURES = ("nulls", "range", "distinct", "samples")

#: What JSON cannot hold exactly is text: times, NaN, infinities and very long numbers.
Value = bool | int | float | str


class ColumnProfile(Struct, frozen=True):
    name: str
    type: str
    nulls: int
    min: Value | None = None
    max: Value | None = None
    distinct: int | None = None
    samples: list[Value] = []


class Profile(Struct, frozen=True, kw_only=True):
    id: int
    dataset: str
    #: As it was asked for. None: all of the dataset.
    partition: str | None
    at: datetime
    #: None for one that its cron times started.
    author: str | None
    duration_s: float
    #: None if it failed.
    rows: int | None
    columns: list[ColumnProfile]
    #: On how its files were read, such as the title rows that were left out.
    notes: list[str]
    error: str | None


class Note(NamedTuple):
    """Something that a reader should know. `plain`, for viewers, quotes no values."""

    text: str
    plain: str

    @classmethod
    def of(cls, plain: str) -> "Note":
        return cls(plain, plain)


class Choice(NamedTuple):
    column: str
    #: None: those that suit its type.
    measures: tuple[str, ...] | None = None


def column_list(raw: Any) -> tuple[str, ...]:
    """Names with commas between them, or a list of those."""
    names = (name.strip() for each in texts(raw) for name in each.split(","))
    return tuple(dict.fromkeys(filter(None, names)))


def choices(written: Iterable[str]) -> list[Choice]:
    """Each is like `amount` or `amount:range+distinct`."""
    found = []
    for text in written:
        column, _, tail = text.rpartition(":")
        measures = tuple(tail.split("+"))
        has_measures = column and set(measures) <= set(MEASURES)
        found.append(Choice(column, measures) if has_measures else Choice(text))
    return found
