"""Among the many names in one folder, finding the few that a segment meets."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from typing import Generic, TypeVar

from scheduler.core.names import Segment, plain_ends, segments_meet

S = TypeVar("S", bound=Segment)


class Siblings(Generic[S]):
    """Segments by the plain text that they begin and end with. Two that meet agree in both."""

    def __init__(self, segments: Collection[S]) -> None:
        self._starts = _Sorted((plain_ends(each)[0], each) for each in segments)
        self._ends = _Sorted((plain_ends(each)[1][::-1], each) for each in segments)

    def add(self, segment: S) -> None:
        start, end = plain_ends(segment)
        self._starts.add(start, segment)
        self._ends.add(end[::-1], segment)

    def meeting(self, segment: Segment) -> list[S]:
        """Only those are tried that agree with it at the end that tells more."""
        start, end = plain_ends(segment)
        by_start, by_end = self._starts.spans(start), self._ends.spans(end[::-1])
        is_start_rarer = sum(map(len, by_start)) <= sum(map(len, by_end))
        side, spans = (self._starts, by_start) if is_start_rarer else (self._ends, by_end)
        likely = (side.segments[position] for span in spans for position in span)
        return [other for other in likely if segments_meet(segment, other)]


class _Sorted(Generic[S]):
    def __init__(self, filed: Iterable[tuple[str, S]]) -> None:
        pairs = sorted(filed, key=lambda pair: pair[0])
        self._texts = [text for text, _ in pairs]
        self.segments = [segment for _, segment in pairs]

    def add(self, text: str, segment: S) -> None:
        position = bisect_right(self._texts, text)
        self._texts.insert(position, text)
        self.segments.insert(position, segment)

    def spans(self, text: str) -> list[range]:
        """The positions of the texts that this one begins with, and of those that begin with it."""
        texts, length = self._texts, len(text)
        shorter = (text[:cut] for cut in range(length))
        last = bisect_right(texts, text, key=lambda other: other[:length])
        return [
            *(range(bisect_left(texts, each), bisect_right(texts, each)) for each in shorter),
            range(bisect_left(texts, text), last),
        ]
