"""Cutting a script into the statements that a client would send one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scheduler.core.dialects import family_of
from scheduler.lineage.sql.blocks import Blocks
from scheduler.lineage.sql.lexer import lexer_for
from scheduler.lineage.sql.limits import MAX_TOKENS
from scheduler.lineage.sql.tokens import Kind, Token

_LINE = r"[^\r\n]*"
#: What each family's clients take for themselves where a statement could begin.
_COMMANDS = {
    family: re.compile(pattern, re.IGNORECASE)
    for family, pattern in {
        "duckdb": rf"\.[a-z]{_LINE}",
        "hive": r"(?:!|dfs\s|source\s|(?:add|list|delete)\s+(?:jar|file|archive)s?\s)[^;\r\n]*",
        "mysql": r"(?:source|system|tee|pager|prompt)\s[^;\r\n]*",
        "oracle": rf"(?:@|(?:prompt|spool|rem|whenever|define)\s){_LINE}",
        "snowflake": rf"!{_LINE}",
        "sqlite": rf"\.[a-z]{_LINE}",
        "tsql": rf"(?::(?:setvar|r|connect|on|out|error)\s|!!){_LINE}",
    }.items()
}
_BACKSLASH_COMMAND = re.compile(rf"\\(?:[gG](?=\s)(?![ \t]+[|/'\w]+\.)|[a-zA-Z!?.]{_LINE})")
_DELIMITER = re.compile(r"delimiter[ \t]+(\S+)", re.IGNORECASE)
_BATCH_END = re.compile(r"(?:go(?:[ \t]+\d+)?|/)[ \t;]*(?:--[^\r\n]*)?(?=[\r\n]|\Z)", re.IGNORECASE)
_END_OF_DATA = re.compile(r"^\\\.[ \t\r]*$", re.MULTILINE)
#: Each one costs a search to the end of the text.
_MOST_UNCLOSED = 20


class Statement(NamedTuple):
    #: As written, without the delimiter and the comments around it.
    text: str
    line: int
    #: Whether it is for the client and not the server, like psql's \copy or sqlite3's .import.
    is_client_command: bool = False


class Scanned(NamedTuple):
    #: Not nested. They stop just past MAX_TOKENS.
    tokens: list[Token]
    start: int
    end: int


class Lines:
    """The line of a position. Cheap where each is near the one before."""

    def __init__(self, text: str, first: int = 1) -> None:
        self._text, self._position, self._line = text, 0, first
        self._newline = "\n" if "\n" in text else "\r"

    def at(self, position: int) -> int:
        self._line += self._text.count(self._newline, self._position, position)
        self._line -= self._text.count(self._newline, position, self._position)
        self._position = position
        return self._line


def split(text: str, dialect: str | None) -> list[Statement]:
    lines = Lines(text)
    return [
        Statement(text[start:end], lines.at(start), tokens[0].kind is Kind.COMMAND)
        for tokens, start, end in Scanner(text, dialect or "ansi")
    ]


class Scanner:
    def __init__(self, text: str, dialect: str) -> None:
        self._text = text
        self._family = family_of(dialect)
        self._lexer = lexer_for(dialect)
        self._position = 0
        self._unclosed = 0
        #: What MySQL's DELIMITER put in the place of the semicolon, and where it is next.
        self._delimiter = ""
        self._next_delimiter = -1

    def __iter__(self) -> Iterator[Scanned]:
        while first := self._next():
            if command := self._command_at(first):
                yield Scanned([command], command.start, command.end)
            elif not (self._sets_delimiter(first) or self._ends_batch(first) or first.key == ";"):
                yield self._statement_from(first)

    def _statement_from(self, first: Token) -> Scanned:
        tokens, blocks, end = [first], Blocks(self._family), first.end
        rows = self._lexer.further_rows(self._text, end, False) if first.key == "VALUES" else None
        while (token := self._next()) and not self._ends_batch(token):
            if token.key == ";" and not self._delimiter and not blocks.are_open(tokens):
                break
            if token.key == "\\" and _BACKSLASH_COMMAND.match(self._text, token.start):
                self._position = token.start
                break
            if len(tokens) > MAX_TOKENS:
                end = self._position = self._lexer.past_bulk(self._text, token.end)
                continue
            if token.key == "VALUES":
                rows = self._lexer.further_rows(self._text, token.end, tokens[-1].key == "(")
            elif rows and token.start >= rows[0]:
                token = Token(Kind.FILLER, "", "", *rows)
                self._position, rows = token.end, None
            tokens.append(token)
            end = token.end
        self._pass_inline_data(tokens)
        return Scanned(tokens, first.start, end)

    def _next(self) -> Token | None:
        if self._delimiter and self._next_delimiter < self._position:
            found = self._text.find(self._delimiter, self._position)
            self._next_delimiter = found if found >= 0 else len(self._text)
        token = self._lexer.token_at(self._text, self._position, self._next_delimiter)
        if token and token.kind is Kind.UNCLOSED:
            self._unclosed += 1
            token.end = len(self._text) if self._unclosed > _MOST_UNCLOSED else token.end
        self._position = token.end if token else len(self._text)
        return token

    def _command_at(self, token: Token) -> Token | None:
        pattern = _BACKSLASH_COMMAND if token.key == "\\" else _COMMANDS.get(self._family)
        if not pattern or not (match := pattern.match(self._text, token.start)):
            return None
        self._position = match.end()
        command = Token(Kind.COMMAND, match[0].rstrip(), "", token.start)
        command.end = token.start + len(command.text)
        if command.text.startswith("\\copy"):
            self._pass_inline_data(self._lexer.tokens(command.text[1:]))
        return command

    def _sets_delimiter(self, token: Token) -> bool:
        match = _DELIMITER.match(self._text, token.start) if token.key[:9] == "DELIMITER" else None
        if match:
            self._delimiter = "" if match[1] == ";" else match[1]
            self._position, self._next_delimiter = match.end(), -1
        return bool(match)

    def _ends_batch(self, token: Token) -> bool:
        """Passes a delimiter that ends even a procedure."""
        if self._delimiter and self._text.startswith(self._delimiter, token.start):
            self._position = token.start + len(self._delimiter)
            return True
        if (token.key, self._family) not in (("GO", "tsql"), ("/", "oracle")):
            return False
        before = self._text[max(token.start - 200, 0) : token.start].rstrip(" \t\ufeff")
        match = _BATCH_END.match(self._text, token.start)
        if not match or before[-1:] not in ("", "\n", "\r"):
            return False
        self._position = match.end()
        return True

    def _pass_inline_data(self, tokens: list[Token]) -> None:
        """The rows that follow COPY … FROM STDIN in a dump are not SQL."""
        has_data = tokens[0].key == "COPY" and any(token.key == "STDIN" for token in tokens)
        if has_data and (end := _END_OF_DATA.search(self._text, self._position)):
            self._position = end.end()
