"""Partitions, and the dataset names that have placeholders for them."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from msgspec.structs import replace

from scheduler.core import names, periods
from scheduler.core.errors import RefusedError
from scheduler.core.names import Name
from scheduler.core.periods import Grain, Period
from scheduler.core.placeholders import DIGITS, Key, Stars, Token, escape, format_parts, tokens
from scheduler.core.units import printable

#: The strftime letters that it takes to tell one period of each grain from all others.
_NEEDED = {Grain.hour: "YmdH", Grain.date: "Ymd", Grain.week: "GV", Grain.month: "Ym"}


class Partition(NamedTuple):
    """Values for keys: one time at most, and any free keys, sorted by name."""

    period: Period | None = None
    free: tuple[tuple[str, str], ...] = ()

    @property
    def text(self) -> str:
        """Like `2027-01-04/region=eu`. These sort by time."""
        if not self.free:
            return self.period.text if self.period else ""
        pairs = [f"{key}={_quoted(value)}" for key, value in self.free]
        return "/".join([self.period.text, *pairs] if self.period else pairs)

    @property
    def keys(self) -> tuple[Grain | None, tuple[str, ...]]:
        free = tuple(key for key, _ in self.free) if self.free else ()
        return (self.period.grain if self.period else None), free

    def agrees_with(self, other: "Partition") -> bool:
        """Whether they are the same in every key that both have."""
        if self.period and other.period and self.period != other.period:
            return False
        theirs = dict(other.free)
        return all(theirs.get(key, value) == value for key, value in self.free)

    def merged(self, other: "Partition") -> "Partition":
        free = dict(self.free) | dict(other.free)
        return Partition(self.period or other.period, tuple(sorted(free.items())))

    def free_among(self, keys: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        return tuple(pair for pair in self.free if pair[0] in keys)


WHOLE = Partition()


@lru_cache(maxsize=65536)
def parse_partition(text: str) -> Partition:
    """The inverse of `Partition.text`."""
    parts = [part.partition("=") for part in text.split("/") if part]
    time = next((periods.try_parse(word) for word, equals, _ in parts if not equals), None)
    free = ((key, unquote(value, errors="surrogateescape")) for key, is_, value in parts if is_)
    return Partition(time, tuple(free))


class Template:
    """A declared name with keys in it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._tokens = tokens(text)
        keys = [token for token in self._tokens if isinstance(token, Key)]
        times = [key for key in keys if key.grain]
        #: The name without offsets, under which all its partitions are kept.
        self.family = "".join(map(_spelled, self._tokens))
        self.grain = min((key.grain for key in times if key.grain), default=None)
        self.grains = {key.grain for key in times if key.grain}
        self.free_as_written = list({key.name: None for key in keys if not key.grain})
        self.free = tuple(sorted(self.free_as_written))
        if len({name.upper() for name in self.free}) < len(self.free):
            raise RefusedError(
                f'"{text}": keys that differ only in case would share one SCHED_KEY_ variable. '
                "Rename one."
            )
        offsets = {(key.first, key.last) for key in times if key.grain is self.grain} or {(0, 0)}
        self.first, self.last = offsets.pop()
        if offsets or any(key.first or key.last for key in times if key.grain is not self.grain):
            raise RefusedError(
                f'"{text}": its offsets disagree. Give the same one to each of its finest time '
                "keys, and none to the others."
            )
        letters = "".join(letter for key in times for letter in format_parts(key.format)[1::2])
        if self.grain and (lacking := set(_NEEDED[self.grain]) - set(letters.replace("y", "Y"))):
            raise RefusedError(
                f'"{text}": its format does not say which {self.grain.name} is meant. '
                f"Add {' and '.join(f'%{letter}' for letter in sorted(lacking))}."
            )
        self._pattern = re.compile(_regex_below_base(self._tokens), re.DOTALL)
        self._letters = tuple(letter for letter in DIGITS if letter in self._pattern.groupindex)

    def is_complete(self, partition: Partition) -> bool:
        """Whether the partition has a value for each of its keys."""
        has_time = not self.grain or partition.period is not None
        return has_time and len(partition.free) == len(self.free)

    def fill(self, partition: Partition) -> str:
        """The name of one partition. Keys that it lacks stay placeholders."""
        values = dict(partition.free)

        def filled(token: Token) -> str:
            if isinstance(token, Key) and token.grain and partition.period:
                return escape(partition.period.start.strftime(token.format))
            if isinstance(token, Key) and token.name in values:
                return escape(values[token.name])
            return _spelled(token)

        return "".join(map(filled, self._tokens))

    def name_of(self, partition: Partition, root: str) -> Name:
        name = names.parse(self.fill(partition), root)
        return name if name.text.isprintable() else replace(name, text=printable(name.text))

    def bind(self, path: str) -> Partition | None:
        """The keys that a path below the base gives, perhaps only some. None if it cannot match."""
        if not path:
            return WHOLE
        if not (match := self._pattern.match(path)):
            return None
        timed = _timed(self.grain, self._letters, tuple(map(match.group, self._letters)))
        if timed is None or not self.free:
            return timed
        free = ((key, value) for key in self.free if (value := match[f"free_{key}"]) is not None)
        return Partition(timed.period, tuple(free))


