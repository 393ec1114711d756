"""Handing one tidied statement to sqlglot, and putting the real names back in its tree."""

import logging
import re
import sys
from functools import cache
from typing import Any, NamedTuple

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.parser import Parser

from scheduler.core.dialects import sqlglot_name
from scheduler.lineage.sql.limits import MAX_DEPTH
from scheduler.lineage.sql.names import Name
from scheduler.lineage.sql.results import Relation
from scheduler.lineage.sql.tokens import (
    Kind,
    NotUnderstoodError,
    OverLimitError,
    Token,
    Tokens,
    confusion_at,
    flatten,
)

_STAND_IN = re.compile(r"__(table|word)_(\d+)__", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"\w+|[$#]\d+")
_WHOLE_VALUE = re.compile(r"[@$:&%{<#]")
#: sqlglot takes some 30 calls for each level of brackets.
_RECURSION_LIMIT = 50 * MAX_DEPTH
_OPENERS = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSERS = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)

# What it cannot parse is reported as a Problem, and not a second time as a warning.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


class Reference(NamedTuple):
    """A table or location in a statement."""

    relation: Relation
    name: Name
    #: Whether a write to it leaves nothing of what it held.
    replaces: bool = False


def reference_in(table: exp.Expr) -> Reference | None:
    reference: Reference | None = table.meta.get("reference")
    return reference


class StandIns:
    """sqlglot sees a plain word for each table, and for each word that it might misread."""

    def __init__(self) -> None:
        self.references: list[Reference] = []
        self._words: dict[str, int] = {}

    def for_table(self, reference: Reference) -> Token:
        self.references.append(reference)
        return Token(Kind.WORD, f"__table_{len(self.references) - 1}__")

    def parse(self, tokens: Tokens, dialect: str) -> exp.Expr:
        text = self._text_of(tokens)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        rules, parser = _tools_for(dialect)
        try:
            tree = parser(dialect=rules).parse(rules.tokenize(text), text)[0]
        except ParseError as error:
            if isinstance(error.__cause__, RecursionError):
                raise RecursionError from None
            raise confusion_at(self._original(error.errors[0]["highlight"] or "")) from None
        except (TokenError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # Its builders of functions raise these on arguments that they do not expect.
            tree = None
        if tree is None or isinstance(tree, exp.Command):
            raise confusion_at(tokens[0].text)
        self._restore(tree, text.count("__table_"))
        return tree

    def _text_of(self, tokens: Tokens) -> str:
        pieces, end = [], -2
        for token in flatten(tokens):
            text = token.text
            if token.kind is Kind.NAME or (
                token.kind is Kind.WORD and not _PLAIN_WORD.fullmatch(text)
            ):
                text = f"__word_{self._words.setdefault(text, len(self._words))}__"
            elif token.kind is Kind.PATH or (token.kind is Kind.STRING and _is_odd(text)):
                text = "'text'"
            elif token.key[:1] == "?":
                text = "?"
            pieces.append(text if token.start == end else f" {text}")
            end = token.end
        return "".join(pieces)

    def _original(self, text: str) -> str:
        match = _STAND_IN.fullmatch(text)
        if match and match[1] == "table" and int(match[2]) < len(self.references):
            return self.references[int(match[2])].relation.name
        if match and int(match[2]) < len(self._words):
            return list(self._words)[int(match[2])]
        return text

    def _restore(self, tree: exp.Expr, expected: int) -> None:
        written = list(self._words)
        for identifier in list(tree.find_all(exp.Identifier)):
            match, parent = _STAND_IN.fullmatch(identifier.name), identifier.parent
            if match and match[1] == "table" and isinstance(parent, exp.Table):
                _name_table(parent, self.references[int(match[2])])
                expected -= 1
            elif match and match[1] == "table" and parent and parent.find_ancestor(exp.AtIndex):
                # Redshift's c.orders AS o AT i opens up a column.
                path = self.references[int(match[2])].name[:2]
                parent.replace(exp.column(path[-1], *path[:-1]))
                expected -= 1
            elif match and match[1] == "word":
                word = written[int(match[2])]
                identifier.set("this", word)
                is_column = isinstance(parent, exp.Column) and parent.this is identifier
                if parent and is_column and _WHOLE_VALUE.match(word):
                    parent.replace(exp.Placeholder())
        if expected > 0:
            raise NotUnderstoodError("a table is named where none can be. Check the dialect.")


def _is_odd(string: str) -> bool:
    return string[0] in "$eEuU" or "{{" in string or "\\" in string


def _name_table(table: exp.Table, reference: Reference) -> None:
    table.meta["reference"] = reference
    for key, part in zip(("this", "db", "catalog"), reversed(reference.name), strict=False):
        table.set(key, exp.Identifier(this=part, quoted=not part.islower()))


@cache
def _tools_for(dialect: str) -> tuple[Dialect, type[Parser]]:
    rules = Dialect.get_or_raise(sqlglot_name(dialect))
    # Athena's parser only chooses between two others.
    rules = Dialect.get_or_raise("trino") if dialect == "athena" else rules
    return rules, type("Lenient", (_Lenient, rules.parser_class), {})


class _Lenient(Parser):
    """Passes over what it does not know among a function's arguments, and bounds its own work."""

    _tokens_reread = 0

    def _retreat(self, index: int) -> None:
        self._tokens_reread += self._index - index
        if self._tokens_reread > 20_000 + 20 * self._tokens_size:
            raise OverLimitError("its parts nest too intricately to be read. Flatten it.")
        super()._retreat(index)

    def _parse_function_call(self, *args: Any, **kwargs: Any) -> exp.Expr | None:
        start = self._index
        if self._next.token_type != TokenType.L_PAREN:
            return super()._parse_function_call(*args, **kwargs)
        try:
            call = super()._parse_function_call(*args, **kwargs)
            # It lets a call end without its bracket.
            if not self._are_brackets_closed(start):
                raise ParseError("a call was left open")
            return call
        except (ParseError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            self._retreat(start)
            return self._parse_window(self._parse_unknown_call())

    def _are_brackets_closed(self, start: int) -> bool:
        types = [token.token_type for token in self._tokens[start : self._index]]
        return types.count(TokenType.L_PAREN) == types.count(TokenType.R_PAREN)

    def _parse_unknown_call(self) -> exp.Expr:
        """Keeps the start of each argument, and every subquery."""
        name, arguments, depth = self._curr.text, [], 1
        self._advance(2)
        while depth and self._curr:
            if self._curr.token_type in (TokenType.SELECT, TokenType.WITH) and (
                self._prev.token_type == TokenType.L_PAREN
            ):
                arguments.append(self._parse_select())
            elif depth == 1 and self._prev.token_type in (TokenType.L_PAREN, TokenType.COMMA):
                arguments.append(self._try_parse(self._parse_bitwise))
            depth += (self._curr.token_type in _OPENERS) - (self._curr.token_type in _CLOSERS)
            self._advance()
        return exp.Anonymous(this=name, expressions=[each for each in arguments if each])
