"""The times between which an external job's links held. Its events come in any order."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, insert, or_, select, update

from scheduler.core.findings import End
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.findings import ENDS

SOURCE = "openlineage"

_LINK = t.links.c
_SPANS = (
    select(*ENDS, *_LINK["id", "since", "until"])
    .where(
        _LINK.source == SOURCE,
        _LINK.origin == bindparam("origin"),
        or_(_LINK.until.is_(None), _LINK.until >= bindparam("at")),
    )
    .order_by(_LINK.id)
)
_MOVE = update(t.links).where(_LINK.id == bindparam("of"))

Ends = tuple[End, End]


class _Span(NamedTuple):
    of: int
    since: float
    until: float | None


class JobLinks:
    """The links of one job that held at some time from `at` on."""

    def __init__(self, tx: Transaction, job: str, at: float) -> None:
        self._tx = tx
        self._job = job
        self._at = at
        self._spans: dict[Ends, list[_Span]] = {}
        for row in tx.connection.execute(_SPANS, {"origin": job, "at": at}):
            self._spans.setdefault((End(*row[:3]), End(*row[3:6])), []).append(_Span(*row[6:]))

    def held(self) -> list[Ends]:
        return [ends for ends, spans in self._spans.items() if self._open(spans)]

    def reopen(self, links: Collection[Ends]) -> bool:
        """Take back an ending that was decided before all of a run's events had come."""
        closed = (spans for ends in links if (spans := self._spans.get(ends)))
        last = [max(spans) for spans in closed if not self._open(spans)]
        return self._move([span._replace(until=None) for span in last])

    def end(self, links: Collection[Ends], until: float) -> bool:
        """Those that a later run has brought in stay."""
        spans = (span for ends in links for span in self._open(self._spans[ends]))
        return self._move([span._replace(until=until) for span in spans if span.since <= self._at])

    def add_past(self, links: Collection[Ends], until: float) -> bool:
        """Links of a run that a later one had replaced before it was heard of."""
        earlier, new = [], []
        for ends in links:
            spans = [span for span in self._spans.get(ends, ()) if span.since <= until]
            if not spans:
                new.append(dict(zip(ENDS.keys(), (*ends[0], *ends[1]), strict=True)))
            elif (first := min(spans, key=lambda span: span.since)).since > self._at:
                earlier.append(first._replace(since=self._at))
        if new:
            about = {"source": SOURCE, "origin": self._job, "since": self._at, "until": until}
            self._tx.connection.execute(insert(t.links), [ends | about for ends in new])
        return self._move(earlier) or bool(new)

    @staticmethod
    def _open(spans: list[_Span]) -> list[_Span]:
        return [span for span in spans if span.until is None]

    def _move(self, spans: list[_Span]) -> bool:
        if spans:
            self._tx.connection.execute(_MOVE, [span._asdict() for span in spans])
        return bool(spans)
