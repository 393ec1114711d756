"""SQL that means the same in every database, whatever its collations and its idea of types."""

import re
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Double,
    LargeBinary,
    Numeric,
    String,
    case,
    cast,
    collate,
    func,
    literal,
)

from scheduler.catalog.checks.rules import NUMBER
from scheduler.catalog.data.shapes import Column

Expression = ColumnElement[Any]

_COLLATIONS = {"duckdb": "C", "postgresql": "C", "sqlite": "BINARY"}
#: The flags that make `.` take a line break and case count, and the very end of a text.
_PATTERNS = {
    "duckdb": ("(?s{})", r"\z"),
    "postgresql": ("(?s{})", "$"),
    "mysql": ("(?-i)(?s{})", r"\z"),
    "sqlite": ("(?as{})", r"\Z"),
}
_FINAL_DOLLAR = re.compile(r"(?<!\\)((?:\\\\)*)\$\Z")
_MOST_EXACT_DIGITS = 18


def as_text(column: Column, dialect: str) -> Expression:
    text = cast(column.value, String)
    return collate(text, _COLLATIONS[dialect]) if dialect in _COLLATIONS else text


def exactly(text: Expression, dialect: str) -> Expression:
    """MariaDB's collations overlook case, accents and trailing spaces."""
    return cast(text, LargeBinary) if dialect == "mysql" else text


def as_number(column: Column, dialect: str) -> Expression:
    """Null where it is none. One stray word turns a file's column of numbers into text."""
    is_sqlite = dialect == "sqlite"
    if column.kind == "number" and not is_sqlite:
        return column.value
    text = func.trim(as_text(column, dialect))
    is_exact = dialect in ("sqlite", "postgresql")
    spelled = (matching(text, NUMBER, dialect), cast(text, Numeric() if is_exact else Double()))
    if is_sqlite:  # which holds anything in any column
        return case((func.typeof(column.value).in_(("integer", "real")), column.value), spelled)
    return case(spelled)


def number(value: Decimal, dialect: str) -> Expression:
    is_modest = abs(value.adjusted()) <= _MOST_EXACT_DIGITS
    if value == int(value) and abs(value) < 2**63:
        return literal(int(value))
    return literal(value if is_modest and dialect != "sqlite" else float(value))


def matching(text: Expression, pattern: str, dialect: str) -> ColumnElement[bool]:
    """All of the text, unless the pattern has a ^ or a $ of its own at an end."""
    flags, end = _PATTERNS.get(dialect, ("{}", "$"))
    body = pattern.removeprefix("(?i)")
    flags = flags.format("i" if body != pattern else "")
    if body.startswith("^") or _FINAL_DOLLAR.search(body):
        spelled = flags + _FINAL_DOLLAR.sub(lambda match: match[1] + end, body)
    else:
        spelled = f"{flags}^(?:{body}){end}"
    if dialect == "duckdb":
        return func.regexp_matches(text, spelled)
    return text.regexp_match(literal(spelled, String))
