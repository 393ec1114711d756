"""A log in a few marks by time, each with the line that says most about its time."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from scheduler.execution.logs.lines import PART_BYTES, line_start
from scheduler.execution.logs.text import Level, as_shown, is_heading, level_of, suspects
from scheduler.execution.logs.view import LogView, Span

#: Of a longer log, the beginning and the end of each mark's bytes are read.
MOST_READ_BYTES = 4 * 1024 * 1024

_MOST_JUDGED = 4000
_LEVELS: tuple[Level, ...] = ("error", "warning")


class Mark(NamedTuple):
    at: float
    offset: int
    #: An estimate, if it was sampled.
    lines: int
    level: Level
    text: str
    sampled: bool


class _Sample(NamedTuple):
    start: int
    data: bytes

    def line_at(self, place: int) -> "_Sample":
        begin = self.data.rfind(b"\n", 0, place) + 1
        end = self.data.find(b"\n", place) + 1 or len(self.data)
        return _Sample(self.start + begin, self.data[begin : min(end, begin + PART_BYTES)])


def marks_of(view: LogView, count: int) -> list[Mark]:
    """The log's time in `count` equal parts, less those in which no line began."""
    if not view.end:
        return []
    first, last = (view.burst_at(offset)[0] for offset in (0, view.end - 1))
    borders = {view.offset_at(first + (last - first) * i / count) for i in range(1, count)}
    starts = sorted({0, view.end, *(_next_line(view, each) for each in borders)})
    groups = [
        kept
        for start, end in pairwise(starts)
        if (kept := [span for span in view.spans_within(start, end) if not span.is_gap])
    ]
    share_bytes = _fair_share([span.size_bytes for group in groups for span in group])
    return [_mark(view, each, share_bytes, _MOST_JUDGED // len(groups)) for each in groups]


def _next_line(view: LogView, offset: int) -> int:
    """A line belongs to the time when it began."""
    if not offset or offset == view.span_at(offset).start:
        return offset
    ahead = view.read(offset - 1, min(offset + PART_BYTES, view.span_at(offset).end))
    return offset + ahead.index(b"\n") if b"\n" in ahead else line_start(view, offset)


def _fair_share(sizes: list[int]) -> int:
    """How much of any one span may be read. What a short one leaves goes to the others."""
    left_bytes = MOST_READ_BYTES
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left_bytes // (len(sizes) - done)):
            return share
        left_bytes -= size
    return MOST_READ_BYTES


def _mark(view: LogView, spans: list[Span], share_bytes: int, most_judged: int) -> Mark:
    samples = [sample for span in spans for sample in _samples(view, span, share_bytes)]
    size_bytes, read_bytes = sum(s.size_bytes for s in spans), sum(len(s.data) for s in samples)
    newlines = sum(sample.data.count(b"\n") for sample in samples)
    lines = newlines * size_bytes // read_bytes + (not samples[-1].data.endswith(b"\n"))
    level, line = _most_telling(samples, most_judged)
    at = view.burst_at(line.start)[0]
    return Mark(at, line.start, lines, level, as_shown(line.data), read_bytes < size_bytes)


def _samples(view: LogView, span: Span, share_bytes: int) -> Iterator[_Sample]:
    if span.size_bytes <= share_bytes:
        yield _Sample(span.start, view.read(span.start, span.end))
        return
    half_bytes = share_bytes // 2
    yield _Sample(span.start, view.read(span.start, span.start + half_bytes))
    ending = view.read(span.end - half_bytes, span.end)
    partial_bytes = ending.find(b"\n", 0, -1) + 1
    yield _Sample(span.end - half_bytes + partial_bytes, ending[partial_bytes:])


def _most_telling(samples: list[_Sample], most_judged: int) -> tuple[Level, _Sample]:
    """The last of the most serious lines, since that is where a traceback names its error."""
    for level in _LEVELS:
        lines = (s.line_at(place) for s in reversed(samples) for place in suspects(s.data, level))
        found = [line for line in islice(lines, most_judged) if level_of(line.data) == level]
        if found:
            return level, max(found, key=lambda line: (not is_heading(line.data), line.start))
    first = samples[0]
    blank_bytes = len(first.data) - len(first.data.lstrip())
    return "info", first.line_at(min(blank_bytes, len(first.data) - 1))
