"""Finding the `:name` parameters of a statement, and the words that it begins with."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from scheduler.lineage.sql.lexer import lexer_for
from scheduler.lineage.sql.tokens import Kind, Token

#: The parameters that a time partition gives.
TIME_KEYS = ("hour", "date", "week", "month")

_MOST_OPENING_WORDS = 16


class Bound(NamedTuple):
    """A statement as the text around its parameters, and their values."""

    pieces: list[str]
    values: list[str]


def bind(text: str, values: Mapping[str, str], dialect: str | None) -> Bound:
    """A `:name` that has no value is left for the database, to which it may be syntax."""
    bound, start = Bound([], []), 0
    for token in _parameters(text, values, dialect):
        bound.pieces.append(text[start : token.start])
        bound.values.append(values[token.text[1:]])
        start = token.end
    bound.pieces.append(text[start:])
    return bound


def used_among(names: Collection[str], text: str, dialect: str | None) -> set[str]:
    return {token.text[1:] for token in _parameters(text, names, dialect)}


def opening(text: str, dialect: str | None) -> str:
    """Its first unquoted words, in capitals."""
    words = (token.text for token in _words(text, dialect))
    return " ".join(islice(words, _MOST_OPENING_WORDS)).upper()


def _parameters(text: str, names: Collection[str], dialect: str | None) -> Iterator[Token]:
    # Megabytes of VALUES are slow to go through, and seldom have any.
    if written := {f":{name}" for name in names if f":{name}" in text}:
        yield from (token for token in _words(text, dialect) if token.text in written)


def _words(text: str, dialect: str | None) -> Iterator[Token]:
    return (each for each in lexer_for(dialect or "ansi").scan(text) if each.kind is Kind.WORD)
