"""The words that are known, and those that a mistyped one may have been."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from scheduler.catalog.search.entries import Document, Label
from scheduler.catalog.search.text import BREAK

_MOST_GUESSES = 3
_FEWEST_LETTERS = 3
#: A word this long may have two typos, and still be like no other.
_LETTERS_FOR_TWO = 9
_FEWEST_LETTERS_OF_A_START = 5
_IDENTIFIERS = ("name", "column")


class Vocabulary:
    """Of some fields."""

    def __init__(self, labels: Collection[Label], documents: Iterable[Document]) -> None:
        self._labels = labels
        self._counts: Counter[str] = Counter()
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        self._counts.update(self._words_in(document))

    def remove(self, document: Document) -> None:
        for word in self._words_in(document):
            self._counts[word] -= 1
            if not self._counts[word]:
                del self._counts[word]

    def near(self, word: str) -> list[str]:
        """The likeliest first. Failing whole words, their starts, as of one still being typed."""
        typed = _apart(word)
        if len(typed) < _FEWEST_LETTERS or word in self._counts:
            return []
        known = list(self._counts)
        if not typed.isascii():
            known = [_apart(each) for each in known if not each.isascii()]
        most = 2 if len(typed) >= _LETTERS_FOR_TWO and typed.isascii() else 1
        found = _nearest(typed, known, most)
        if not found and len(typed) >= _FEWEST_LETTERS_OF_A_START:
            first = typed[:2]
            alike = [each for each in known if each[0] in first]
            starts = {each[:end] for end in (len(typed), len(typed) + 1) for each in alike}
            found = [] if typed in starts else _nearest(typed, list(starts), 1)
        found.sort(key=lambda each: (-self._counts[each], -len(each), each))
        return found[:_MOST_GUESSES]

    def _words_in(self, document: Document) -> set[str]:
        words: set[str] = set()
        for field in document.fields:
            if field.label in self._labels:
                words.update(field.words.split())
                if field.label in _IDENTIFIERS:
                    words.update(field.words.replace(" ", "").split(BREAK))
        return words - {"", BREAK}


def _apart(text: str) -> str:
    """A Korean syllable as its letters, each of which is one key."""
    return unicodedata.normalize("NFD", text)


def _nearest(typed: str, known: list[str], most_edits: int) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
    edits = {word: count for word, count, _ in near if _is_plausible(typed, word)}
    fewest = min(edits.values(), default=0)
    return [unicodedata.normalize("NFC", word) for word in edits if edits[word] == fewest]


def _is_plausible(typed: str, known: str) -> bool:
    # Another number is another thing, and a sign is meant as it stands.
    if [c for c in typed if not c.isalpha()] != [c for c in known if not c.isalpha()]:
        return False
    # With a wrong or extra letter, any three are near some word.
    return len(typed) > _FEWEST_LETTERS or set(typed) <= set(known)
