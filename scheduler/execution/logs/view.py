"""A log as it stands at one moment, readable at any place. Offsets count the whole output."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from scheduler.execution.logs.files import TIME_NOTE, LogFiles
from scheduler.execution.revalidation import revalidate

_MOST_LISTINGS = 3


class Span(NamedTuple):
    start: int
    end: int
    #: Left out by the size limit, or refused by the disk.
    is_gap: bool = False

    @property
    def size_bytes(self) -> int:
        return self.end - self.start


class _Segment:
    """Held open, so that it can be read to its end though it rotates away."""

    def __init__(self, files: LogFiles, start: int, stack: ExitStack) -> None:
        self._fd = _opened(files.segment(start), stack)
        stat = os.fstat(self._fd)
        self.start, self.end, self._modified_at = start, start + stat.st_size, stat.st_mtime
        self._notes = range(0)
        # After the size, since a note is written before the bytes that it dates.
        with suppress(FileNotFoundError):
            self._notes_fd = _opened(files.times(start), stack)
            self._notes = range(os.fstat(self._notes_fd).st_size // TIME_NOTE.size)

    def read(self, start: int, end: int) -> bytes:
        start, end = max(start, self.start), min(end, self.end)
        return os.pread(self._fd, end - start, start - self.start) if start < end else b""

    def burst_at(self, offset: int) -> tuple[float, int]:
        following = bisect_right(self._notes, offset, key=lambda i: self._note(i)[0])
        at = self._note(following - 1)[1] if following else self._modified_at
        return at, self._offset_of(following)

    def offset_at(self, at: float) -> int:
        if not self._notes:
            return self.start if self._modified_at >= at else self.end
        return self._offset_of(bisect_left(self._notes, at, key=lambda i: self._note(i)[1]))

    def _offset_of(self, index: int) -> int:
        return min(self._note(index)[0], self.end) if index in self._notes else self.end

    def _note(self, index: int) -> tuple[int, float]:
        offset, at = TIME_NOTE.unpack(
            os.pread(self._notes_fd, TIME_NOTE.size, index * TIME_NOTE.size)
        )
        return offset, at


class LogView:
    def __init__(self, segments: list[_Segment]) -> None:
        self._segments = [each for each in segments if each.end > each.start]
        #: What is kept and what is left out, by turns, from 0 to the end.
        self.spans: list[Span] = []
        self.end = 0
        for segment in self._segments:
            if segment.start > self.end:
                self.spans.append(Span(self.end, segment.start, is_gap=True))
            is_joined = self.spans and not self.spans[-1].is_gap
            start = self.spans.pop().start if is_joined else segment.start
            self.spans.append(Span(start, segment.end))
            self.end = segment.end

    def span_at(self, offset: int) -> Span:
        """The last one holds the end too."""
        return next((s for s in reversed(self.spans) if s.start <= offset), Span(0, 0))

    def spans_within(self, start: int, end: int) -> list[Span]:
        clipped = (Span(max(s.start, start), min(s.end, end), s.is_gap) for s in self.spans)
        return [span for span in clipped if span.size_bytes > 0]

    def read(self, start: int, end: int) -> bytes:
        return b"".join([segment.read(start, end) for segment in self._segments])

    def burst_at(self, offset: int) -> tuple[float, int]:
        """When the first byte kept from `offset` on arrived, and where later ones begin."""
        segment = next(each for each in self._segments if offset < each.end)
        return segment.burst_at(max(offset, segment.start))

    def offset_at(self, at: float) -> int:
        """Where the bytes begin that arrived at this time or later."""
        offsets = (o for s in self._segments if (o := s.offset_at(at)) < s.end)
        return next(offsets, self.end)


@contextmanager
def viewing(files: LogFiles) -> Iterator[LogView]:
    """A log that does not exist is empty."""
    revalidate(files.segment(0))
    with ExitStack() as stack:
        for _ in range(_MOST_LISTINGS):
            # Listed before measured: a segment is complete once it has a successor.
            starts, segments = files.starts(), []
            for start in starts:
                with suppress(FileNotFoundError):
                    segments.append(_Segment(files, start, stack))
            if len(segments) == len(starts):
                break
        yield LogView(segments)


def _opened(path: str, stack: ExitStack) -> int:
    fd = os.open(path, os.O_RDONLY)
    stack.callback(os.close, fd)
    return fd
