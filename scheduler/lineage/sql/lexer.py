"""Text to tokens, by each dialect's rules for quotes and comments.

sqlglot's own tokenizer fails a whole script for one stray quote, and knows neither placeholders
nor the commands of clients. It is given one query at a time, once these are out of the way.
"""

import re
from collections.abc import Iterator
from functools import cache

from scheduler.core.dialects import family_of, quoting_of
from scheduler.lineage.sql.placeholders import BRACKETED, PREFIXED
from scheduler.lineage.sql.tokens import Kind, Token

_COMMENT_MARK = re.compile(r"/\*|\*/")
#: Jinja is filled in first, so the quotes in '{{ var('x') }}' do not end the string.
_JINJA_CALL = r"\{\{[ ]*[\w.]{1,200}[ ]*[(\[|][^{}\n]{0,500}\}\}"
_DOLLAR_TAG = r"\$(?:[^\W\d]\w*)?\$"
#: A number, a keyword, a type, or the name of a function: anything but a column.
_CONSTANT_WORD = r"\d\w*+|(?i:null|true|false)\b|(?:::|(?i:as)\s++)\w++|\w++(?=\s*+[('])"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS = {kind.name: kind for kind in Kind}


class Lexer:
    def __init__(self, dialect: str) -> None:
        self._family = family_of(dialect)
        self._quoting = quoting_of(dialect)
        forms = {
            "COMMENT": r"/\*(?!!)" if self._family == "mysql" else r"/\*",
            "FILLER": r"/\*!\d*|\*/" if self._family == "mysql" else "(?!)",
            "JINJA": r"\{%.{0,5000}?%\}",
            "STRING": self._strings(),
            "QUOTED": self._quoted_names(),
            "PATH": self._paths(),
            "UNCLOSED": rf"""['"`]|{_DOLLAR_TAG}""",
            "WORD": rf"(?:[@\#]+(?=[\w$\{{]))?(?:\w++|{BRACKETED}|{PREFIXED}|[$](?!\$))++",
            "SYMBOL": r"::|:=|=>|\|[|>]|\?\d+|\S",
        }
        tokens = "|".join(f"(?P<{name}>{form})" for name, form in forms.items())
        flags = re.VERBOSE | re.DOTALL
        self._token = re.compile(rf"{self._blanks()}(?:{tokens})", flags)
        self._rows = re.compile(self._rows_of(r"\w++"), flags)
        self._constant_rows = re.compile(self._rows_of(_CONSTANT_WORD), flags)
        self._bulk = re.compile(
            rf"""(?:{forms["STRING"]}|{forms["QUOTED"]}|[^;'"`/\#$-]++|-(?!-)|/(?![*/]))*+""", flags
        )

    def token_at(self, text: str, position: int, limit: int) -> Token | None:
        """The first from `position` on. A bare word stops at `limit`."""
        while (match := self._token.match(text, position)) and match.lastgroup == "COMMENT":
            position = self._comment_end(text, match.end())
            if position < 0:
                return Token(Kind.UNCLOSED, "/*", "", match.start("COMMENT"), len(text))
        if not match or not match.lastgroup:
            return None
        kind = _KINDS[match.lastgroup]
        start, end = match.span(match.lastgroup)
        if kind is Kind.WORD:
            end = limit if start < limit < end else end
            written = text[start:end]
            # After a dot, even FROM is a name.
            key = "" if text[start - 1 : start] == "." else written.upper()
            return Token(kind, written, key, start, end)
        written = text[start:end]
        return Token(kind, written, written if kind is Kind.SYMBOL else "", start, end)

    def scan(self, text: str) -> Iterator[Token]:
        position = 0
        while token := self.token_at(text, position, 0):
            yield token
            position = token.end

    def tokens(self, text: str) -> list[Token]:
        return list(self.scan(text))

    def further_rows(self, text: str, position: int, is_nested: bool) -> tuple[int, int] | None:
        """After VALUES: the span of the rows that follow the first and have no source in them.

        Only within brackets can a row name the columns of a query around it.
        """
        match = (self._constant_rows if is_nested else self._rows).match(text, position)
        return match.span(1) if match else None

    def past_bulk(self, text: str, position: int) -> int:
        """Skips quickly over text in which no statement can end."""
        match = self._bulk.match(text, position)
        return match.end() if match else position

    def value_of(self, token: Token) -> str:
        """What a string or a quoted name stands for."""
        text = token.text
        if token.kind not in (Kind.STRING, Kind.QUOTED):
            return text
        if text[0] == "$":
            size = text.index("$", 1) + 1
            return text[size:-size]
        quoted = text.lstrip("bBeEnNrRuU&")
        prefix, closer = text[: -len(quoted)].lower(), quoted[-1]
        size = 3 if self._family == "bigquery" and quoted.startswith(closer * 3) else 1
        inside = quoted[size:-size]
        if (
            token.kind is Kind.STRING
            and "r" not in prefix
            and (self._quoting.backslash_escapes or "e" in prefix)
        ):
            escape = rf"\\(.)|{closer}({closer})"
            return re.sub(escape, lambda m: m[2] or _ESCAPED.get(m[1], m[1]), inside, flags=re.S)
        return inside.replace(closer * 2, closer)

    def _comment_end(self, text: str, position: int) -> int:
        depth = 1
        if self._quoting.nested_comments:
            for mark in _COMMENT_MARK.finditer(text, position):
                depth += 1 if mark[0] == "/*" else -1
                if not depth:
                    return mark.end()
            return -1
        end = text.find("*/", position)
        return end + 2 if end >= 0 else -1

    def _rows_of(self, word: str) -> str:
        string = _enclosed("'", self._quoting.backslash_escapes)
        plain = rf"""{string}|(?!(?i:select|from)\b)(?:{word})|[^\w()'"`;/\#$-]|-(?!-)"""
        row = rf"\((?:{plain}|\((?:{plain})*+\))*+\)"
        return rf"\s*{row}((?:\s*,\s*{row})++)"

    def _blanks(self) -> str:
        marks = map(re.escape, self._quoting.line_comments)
        return rf"(?:[\s\ufeff]++|(?:{'|'.join(marks)})[^\n\r]*+|\{{\#.{{0,5000}}?\#\}})*+"

    def _strings(self) -> str:
        forms = []
        if self._family == "bigquery":
            forms += [rf"(?i:[rb]{{0,2}}){q * 3}(?:\\.|(?!{q * 3}).)*+{q * 3}" for q in "'\""]
        if self._family == "hive":
            forms.append(r"""[rR](?:'[^']*+'|"[^"]*+")""")
        if self._family in ("postgres", "duckdb"):
            forms.append("[eE]" + _enclosed("'", backslashes=True))
        quotes = "'\"" if self._quoting.double_quoted_strings else "'"
        prefix = "(?i:[rb]{0,2})" if self._family == "bigquery" else "(?i:n|u&)?"
        forms += [prefix + _enclosed(quote, self._quoting.backslash_escapes) for quote in quotes]
        if self._family not in ("mysql", "tsql"):
            forms.append(rf"(?P<tag>{_DOLLAR_TAG}).*?(?P=tag)")
        return "|".join(forms)

    def _quoted_names(self) -> str:
        forms = [_enclosed("`", backslashes=False)]
        if not self._quoting.double_quoted_strings:
            forms.append(_enclosed('"', backslashes=False))
        if self._quoting.bracketed_names:
            forms.append(r"\[(?:[^\]]|\]\]){0,256}+\]")
        return "|".join(forms)

    def _paths(self) -> str:
        rest = rf"""(?:{BRACKETED}|"[^"\n]*+"|[^\s;,()'"])++"""
        return rf"(?:@|\w{{1,10}}://){rest}" if self._family == "snowflake" else "(?!)"


def _enclosed(quote: str, backslashes: bool) -> str:
    plain = rf"[^{quote}{{\\]++|\\." if backslashes else rf"[^{quote}{{]++"
    return rf"{quote}(?:{plain}|{quote * 2}|{_JINJA_CALL}|\{{)*+{quote}"


@cache
def lexer_for(dialect: str) -> Lexer:
    return Lexer(dialect)
