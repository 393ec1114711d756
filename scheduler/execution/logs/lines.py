"""A log's lines, forwards or backwards from any place.

A long line comes in parts. Where it is cut depends only on the bytes nearby, so every reader
finds the same parts, whichever way it goes and wherever it begins.
"""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from scheduler.execution.logs.view import LogView, Span

#: No shorter line is cut, but for the first after a gap, and a part is about twice this at most.
PART_BYTES = 4096
BLOCK_BYTES = 64 * 1024

_SLACK_BYTES = 256
#: Best first: before a progress bar is redrawn, an escape sequence, a word, a UTF-8 character.
_PLACES_TO_CUT = [re.compile(each) for each in (rb"\r", rb"\x1b", rb"(?<= )", rb"[^\x80-\xbf]")]


class Line(NamedTuple):
    start: int
    end: int
    began_at: float
    #: With its newline, if it has one. For a gap, a notice of it.
    data: bytes
    is_gap: bool = False


def line_start(view: LogView, offset: int) -> int:
    """Where the line or part begins that holds this offset, or would if it were written."""
    offset = min(offset, view.end)
    span = view.span_at(offset)
    if span.is_gap:
        return offset
    lowest = max(span.start, offset - 3 * PART_BYTES)
    start = lowest + view.read(lowest, offset).rfind(b"\n") + 1
    return max([start, *_cuts(view, start, offset + 1)])


def lines_after(view: LogView, offset: int) -> Iterator[Line]:
    for block in blocks_after(view, offset):
        yield from lines_in(view, block)


def lines_before(view: LogView, offset: int) -> Iterator[Line]:
    """The nearest first."""
    for block in blocks_before(view, offset):
        yield from reversed(list(lines_in(view, block)))


def blocks_after(view: LogView, offset: int) -> Iterator[Span]:
    """The gaps, and between them blocks of whole lines."""
    for start, end, is_gap in view.spans_within(offset, view.end):
        while not is_gap and end - start > BLOCK_BYTES:
            yield (block := Span(start, line_start(view, start + BLOCK_BYTES)))
            start = block.end
        yield Span(start, end, is_gap)


def blocks_before(view: LogView, offset: int) -> Iterator[Span]:
    for start, end, is_gap in reversed(view.spans_within(0, offset)):
        while not is_gap and end - start > BLOCK_BYTES + 3 * PART_BYTES:
            yield (block := Span(line_start(view, end - BLOCK_BYTES), end))
            end = block.start
        yield Span(start, end, is_gap)


def lines_in(view: LogView, block: Span) -> Iterator[Line]:
    at, later = view.burst_at(block.start)
    if block.is_gap:
        yield Line(block.start, block.end, at, gap_notice(block), is_gap=True)
        return
    start = block.start
    for line in io.BytesIO(view.read(block.start, block.end)):
        for part in _parts(view, start, line) if len(line) > _SLACK_BYTES else (line,):
            if start >= later:
                at, later = view.burst_at(start)
            yield Line(start, start + len(part), at, part)
            start += len(part)


def gap_notice(gap: Span) -> bytes:
    return f"[sched: {gap.size_bytes:,} bytes left out]\n".encode()


def _parts(view: LogView, start: int, line: bytes) -> list[bytes]:
    cuts = [cut - start for cut in _cuts(view, start, start + len(line))]
    return [line[a:b] for a, b in pairwise([0, *cuts, len(line)])]


def _cuts(view: LogView, start: int, end: int) -> Iterator[int]:
    """Those strictly between two offsets of one line. Each is just after a multiple of a part."""
    span = view.span_at(start)
    for mark in range(start - start % PART_BYTES, end, PART_BYTES):
        if not max(span.start, start - _SLACK_BYTES) < mark < span.end - _SLACK_BYTES:
            continue
        around = view.read(max(span.start, mark - PART_BYTES), mark + _SLACK_BYTES)
        if b"\n" not in around and start < (cut := mark + _best_cut(around[-_SLACK_BYTES:])) < end:
            yield cut


def _best_cut(data: bytes) -> int:
    # Not at the last byte, where a CR may be half of a line's ending.
    matches = (place.search(data, 0, len(data) - 1) for place in _PLACES_TO_CUT)
    return next((match.start() for match in matches if match), 0)
