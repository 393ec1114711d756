"""The ways to read what was typed."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from scheduler.catalog.search.spellings import Separators, Spelling, is_short
from scheduler.catalog.search.text import BREAK, unhumped, words_of
from scheduler.catalog.search.typos import Vocabulary

#: Any one of these will do.
Term = list[Spelling]
Words = tuple[str, ...]

_MOST_SPELLINGS = 5
_WITH_PARTICLE = re.compile(
    "([가-힣]{2,}?)(?:에서는|에서|에게|으로|부터|까지|에는|들[은을이의]|[은는이가을를의에와과로도만들])"
)
#: What an input method shows of a Korean syllable that is only begun.
_BEGUN_SYLLABLE = re.compile("(?<=[가-힣 ])[\u1100-\u11ff]+$")


class Reading(NamedTuple):
    #: All have to match, each in any field.
    terms: list[Term]
    #: The terms as one, for what has them side by side. Empty if there is only one.
    phrase: Term


class Query:
    def __init__(self, text: str) -> None:
        plain = unicodedata.normalize("NFKC", text.replace(BREAK, " "))
        self._chunks = _BEGUN_SYLLABLE.sub("", plain).split()

    @property
    def is_one_word(self) -> bool:
        return len(self._chunks) == 1

    def readings(self) -> Iterator[Reading]:
        """As typed, strictest first."""
        return (self._reading(terms, _as_typed) for terms in self._splits())

    def guesses(self, vocabulary: Vocabulary) -> Iterator[Reading]:
        """Likewise, with known words in the place of unknown ones."""
        near = cache(vocabulary.near)
        for terms in self._splits():
            reading = self._reading(terms, lambda words: _corrected(words, near))
            if any(spelling.is_guess for term in reading.terms for spelling in term):
                yield reading

    def _splits(self) -> list[tuple[Words, ...]]:
        """`orders.user_name` is one run of words, or else two, or else three."""
        chunks = [chunk for chunk in self._chunks if words_of(chunk)]
        parts = [part for chunk in chunks for part in re.split("[./:]", chunk)]
        words = (words_of(" ".join(chunks)), words_of(unhumped(" ".join(chunks))))
        # Alone, the last letters of `user_di` would start some word in nearly everything.
        ways = (chunks, parts, *(each for each in words if not any(map(is_short, each))))
        splits = (tuple(filter(None, (tuple(words_of(each)) for each in way))) for way in ways)
        return list(dict.fromkeys(splits))

    def _reading(self, terms: Sequence[Words], spell: Callable[[Words], Term]) -> Reading:
        if not terms:
            return Reading([[Separators(chunk)] for chunk in self._chunks], [])
        phrase = spell(tuple(word for words in terms for word in words)) if terms[1:] else []
        return Reading([spell(words) for words in dict.fromkeys(terms)], phrase)


def _as_typed(words: Words) -> Term:
    if stem := _WITH_PARTICLE.fullmatch(words[-1]):
        return [Spelling(words), Spelling([*words[:-1], stem[1]], is_guess=True)]
    return [Spelling(words)]


def _corrected(words: Words, near: Callable[[str], list[str]]) -> Term:
    by_word = islice(product(*(near(word) or [word] for word in words)), _MOST_SPELLINGS)
    as_one = [(guess,) for guess in near("".join(words))] if words[1:] else []
    guesses = {"".join(each): each for each in (*as_one, *by_word) if each != words}
    return _as_typed(words) + [Spelling(each, is_guess=True) for each in guesses.values()]
