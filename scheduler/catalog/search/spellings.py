"""One run of words to look for, and how well a field has it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from scheduler.catalog.search.entries import Field, Label
from scheduler.catalog.search.text import BREAK


class Points(NamedTuple):
    """For being a whole text, its start, a word, the start of a word, and inside a word."""

    whole: int
    start: int
    word: int
    word_start: int
    inside: int


#: Names aside, a field's worst match beats the best of any below it.
POINTS: dict[Label, Points] = {
    "name": Points(100, 90, 84, 81, 72),
    "full name": Points(101, 79, 78, 76, 70),
    "synonym": Points(69, 67, 68, 67, 66),
    "term": Points(65, 63, 64, 63, 62),
    "tag": Points(61, 59, 60, 59, 58),
    "owner": Points(57, 55, 56, 55, 54),
    "column": Points(53, 46, 48, 44, 40),
    "description": Points(34, 32, 33, 31, 28),
    "column description": Points(26, 22, 24, 21, 18),
}


class Match(Struct, frozen=True, gc=False):
    points: float
    field: Field
    spelling: "Spelling"
    #: What is in the field.
    needle: str


class Spelling:
    def __init__(self, words: Sequence[str], *, is_guess: bool = False) -> None:
        #: It is not what was typed.
        self.is_guess = is_guess
        self.letters = "".join(words)
        #: Whatever has it has these among its letters: each word, and all in a row.
        self.clues = [word.encode() for word in words]
        self.clue = b"".join(self.clues)
        self._run = " ".join(words)
        self._needles = _needles(self._run)
        # Or `id` would find every `paid` and `video`.
        self.only_at_starts = is_short(self._run)

    def match(self, field: Field) -> Match | None:
        text, needles = field.words, self._needles
        whole, start, word, word_start, inside = POINTS[field.label]
        if needles[3] not in text:
            if self.only_at_starts:
                return None
            if not (respaced := self._respaced.search(text)):
                return Match(inside, field, self, self._run) if self._run in text else None
            needles = _needles(respaced[0][1:])
        points, needle = word_start, needles[3]
        for better, other in ((start, needles[1]), (word, needles[2]), (whole, needles[0])):
            if better > points and other in text:
                points, needle = better, other
        return Match(points, field, self, needle)

    def position(self, match: Match) -> int:
        """Of the text that has it, among those of the field."""
        words = match.field.words
        return words.count(BREAK, 1, words.index(match.needle) + 1)

    @cached_property
    def _respaced(self) -> re.Pattern[str]:
        """From the start of a word, userid is user_id, and the other way round."""
        letters = [re.escape(letter) for letter in self.letters]
        # It has to end a word or go well into one, or `orders` would find every order_status.
        well_into = 3 if self.letters.isascii() else 2
        head, tail = "".join(f"{each} ?" for each in letters[:-well_into]), letters[-well_into:]
        return re.compile(f" {head}(?:{''.join(tail)}|{' ?'.join(tail)}(?= ))")


class Separators(Spelling):
    """A query such as `_`, which is no word."""

    def __init__(self, text: str) -> None:
        super().__init__([text])
        self.clues, self.clue = [], b""

    def match(self, field: Field) -> Match | None:
        if self.letters not in field.written:
            return None
        return Match(POINTS[field.label].inside, field, self, self.letters)

    def position(self, match: Match) -> int:
        written = match.field.written
        return written.count(BREAK, 0, written.index(match.needle))


def is_short(word: str) -> bool:
    """Two syllables of Korean are not: they are a usual word."""
    return bool(re.fullmatch("[a-z]{1,2}", word))


def _needles(run: str) -> tuple[str, str, str, str]:
    return f"{BREAK} {run} {BREAK}", f"{BREAK} {run}", f" {run} ", f" {run}"
