"""How long the past is kept, and how much of it has gone."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from scheduler.core.errors import RefusedError, at
from scheduler.core.units import format_duration, parse_duration

FOREVER = "forever"
DAY_S = 86_400
_DEFAULT_LOGS_S, _DEFAULT_HISTORY_S = 30 * DAY_S, 400 * DAY_S
_SHORTEST_SETTING_S = 3600


class Ages(NamedTuple):
    """Either may be infinite."""

    logs_s: float
    history_s: float


class Keeping(Struct, frozen=True):
    """Ages as someone has set them. None leaves the choice to others."""

    logs: str | None = None
    history: str | None = None

    @classmethod
    def parse(cls, written: Mapping[str, str | None]) -> "Keeping":
        """The age of logs and then that of history, each under the name to give in an error."""
        ages = []
        for place, text in written.items():
            with at(place):
                ages.append(None if text is None else parse_age(text))
        return cls(*ages)

    def over(self, other: "Keeping") -> "Keeping":
        return Keeping(self.logs or other.logs, self.history or other.history)

    @property
    def ages(self) -> Ages:
        """A log is found through its run, so it cannot outlast it."""
        logs_s = _seconds(self.logs) if self.logs else _DEFAULT_LOGS_S
        history_s = _seconds(self.history) if self.history else max(_DEFAULT_HISTORY_S, logs_s)
        return Ages(min(logs_s, history_s), history_s)


class Retention(Struct, omit_defaults=True):
    """What pruning remembers. Each time is one from which that kind of record is whole."""

    logs_from: float = 0
    history_from: float = 0
    lineage_from: float = 0
    #: No later run has been pruned.
    last_run: int = 0
    #: How many of the pruned runs had ended in each way, so that counters never fall.
    endings: dict[str, int] = {}
    #: The settings of the last `sched up`, which a command may not see in its own environment.
    keeping: Keeping = Keeping()
    due_at: float = 0


def parse_age(text: str) -> str:
    """In its plain spelling."""
    if re.fullmatch(r"[\d.]+\s*m", spelled := text.strip().lower()):
        raise RefusedError(f'"{text}" could be months or minutes. Write it like 180d or 360s.')
    try:
        return format_age(_seconds(spelled))
    except RefusedError:
        raise RefusedError(
            f'"{text}" is not an age. Write one of up to ten years, like 90d or 12h, or {FOREVER}.'
        ) from None


def parse_standing_age(text: str) -> str:
    """For a setting, where 0 might be meant to turn pruning off."""
    if _seconds(age := parse_age(text)) < _SHORTEST_SETTING_S:
        raise RefusedError(f'"{text}" would keep next to nothing. Allow at least 1h, or {FOREVER}.')
    return age


def format_age(seconds: float) -> str:
    return FOREVER if math.isinf(seconds) else format_duration(seconds)


def _seconds(age: str) -> float:
    return math.inf if age == FOREVER else parse_duration(age)
