"""Putting what a rule found into words, with a few of its violations."""

from collections.abc import Iterable, Sequence
from itertools import islice

from scheduler.core.checks import Ruling, Samples
from scheduler.core.units import counted, printable

MOST_SAMPLES = 10
MOST_SAMPLE_COLUMNS = 12
_LONGEST_CELL = 200


def of_rows(rows: int, violations: int, fault: str, samples: Samples | None = None) -> Ruling:
    """`fault` is what the rows that break the rule have."""
    if not violations:
        return Ruling("passed", f"no violation in {counted(rows, 'row')}", rows, 0)
    verb = "has" if violations == 1 else "have"
    summary = f"{violations:,} of {counted(rows, 'row')} {verb} {fault}"
    return Ruling("failed", summary, rows, violations, samples)


def samples_of(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Samples:
    shown = (tuple(map(_cell, row[:MOST_SAMPLE_COLUMNS])) for row in islice(rows, MOST_SAMPLES))
    return Samples(tuple(map(printable, columns[:MOST_SAMPLE_COLUMNS])), tuple(shown))


def _cell(value: object) -> str | None:
    if value is None:
        return None
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return printable(text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…")
