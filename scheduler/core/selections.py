"""The partitions that someone means by `--partition 2027-01-04`, `A..B` or `key=value`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain, islice, product
from urllib.parse import unquote

from scheduler.core import periods
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.names import MAX_VALUE_BYTES
from scheduler.core.partitions import Partition, parse_partition, template_of
from scheduler.core.periods import Grain, Period
from scheduler.core.units import counted, utf8_size

MOST_SELECTED = 100_000
#: For a question, which anyone may ask, and which has to work out each one's state.
MOST_ASKED_ABOUT = 5000


@dataclass
class Selection:
    """Any one value of a key will do, and every key that is given has to match."""

    times: list[tuple[Period, Period]] = field(default_factory=list)
    free: dict[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.times or self.free)

    def admits(self, partition: Partition) -> bool:
        period, values = partition.period, dict(partition.free)
        return all(values.get(key) in wanted for key, wanted in self.free.items()) and (
            not self.times
            or any(period and period.end > a.start and period.start < b.end for a, b in self.times)
        )

    def admits_text(self, partition: str) -> bool:
        return self.admits(parse_partition(partition))

    def spelled_out(
        self, grain: Grain | None, zone: tzinfo, most: int = MOST_SELECTED
    ) -> list[Partition]:
        """Every combination of the given values. They may still lack keys."""
        spans = (periods.span(a, b, grain, zone) for a, b in self.times) if grain else ()
        times: list[Period | None] = list(islice(chain.from_iterable(spans), most + 1))
        pairs = ([(key, value) for value in values] for key, values in sorted(self.free.items()))
        combinations = product(times or [None], product(*pairs))
        found = [Partition(*each) for each in islice(combinations, most + 1)]
        if len(found) > most:
            raise RefusedError(f"that is over {counted(most, 'partition')}. Take fewer at a time.")
        return list(dict.fromkeys(found))


def select(written: Iterable[str], has_time: bool, free_keys: Sequence[str]) -> Selection:
    """Read selectors for something with these keys."""
    selection = Selection()
    for text in written:
        if not has_time and not free_keys:
            raise RefusedError("it has no partitions. Drop --partition.")
        for part in re.split(r"[/,](?=[A-Za-z_]\w*=)", text):
            key, equals, value = part.partition("=")
            if not equals and not has_time and len(free_keys) == 1:
                key, value = free_keys[0], part
            elif has_time and (not equals or key in Grain.__members__):
                selection.times.append(time_range(value if equals else part))
                continue
            selection.free.setdefault(_key(key, free_keys), []).append(_value(key, value))
    return selection


def select_in(dataset: str, written: Iterable[str]) -> Selection:
    """Likewise, for the keys that a dataset's name has."""
    template = template_of(dataset)
    return select(written, bool(template and template.grain), template.free if template else ())


def time_range(text: str) -> tuple[Period, Period]:
    first, dots, last = text.partition("..")
    if dots and not (first and last):
        raise RefusedError(f'"{text}" lacks an end. Write both, like 2027-01-04..2027-01-10.')
    ends = periods.parse_any(first), periods.parse_any(last if dots else first)
    if ends[0].start >= ends[1].end:
        raise RefusedError(f'"{first}" is after "{last}". Put the earlier one first.')
    return ends


def _key(key: str, known: Sequence[str]) -> str:
    if key in known:
        return key
    otherwise = f"Write it like {known[0]}=VALUE." if known else "Give only a time."
    raise RefusedError(f'it has no key "{key}". {nearest(key, known, otherwise)}')


def _value(key: str, written: str) -> str:
    value = unquote(written, errors="surrogateescape")
    if value in ("", ".", "..") or "/" in value or "\0" in value:
        raise RefusedError(f'"{written}" cannot be a value of {key}, which fills one path segment.')
    if utf8_size(value) > MAX_VALUE_BYTES:
        raise RefusedError(f"the value of {key} is too long. Keep it to {MAX_VALUE_BYTES} bytes.")
    return value
