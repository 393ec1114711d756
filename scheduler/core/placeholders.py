"""The grammar of a declared name: plain text, stars, escapes and `{key}` placeholders."""

import re
from functools import lru_cache

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.periods import FORMATS, Grain

#: The strftime letters that a time key's format may use, and how many digits each has.
DIGITS = {"Y": 4, "y": 2, "m": 2, "d": 2, "H": 2, "G": 4, "V": 2}
LONGEST_OFFSET = 1000

SPECIAL = re.compile(r"[{}*]")
ESCAPES = {"{": "{{", "}": "}}", "*": "{*}"}

_UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()}
_TOKEN = re.compile(r"\{\{|\}\}|\{\*\}|\*+|\{[^{}]*\}|[{}]|[^{}*]+")
_KEY = re.compile(
    r"\{(?P<name>[A-Za-z_]\w*)(?P<first>[+-]\d{1,6})?"
    r"(?P<window>\.\.(?P=name)(?P<last>[+-]\d{1,6})?)?(:(?P<format>.+))?\}",
    re.ASCII,
)


class Stars(Struct, frozen=True):
    count: int


class Key(Struct, frozen=True):
    name: str
    #: None for a free key.
    grain: Grain | None = None
    #: As written, or else empty.
    own_format: str = ""
    format: str = ""
    #: The offsets from which and to which it reaches.
    first: int = 0
    last: int = 0

    def __str__(self) -> str:
        """The placeholder without its offsets."""
        return f"{{{self.name}:{self.own_format}}}" if self.own_format else f"{{{self.name}}}"


Token = str | Stars | Key


def escape(plain: str) -> str:
    return SPECIAL.sub(lambda match: ESCAPES[match[0]], plain)


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    words = _TOKEN.findall(text)
    # Beside a date, an hour is only the hour of that day.
    has_date = any(re.match(r"\{date\b", word) for word in words)
    return tuple(_token(word, text, has_date) for word in words)


def format_parts(time_format: str) -> list[str]:
    """Plain text and strftime letters by turns: `%Y-%m` gives "", "Y", "-", "m", ""."""
    return re.split(r"%(.?)", time_format)


def _token(word: str, text: str, has_date: bool) -> Token:
    if word.startswith("*"):
        return Stars(len(word))
    if word in _UNESCAPES or not SPECIAL.search(word):
        return _UNESCAPES.get(word, word)
    if not (match := _KEY.fullmatch(word)):
        raise RefusedError(
            f'"{text}" has "{word}" in it, which is no partition key. Write one like {{date}}, '
            "{date-6..date} or {region}; or {{ and }} for the braces themselves."
        )
    name, own_format = match["name"], match["format"] or ""
    if name not in Grain.__members__:
        if word != f"{{{name}}}" or name.lower() in Grain.__members__:
            raise RefusedError(
                f'"{text}": {word} is no time. Only {{hour}}, {{date}}, {{week}} and {{month}}, '
                "in lower case, are times and take offsets or formats."
            )
        return Key(name)
    first = int(match["first"] or 0)
    last = int(match["last"] or 0) if match["window"] else first
    if first > last or max(-first, last) > LONGEST_OFFSET:
        raise RefusedError(
            f'"{text}": {word} has to run from earlier to later, and at most {LONGEST_OFFSET} '
            "periods away. Write it like {date-6..date}."
        )
    if unknown := [letter for letter in format_parts(own_format)[1::2] if letter not in DIGITS]:
        known = ", ".join(f"%{letter}" for letter in DIGITS)
        raise RefusedError(f'"{text}": a format cannot have %{unknown[0]}. Use {known}.')
    grain = Grain[name]
    default = "%H" if grain is Grain.hour and has_date else FORMATS[grain]
    return Key(name, grain, own_format, own_format or default, first, last)