@lru_cache(maxsize=65536)
def template_of(text: str) -> Template | None:
    """None for a name without keys."""
    has_keys = "{" in text and any(isinstance(token, Key) for token in tokens(text))
    return Template(text) if has_keys else None


def family_of(text: str) -> str:
    template = template_of(text) if "{" in text else None
    return template.family if template else text


@lru_cache(maxsize=16384)  # a scan meets the same times in every dataset
def _timed(
    grain: Grain | None, letters: tuple[str, ...], digits: tuple[str | None, ...]
) -> Partition | None:
    """WHOLE if too few of the letters have digits to tell a period. None if there is none such."""
    numbers = {letter: int(n) for letter, n in zip(letters, digits, strict=True) if n is not None}
    if not grain or not {*"".join(numbers).replace("y", "Y")} >= {*_NEEDED[grain]}:
        return WHOLE
    period = periods.from_numbers(numbers, grain)
    return Partition(period) if period else None


def _spelled(token: Token) -> str:
    if isinstance(token, Stars):
        return "*" * token.count
    return escape(token) if isinstance(token, str) else str(token)


def _quoted(value: str) -> str:
    # In `--partition`, a comma before `key=` begins another key.
    special = "%," if "=" in value else "%"
    if value.isprintable() and "%" not in value and "=" not in value:
        return value
    plain = (char.isprintable() and char not in special for char in value)
    pairs = zip(value, plain, strict=True)
    return "".join(c if is_plain else quote(c, errors="surrogateescape") for c, is_plain in pairs)


def _regex_below_base(declared: tuple[Token, ...]) -> str:
    """Matches a path that ends on the way to the name, at it, or below it."""
    seen: set[str] = set()

    def group(name: str, body: str) -> str:
        is_repeat = name in seen
        seen.add(name)
        return f"(?P={name})" if is_repeat else f"(?P<{name}>{body})"

    def regex(piece: names.Piece) -> str:
        if isinstance(piece, Key):
            return group(f"free_{piece.name}", "[^/]+?")
        if isinstance(piece, names.Digits):
            return group(piece.letter, f"[0-9]{{{DIGITS[piece.letter]}}}")
        return "[^/]*" if isinstance(piece, Stars) else re.escape(piece)

    segments = names.segments_of(declared)
    while all(isinstance(piece, str) for piece in segments[0]):
        del segments[0]
    bodies = ["" if s == [Stars(2)] else "".join(map(regex, s)) for s in segments]
    pattern = ""
    for body in reversed(bodies):
        pattern = rf"{body}(?:\Z|/{pattern})" if body else f"(?:[^/]+/)*?{pattern}"
    return pattern
