"""How a definition's fields are read and shown, whether from flags or from a job file."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

import msgspec

from scheduler.core import periods
from scheduler.core.cron import parse_cron, parse_zone
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.units import format_duration, parse_duration

#: The kernel takes at most 128 KB in one argument or variable.
MAX_TEXT_BYTES = 120_000

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_YES_OR_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Shape(Enum):
    ONE = auto()
    MANY = auto()
    SWITCH = auto()


class Located(Enum):
    """What a field's values are, where they are written relative to a folder."""

    DATASET = auto()
    PATH = auto()


@dataclass(frozen=True)
class Field:
    """All that flags, job files and their validation need to know about one field."""

    flags: str
    help: str
    read: Callable[[Any], Any]
    shape: Shape = Shape.ONE
    located: Located | None = None
    choices: tuple[str, ...] = ()

    def show(self, value: Any) -> Any:
        """The value as a job file spells it."""
        if value is not None and self.read in (duration, positive_duration):
            return format_duration(value)
        return list(value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class Entry:
    """A field in its struct."""

    attribute: str
    default: Any
    field: Field


@cache
def fields_of(struct: type[msgspec.Struct]) -> dict[str, Entry]:
    """The fields that users give, by the names that job files use."""
    return {
        info.encode_name: Entry(
            info.name,
            info.default_factory() if callable(info.default_factory) else info.default,
            struct.__annotations__[info.name].__metadata__[0],
        )
        for info in msgspec.structs.fields(struct)
        if hasattr(struct.__annotations__[info.name], "__metadata__")
    }


def spelled(definition: msgspec.Struct) -> dict[str, Any]:
    """The fields that differ from their defaults, as a job file spells them."""
    return {
        key: entry.field.show(value)
        for key, entry in fields_of(type(definition)).items()
        if (value := getattr(definition, entry.attribute)) != entry.default
    }


def text(raw: Any) -> str:
    if not isinstance(raw, str):
        found = "a mapping" if isinstance(raw, Mapping) else "a list"
        raise RefusedError(f"expected text but found {found}. Put quotes around the value.")
    if not raw.isprintable() and re.search(r"[\0\ud800-\udfff]", raw):
        raise RefusedError("the text holds a NUL or bytes that are not UTF-8. Remove them.")
    if len(raw) * 4 > MAX_TEXT_BYTES and len(raw.encode()) > MAX_TEXT_BYTES:
        raise RefusedError(f"the text is over {MAX_TEXT_BYTES:,} bytes. Move it into a file.")
    return raw


def texts(raw: Any) -> tuple[str, ...]:
    """One value or a list of them, without repeats."""
    values = raw if isinstance(raw, list | tuple) else [raw]
    return tuple(dict.fromkeys(map(text, values)))


def command(raw: Any) -> str:
    """One word is shell text. Several are an argument list, and keep their quoting."""
    words = [text(word) for word in (raw if isinstance(raw, list | tuple) else [raw])]
    line = words[0] if len(words) == 1 else shlex.join(words)
    if not line.strip():
        raise RefusedError("the command is empty. Give the shell command to run.")
    return text(line)


def program(raw: Any) -> str:
    try:
        if shlex.split(text(raw)):
            return text(raw)
    except ValueError:
        pass
    raise RefusedError(f'"{raw}" is not a program with arguments. Write it like "sh -e".')


def queue(raw: Any) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,49}", name := text(raw)):
        raise RefusedError(
            f'"{name}" cannot name a queue. Use up to 50 letters, digits, dots, - and _.'
        )
    return name


def switch(raw: Any) -> bool:
    if isinstance(raw, bool):
        return raw
    if (answer := _YES_OR_NO.get(text(raw).strip().lower())) is None:
        raise RefusedError(f'"{raw}" is neither true nor false. Write one of them.')
    return answer


def duration(raw: Any) -> float:
    return parse_duration(text(raw))


def positive_duration(raw: Any) -> float:
    if seconds := duration(raw):
        return seconds
    raise RefusedError(f'"{raw}" leaves no time at all. Write a longer duration, like 90s.')


def cron(raw: Any) -> str:
    return parse_cron(text(raw))


def zone(raw: Any) -> str:
    return parse_zone(text(raw))


def since(raw: Any) -> str:
    return "all" if text(raw).strip().lower() == "all" else periods.parse_any(raw).text


def file_name(raw: Any) -> str:
    if "/" in text(raw) or raw in ("", ".", ".."):
        raise RefusedError(f'"{raw}" is not the name of a file. Write it like _SUCCESS.')
    return text(raw)


def encoding(raw: Any) -> str:
    try:
        "a".encode(name := text(raw).strip().lower())
    except (LookupError, UnicodeError):
        raise RefusedError(
            f'there is no encoding "{raw}". Write it like utf-16, cp1252, cp949 or latin-1.'
        ) from None
    return name


def delimiter(raw: Any) -> str:
    character = "\t" if text(raw).lower() in ("tab", "\\t") else text(raw)
    if len(character) != 1 or character in '"\r\n':
        raise RefusedError(f'"{raw}" cannot separate values. Give one character, or tab.')
    return character


def whole(least: int, most: int) -> Callable[[Any], int]:
    def read(raw: Any) -> int:
        if re.fullmatch(r"\s*[+-]?[0-9]{1,12}\s*", text(raw)) and least <= int(raw) <= most:
            return int(raw)
        raise RefusedError(f'"{raw}" will not do. Write a whole number from {least} to {most}.')

    return read


def choice(flags: str, description: str, *choices: str) -> Field:
    def read(raw: Any) -> str:
        if (word := text(raw).strip().lower()) in choices:
            return word
        raise RefusedError(
            f'"{raw}" is not one of {", ".join(choices)}. {nearest(raw, choices, "Choose one.")}'
        )

    return Field(flags, description, read, choices=choices)


def variable_names(raw: Any) -> tuple[str, ...]:
    names = texts(raw)
    for name in names:
        if not _VARIABLE.fullmatch(name):
            # Whatever follows "=" may be a secret.
            shown = name.partition("=")[0] + ("=…" if "=" in name else "")
            raise RefusedError(
                f'"{shown}" is not the name of an environment variable. '
                "Give the name alone: letters, digits and underscores."
            )
        if name.startswith("SCHED_"):
            raise RefusedError(f'"{name}" is reserved, like all of SCHED_*. Use another name.')
    return names


def pairs(raw: Any) -> dict[str, str]:
    """A mapping, or `NAME=value` lines."""
    if not isinstance(raw, Mapping):
        lines = [line.partition("=") for line in texts(raw)]
        if bare := [name for name, equals, _ in lines if not equals]:
            raise RefusedError(f'"{bare[0]}" has no value. Write {bare[0]}=VALUE.')
        raw = {name: value for name, _, value in lines}
    return {text(name): text(value or "") for name, value in raw.items()}


def variables(raw: Any) -> dict[str, str]:
    found = pairs(raw)
    variable_names(list(found))
    return found


OWNER = Field("--owner NAME", "The person or team to turn to.", text)
DESCRIPTION = Field("--description TEXT", "What it is for.", text)
TAGS = Field("--tag TAG", "A label to filter by.", texts, Shape.MANY)
