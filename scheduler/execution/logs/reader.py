"""Reading a run's log, finished or still growing, in bounded memory."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import Struct

from scheduler.execution.logs.files import LogFiles
from scheduler.execution.logs.lines import BLOCK_BYTES, Line, gap_notice, lines_after, lines_before
from scheduler.execution.logs.view import LogView, viewing

LINE_LIMIT_BYTES = 1024 * 1024
TAIL_LIMIT_BYTES = 256 * 1024
_MOST_STRETCH_BYTES = 1024 * 1024
_MOST_STRETCH_PARTS = 10_000


class Stretch(Struct, frozen=True):
    """As much of a log as is handed over at once."""

    #: Each with its two offsets, its time, its bytes, and whether it stands for a gap.
    parts: list[Line]
    #: The offset to go on from.
    end: int
    #: Of the whole output so far.
    size_bytes: int
    running: bool


class Log:
    """What a command printed. Where bytes were left out, one line says how many."""

    def __init__(self, state_dir: Path, run_id: int) -> None:
        self._files = LogFiles(os.fspath(state_dir), run_id)

    def exists(self) -> bool:
        return bool(self._files.starts())

    def view(self) -> AbstractContextManager[LogView]:
        return viewing(self._files)

    def chunks(self) -> Iterator[bytes]:
        """The whole log as it stands."""
        with self.view() as view:
            yield from chunks_of(_raw_parts_after(view, 0))

    def stretch(self, offset: int, last: int | None, *, by_line: bool, running: bool) -> Stretch:
        """From an offset on, or with `last` from so many lines before the end."""
        with self.view() as view:
            start = offset if last is None else _start_of_last(view, last)
            parts, size_bytes = [], 0
            for part in (lines_after if by_line else _raw_parts_after)(view, start):
                parts.append(part)
                size_bytes += len(part.data)
                if size_bytes >= _MOST_STRETCH_BYTES or len(parts) == _MOST_STRETCH_PARTS:
                    break
            return Stretch(parts, parts[-1].end if parts else start, view.end, running)

    def tail(self, lines: int) -> list[str]:
        """The last lines, without their endings; fewer if they are very long."""
        with self.view() as view:
            start = _start_of_last(view, lines, TAIL_LIMIT_BYTES)
            found = [line for _, line in timed_lines(lines_after(view, start))]
        return [each.rstrip(b"\r\n").decode(errors="replace") for each in found]


def parts_from(
    first: Stretch, read: Callable[[int], Stretch], follow_interval_s: float | None = None
) -> Iterator[Line]:
    """Up to where the log ended at first, or with an interval, until its run has ended."""
    stretch = first
    while True:
        yield from stretch.parts
        if follow_interval_s is None:
            if stretch.end >= first.size_bytes or not stretch.parts:
                return
        elif stretch.end >= stretch.size_bytes:
            if not stretch.running:
                return
            time.sleep(follow_interval_s)
        stretch = read(stretch.end)


def chunks_of(parts: Iterable[Line]) -> Iterator[bytes]:
    chunk = b"\n"
    for part in parts:
        chunk = b"\n" + part.data if part.is_gap and not chunk.endswith(b"\n") else part.data
        yield chunk


def _raw_parts_after(view: LogView, offset: int) -> Iterator[Line]:
    """Far faster than by the line, and without times."""
    for span in view.spans_within(offset, view.end):
        if span.is_gap:
            yield Line(span.start, span.end, 0.0, gap_notice(span), is_gap=True)
            continue
        for start in range(span.start, span.end, BLOCK_BYTES):
            end = min(start + BLOCK_BYTES, span.end)
            yield Line(start, end, 0.0, view.read(start, end))


def _start_of_last(view: LogView, count: int, most_bytes: float = math.inf) -> int:
    start = view.end
    for part in lines_before(view, view.end):
        # Going backwards, a line begins where the one before it is seen to end.
        if part.end == view.end or part.data.endswith(b"\n") or view.span_at(part.end).is_gap:
            count -= 1
        most_bytes -= len(part.data)
        if count < 0 or most_bytes < 0:
            break
        start = part.start
    return start


def timed_lines(parts: Iterable[Line]) -> Iterator[tuple[float, bytes]]:
    """Each line, with its newline, and the time when it began. A huge line comes in parts."""
    line = bytearray()
    began_at = 0.0
    for part in parts:
        if part.is_gap and line:
            yield began_at, bytes(line) + b"\n"
            line.clear()
        if not line:
            began_at = part.began_at
        line += part.data
        if line.endswith(b"\n") or len(line) >= LINE_LIMIT_BYTES:
            yield began_at, bytes(line)
            line.clear()
    if line:
        yield began_at, bytes(line)
