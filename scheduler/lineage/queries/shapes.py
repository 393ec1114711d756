"""A query's shape: its text without comments, and with a mark in place of each plain value.

The shape is SQL itself, and is read in the query's stead, so what is learned from it holds for all
queries of that shape. Whatever might bear on lineage stays as written, and a text that dialects
would cut up differently is its own shape.
"""

import re
from functools import lru_cache, partial

from scheduler.core.dialects import family_of, quoting_of

#: A reading that has this in a name has depended on a value, and the query itself must be read.
MARK = "7391046"

_STRING = f"'{MARK}'"
_LONGEST_CACHED = 10_000

_REST_OF_NUMBER = r"\d*+(?:\.\d++)?+(?![\w.$])"
_NUMBERS = rf"{_REST_OF_NUMBER}(?:, ?\d{_REST_OF_NUMBER})*+"
# Each branch begins with a plain character, which lets the engine skip quickly to the next one.
_PIECES = re.compile(
    "|".join(
        [
            *(r"'[^']*+(?:''[^']*+)*+'", r'"[^"]*+(?:""[^"]*+)*+"', r"`[^`]*+`", r"\[[^\]]*+\]?"),
            *(r"--.*", r"/\*(?s:.*?)(?:\*/|\Z)", r"//.*", r"#.*", r"\$\w*+\$", r"\{[{%#]"),
            *(rf"{first}(?<![\w.$@:]{first}){_NUMBERS}" for first in range(2, 10)),
            # A lone 0 or 1 is common, and hardly ever changes.
            *(rf"{first}(?<![\w.$@:]{first})(?=[\d.,]){_NUMBERS}" for first in range(2)),
            *("'", '"', "`"),
        ]
    )
)
_ESCAPED_QUOTE = re.compile(r"""\\['"`]""")
_TRIPLE_QUOTES = ("'" * 3, '"' * 3)
_OPENS_QUOTING = re.compile(r"""['"`\[]|/\*|--|\$""")
_SUBSCRIPT = re.compile(r"""\[(?:[\w ,.:+-]|'[\w .:]*'|"[\w .:]*")*+\]""")
#: In statements with these words, values may name tables or columns, or be SQL.
_TELLING_WORDS = (
    *("call", "columns", "copy", "declare", "exec", "execute", "function", "identifier", "load"),
    *("location", "options", "pivot", "prepare", "procedure", "unload", "unpivot", "dblink"),
)
_TELLING = [re.compile(rf"{word}(?<!\w{word})(?!\w)") for word in _TELLING_WORDS]
_PATH_OR_SQL = re.compile(r"[a-z.*]/|/[a-z*]|\$\{|\b(select|insert|from|table)\b", re.IGNORECASE)
_BEFORE_VALUE = re.compile(
    r"(?:[=<>(,|+-]|\b(?:and|between|date|else|interval|i?like|select|then|timestamp|when))(?:\s*n)?$",
    re.IGNORECASE,
)
_BEFORE_POSITION = re.compile(r"\bby(?:\s*[\w.]+(?: asc| desc)?\s*,)*$", re.IGNORECASE)
_LIST = re.compile(rf"\(\s*('?{MARK}'?)(?:\s*,\s*\1)*+\s*\)")
_ROWS = re.compile(rf"(\(\s*'?{MARK}[^()]*+\))(?:\s*,\s*\1)++")


class _UnsureError(Exception):
    """Where a quote or comment ends depends on the dialect."""


def shape_of(text: str, dialect: str | None) -> str:
    if MARK in text or ("\\" in text and _ESCAPED_QUOTE.search(text)):
        return text
    try:
        shape = _PIECES.sub(partial(_masked, dialect or "ansi"), text).strip()
    except _UnsureError:
        return text
    shape = _LIST.sub(_shortened_list, shape)
    return (_finished if len(shape) > _LONGEST_CACHED else _finished_before)(shape) or text


def _finished(shape: str) -> str | None:
    """None if the statement's values may matter."""
    lower = shape.lower()
    if lower.startswith(("set", "do")) or any(each.search(lower) for each in _TELLING):
        return None
    return _ROWS.sub(_shortened_rows, shape) if "values" in lower else shape


_finished_before = lru_cache(maxsize=4096)(_finished)


def _masked(dialect: str, match: re.Match[str]) -> str:
    piece = match[0]
    first = piece[0]
    if first.isdigit():
        is_position = len(piece.partition(",")[0]) < 3 and _is_position(_before(match))
        return piece if is_position else MARK + f", {MARK}" * piece.count(",")
    if (len(piece) == 1 and first != "#") or piece.startswith(_TRIPLE_QUOTES):
        raise _UnsureError
    if first == "'" or (first == '"' and quoting_of(dialect).double_quoted_strings):
        start, end = match.span()
        return _masked_string(
            match.string[max(start - 24, 0) : start], piece, match.string[end : end + 2]
        )
    return piece if first in '"`' else _without_comment(piece, dialect)


def _without_comment(piece: str, dialect: str) -> str:
    if piece.startswith("--") and (piece[2:3].isspace() or family_of(dialect) != "mysql"):
        return ""
    if piece.startswith("/*") and piece[2:].endswith("*/") and "/*" not in piece[1:]:
        return piece if piece[2] == "!" else " "
    # A comment or a name in one dialect, and code in another: either way it may stay, if it ends.
    if piece.startswith(("#", "//", "--")) and not _OPENS_QUOTING.search(piece, 1):
        return piece
    if piece[0] == "[" and _SUBSCRIPT.fullmatch(piece) and "--" not in piece:
        return piece
    raise _UnsureError


def _masked_string(before: str, string: str, after: str) -> str:
    is_value = _expects_value(before) and "=" not in after and not _is_path_or_sql(string)
    return _STRING if is_value else string


@lru_cache(maxsize=8192)
def _expects_value(before: str) -> bool:
    return _BEFORE_VALUE.search(before.rstrip()[-12:]) is not None


def _is_path_or_sql(string: str) -> bool:
    return not string[1:-1].isalnum() and _PATH_OR_SQL.search(string) is not None


@lru_cache(maxsize=8192)
def _is_position(before: str) -> bool:
    """As in GROUP BY 1, 2."""
    return before.endswith((",", "y", "Y")) and _BEFORE_POSITION.search(before) is not None


def _shortened_list(match: re.Match[str]) -> str:
    return f"({match[1]})" if _follows(match, "in") else match[0]


def _shortened_rows(match: re.Match[str]) -> str:
    return match[1] if _follows(match, "values") else match[0]


def _follows(match: re.Match[str], word: str) -> bool:
    return _before(match).lower().rsplit(maxsplit=1)[-1:] == [word]


def _before(match: re.Match[str]) -> str:
    start = match.start()
    return match.string[max(start - 60, 0) : start].rstrip()
