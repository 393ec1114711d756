"""Finding the next line that has some text, or that is an error, in bounded time."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from scheduler.execution.logs.lines import (
    Line,
    blocks_after,
    blocks_before,
    line_start,
    lines_after,
    lines_in,
)
from scheduler.execution.logs.text import level_of, suspects, without_escapes
from scheduler.execution.logs.view import LogView, Span

LONGEST_SEARCH_S = 0.25

#: How far into its next part a match in a long line may reach.
_OVERLAP_BYTES = 2048
#: All that the codes for colours and for erasing a line are made of, in lower case.
_CODE_BYTES = b"\x1b[0123456789;:mk"


class Found(NamedTuple):
    #: Of the line.
    offset: int | None = None
    #: Where to go on, if time ran out first.
    resume: int | None = None


class Wanted(Protocol):
    def may_be_in(self, block: bytes) -> bool: ...

    def is_in(self, line: bytes, rest: bytes) -> bool:
        """`rest` is how the line goes on, if this is only a part of it."""


class Text:
    """In any letter case, and whatever codes lie between its letters."""

    def __init__(self, text: str) -> None:
        has_other_letters = any(c.lower() != c.upper() for c in text if not c.isascii())
        self._fold: Callable[[bytes], bytes] = _fold_any if has_other_letters else bytes.lower
        self._text = self._fold(text.encode(errors="replace"))
        self._skeleton = self._text.translate(None, _CODE_BYTES)

    def may_be_in(self, block: bytes) -> bool:
        if b"\x1b" not in block:
            return self._text in self._fold(block)
        # Dropping bytes wherever they stand is several times quicker than finding the codes.
        if self._skeleton not in self._fold(block).translate(None, _CODE_BYTES):
            return False
        return self._text in self._plain(block)

    def is_in(self, line: bytes, rest: bytes) -> bool:
        plain = self._plain(line)
        return self._text in (plain + self._plain(rest)[: len(self._text) - 1] if rest else plain)

    def _plain(self, data: bytes) -> bytes:
        return self._fold(without_escapes(data))


class Errors:
    def may_be_in(self, block: bytes) -> bool:
        return self._has_clue(block)

    def is_in(self, line: bytes, _rest: bytes) -> bool:
        return self._has_clue(line) and level_of(line) == "error"

    def _has_clue(self, data: bytes) -> bool:
        return next(suspects(data, "error"), None) is not None


def find_line(view: LogView, wanted: Wanted, offset: int, *, backwards: bool) -> Found:
    """The first line that begins at `offset` or later, or the last that begins before it."""
    deadline = time.monotonic() + LONGEST_SEARCH_S
    start = line_start(view, offset)
    if backwards and start < min(offset, view.end):
        start = next(lines_after(view, start)).end
    for block in (blocks_before if backwards else blocks_after)(view, start):
        for line in _matches(view, wanted, block, backwards):
            if backwards or line.start >= offset:
                return Found(offset=line.start)
        if time.monotonic() > deadline:
            return Found(resume=block.start if backwards else block.end)
    return Found()


def _matches(view: LogView, wanted: Wanted, block: Span, backwards: bool) -> Iterable[Line]:
    reach = min(block.end + _OVERLAP_BYTES, view.span_at(block.start).end)
    if block.is_gap or not wanted.may_be_in(data := view.read(block.start, reach)):
        return ()

    def rest_of(line: Line) -> bytes:
        end = line.end - block.start
        return b"" if line.data.endswith(b"\n") else data[end : end + _OVERLAP_BYTES]

    lines = reversed(list(lines_in(view, block))) if backwards else lines_in(view, block)
    return (line for line in lines if wanted.is_in(line.data, rest_of(line)))


def _fold_any(data: bytes) -> bytes:
    return data.lower() if data.isascii() else data.decode(errors="replace").casefold().encode()
