"""Durations, sizes and lists, as people write them."""

import re
from collections.abc import Iterable

from scheduler.core.errors import RefusedError

_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1, "ms": 0.001}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|[wdhms])\s*", re.ASCII)
_LONGEST_S = 3_650 * _SECONDS["d"]
_BYTES = {"b": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40}


def parse_duration(text: str) -> float:
    """Seconds in `90s`, `5m` or `1h30m`."""
    spelled = text.strip().lower()
    if spelled == "0":
        return 0.0
    if not spelled or len(spelled) > 64 or _DURATION_PART.sub("", spelled):
        raise RefusedError(
            f'"{text}" is not a duration. Write a number with a unit, like 90s, 5m or 1h30m.'
        )
    seconds = sum(float(n) * _SECONDS[unit] for n, unit in _DURATION_PART.findall(spelled))
    if seconds > _LONGEST_S:
        raise RefusedError(f'"{text}" is over ten years. Write a shorter duration.')
    return round(seconds, 3)


def format_duration(seconds: float) -> str:
    """The exact inverse of `parse_duration`."""
    rest_ms = round(seconds * 1000)
    text = ""
    for unit in ("d", "h", "m", "s", "ms"):
        count, rest_ms = divmod(rest_ms, round(_SECONDS[unit] * 1000))
        text += f"{count}{unit}" if count else ""
    return text or "0s"


def format_elapsed(seconds: float) -> str:
    """A duration rounded for reading."""
    if 1 <= seconds < 60:
        return f"{seconds:.1f}s"
    return format_duration(max(seconds, 0) if seconds < 1 else round(seconds))


def parse_size(text: str) -> int:
    """Bytes in `256MB` or `4096`."""
    match = re.fullmatch(r"(\d{1,15})\s*([kmgt]?b)?", text.strip().lower(), re.ASCII)
    if not match:
        raise RefusedError(f'"{text}" is not a size. Write it like 512KB or 256MB.')
    return int(match[1]) * _BYTES[match[2] or "b"]


def format_size(size_bytes: float) -> str:
    for unit in ("tb", "gb", "mb", "kb"):
        if size_bytes >= _BYTES[unit]:
            return f"{size_bytes / _BYTES[unit]:.1f} {unit.upper()}"
    return f"{size_bytes:.0f} B"


def listed(words: Iterable[str], most: int = 3) -> str:
    """`a`, `a and b`, or `a, b, c and 9 more`."""
    shown = list(words)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def printable(text: str) -> str:
    """Text from a disk or a command, with what could steer a terminal spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def utf8_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def labelled(name: str, partition: str | None) -> str:
    """A job or a dataset with one of its partitions, as users read it everywhere."""
    return f"{name}[{partition}]" if partition else name
