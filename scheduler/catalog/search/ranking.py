"""How well a document answers one reading of a query."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from scheduler.catalog.search.entries import Document, Entry
from scheduler.catalog.search.queries import Reading, Term
from scheduler.catalog.search.spellings import POINTS, Match, Spelling

#: So a table's message comes just after whatever matches as well as the table does.
_TWIN_COST = 0.5
_PHRASE_SHARE = 0.5


class Found(Struct, frozen=True, gc=False):
    document: Document
    points: float
    is_guess: bool
    reading: Reading

    @property
    def entry(self) -> Entry:
        return self.document.entry

    def order(self) -> tuple[bool, bool, float]:
        return self.is_guess, self.document.entry.gone, -self.points

    def has_column(self) -> bool:
        holders = (self.document, *self.document.twins)
        return any(in_columns(term, each) for term in self.reading.terms for each in holders)


class Scan:
    """For one query, whose readings share most of their words."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._having: dict[bytes, set[Document]] = {}

    def of(self, reading: Reading) -> list[Found]:
        """In the order of the documents."""
        found = []
        for document in filter(self._candidates(reading).__contains__, self._documents):
            points, is_guess = 0.0, False
            for term in reading.terms:
                if not (match := _best_with_twins(term, document)):
                    break
                points += match.points
                is_guess |= match.spelling.is_guess
            else:
                points /= len(reading.terms) or 1
                if reading.phrase and (match := _best_with_twins(reading.phrase, document)):
                    points += _PHRASE_SHARE * match.points
                found.append(Found(document, points, is_guess, reading))
        return found

    def _candidates(self, reading: Reading) -> set[Document]:
        left = set(self._documents)
        for term in sorted(reading.terms, key=lambda term: -len(term[0].letters)):
            left = set[Document]().union(*(self._with(spelling, left) for spelling in term))
        return left

    def _with(self, spelling: Spelling, among: set[Document]) -> set[Document]:
        known = self._having
        for clue in sorted(spelling.clues, key=lambda clue: (clue not in known, -len(clue))):
            if clue not in known and len(among) == len(self._documents):
                known[clue] = set(_having(clue, self._documents))
            among = among & known[clue] if clue in known else set(_having(clue, among))
        return among


def best_in(term: Term, document: Document) -> Match | None:
    """What was typed goes before any guess."""
    best = None
    for spelling in term:
        if best and not best.spelling.is_guess:
            break
        if (at := document.letters.find(spelling.clue)) < 0:
            continue
        for field in document.fields[bisect_right(document.ends, at) :]:
            if best and best.points > POINTS[field.label].whole:
                break
            if (match := spelling.match(field)) and (not best or match.points > best.points):
                best = match
    return best


def in_columns(term: Term, document: Document) -> Match | None:
    for spelling in term:
        for field in document.columns:
            if match := spelling.match(field):
                return match
    return None


def _best_with_twins(term: Term, document: Document) -> Match | None:
    best = best_in(term, document)
    for twin in document.twins:
        if match := best_in(term, twin):
            match = replace(match, points=match.points - _TWIN_COST)
            best = max(best or match, match, key=lambda m: (not m.spelling.is_guess, m.points))
    return best


def _having(clue: bytes, documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        if document.letters.find(clue) >= 0 or (
            document.twins and any(clue in twin.letters for twin in document.twins)
        ):
            yield document
