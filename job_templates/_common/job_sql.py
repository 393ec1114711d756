"""Splitting a SQL file into statements, with each :name turned into a bound parameter."""

import re
import sqlite3
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

_STANDARD_QUOTES = r""" \b[Ee]'(?:[^'\\]|\\.|'')*' | '[^']*' | "[^"]*" """
_MYSQL_QUOTES = r""" '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" """
_TOKEN = r"""
    (?P<comment> --[^\n]* | /\*(?!!).*?\*/ {more_comments} )
    | {quotes} | `[^`]*` | (?P<tag>\$(?:[A-Za-z_]\w*)?\$).*?(?P=tag)
    | (?<![:\w]) :(?P<name>[A-Za-z_]\w*)
    | \w+ | .
"""


@dataclass(frozen=True)
class Statement:
    #: The text around the values.
    pieces: list[str]
    values: list[str]
    line: int


def read(path: str, parameters: Mapping[str, str], dialect: str) -> list[Statement]:
    statements = list(split(Path(path).read_text(encoding="utf-8-sig"), parameters, dialect))
    if not statements:
        sys.exit(f"{path} has no statement yet. Write the job's SQL there.")
    return statements


def split(text: str, parameters: Mapping[str, str], dialect: str) -> Iterator[Statement]:
    pieces, line = [""], 0
    values: list[str] = []
    for token in _tokens(text, dialect):
        if token[0] == ";" and _is_whole("?".join(pieces), dialect):
            if line:
                yield Statement(pieces, values, line)
            pieces, values, line = [""], [], 0
            continue
        if not line and (token["comment"] or token[0].isspace()):
            continue
        line = line or text.count("\n", 0, token.start()) + 1
        if token["name"] in parameters:
            pieces.append("")
            values.append(parameters[token["name"]])
        else:
            pieces[-1] += token[0]
    if line:
        yield Statement(pieces, values, line)


def _tokens(text: str, dialect: str) -> Iterator[re.Match[str]]:
    if dialect in ("mysql", "mariadb"):
        pattern = _TOKEN.format(quotes=_MYSQL_QUOTES, more_comments=r"| \#[^\n]*")
    else:
        pattern = _TOKEN.format(quotes=_STANDARD_QUOTES, more_comments="")
    return re.finditer(pattern, text, re.VERBOSE | re.DOTALL)


def _is_whole(statement: str, dialect: str) -> bool:
    # The body of a SQLite trigger has bare semicolons in it.
    return dialect != "sqlite" or sqlite3.complete_statement(f"{statement};")
