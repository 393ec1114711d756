"""Saying what matched, and marking it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from scheduler.catalog.search.entries import Document
from scheduler.catalog.search.queries import Reading, Term
from scheduler.catalog.search.ranking import Found, best_in, in_columns
from scheduler.catalog.search.spellings import Match
from scheduler.catalog.search.text import folded

_EXCERPT_LENGTH = 120
_LEAD_IN = 30


class Reason(Struct, frozen=True):
    #: name, term, synonym, tag, owner, column, description or column description.
    field: str
    #: The text that matched, or an excerpt, in pieces of which every second one is a match.
    parts: list[str]
    column: str | None = None
    #: The table or message that has it, if the hit itself does not.
    through: str | None = None

    def __str__(self) -> str:
        if self.field == "column description":
            what = f"description of column {self.column}"
        elif self.field in ("name", "description"):
            what = self.field
        else:
            what = f"{self.field} {''.join(self.parts)}"
        return f"{what} of {self.through}" if self.through else what


def reasons_for(found: Found, *, columns_first: bool) -> list[Reason]:
    document, reading = found.document, found.reading
    finders = (in_columns, best_in) if columns_first else (best_in,)
    each = [next(_matches(term, document, finders)) for term in reading.terms]
    whole = next(_matches(reading.phrase, document, finders[:1]), None)
    # One text with all the words is the plainest reason, unless the name has some.
    if whole and (_is_name(whole[1]) or not any(_is_name(match) for _, match in each)):
        each = [whole]
    reasons = (_reason(document, holder, match, reading) for holder, match in each)
    return list({str(reason): reason for reason in reasons}.values())


def marked(text: str, reading: Reading) -> list[str]:
    """In pieces, of which every second one is a match."""
    text = unicodedata.normalize("NFC", text)
    letters = [folded(letter) for letter in text]
    plain, origins = "".join(letters), [at for at, each in enumerate(letters) for _ in each]
    covered = {
        origins[at]
        for term in reading.terms
        for start, end in _spans(term, plain, origins, text)
        for at in range(start, end)
    }
    cuts = [at for at in range(len(text) + 1) if (at in covered) != (at - 1 in covered)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _spans(term: Term, plain: str, origins: list[int], text: str) -> list[tuple[int, int]]:
    """Those at the start of a word, if there are any."""
    for spelling in term:
        pattern = r"[\s_./:-]*".join(map(re.escape, spelling.letters))
        spans = [each.span() for each in re.finditer(pattern, plain)]
        at_starts = [span for span in spans if _starts_word(text, origins[span[0]])]
        if shown := at_starts if spelling.only_at_starts else at_starts or spans:
            return shown
    return []


def _starts_word(text: str, at: int) -> bool:
    return at == 0 or not text[at - 1].isalnum() or text[at].isupper()


def _matches(
    term: Term, document: Document, finders: Iterable[Callable[[Term, Document], Match | None]]
) -> Iterator[tuple[Document, Match]]:
    """Each with the document that has it."""
    for find in finders:
        for holder in (document, *document.twins):
            if match := find(term, holder):
                yield holder, match


def _is_name(match: Match) -> bool:
    return match.field.label in ("name", "full name")


def _reason(document: Document, holder: Document, match: Match, reading: Reading) -> Reason:
    label, position = match.field.label, match.spelling.position(match)
    through = None if holder is document else holder.entry.name
    if _is_name(match):
        return Reason("name", marked(holder.entry.name, reading), through=through)
    column = holder.columns[0].text_at(position) if label.startswith("column") else None
    parts = marked(" ".join(match.field.text_at(position).split()), reading)
    is_prose = label.endswith("description")
    return Reason(label, list(_excerpt(parts)) if is_prose else parts, column, through)


def _excerpt(parts: list[str]) -> Iterable[str]:
    first, *rest = parts
    if rest and len(first) > _LEAD_IN and sum(map(len, parts)) > _EXCERPT_LENGTH:
        first = f"…{first[-_LEAD_IN:].split(' ', 1)[-1]}"
    room = _EXCERPT_LENGTH
    for part in (first, *rest):
        if len(part) > room:
            yield f"{part[:room]}…"
            return
        room -= len(part)
        yield part
