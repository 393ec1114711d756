"""Splitting a rule into its arguments, and reading each as a column or a value."""

import re
from typing import NamedTuple

from scheduler.catalog.checks.rules import Column, Value
from scheduler.core.errors import RefusedError

_QUOTED = r"""'(?:[^']|'')*+'|"(?:[^"]|"")*+"|`(?:[^`]|``)*+`"""
_ARGUMENT = re.compile(rf"""\s*+((?:{_QUOTED}|[^,()'"`]++)*+)""")
_PART = re.compile(rf"""{_QUOTED}|[^.'"`]+""")
_PATH = re.compile(rf"(?:{_PART.pattern})(?:\.(?:{_PART.pattern}))*")
_QUOTES = "'\"`"
_CONTEXT = 30


def mistake(rule: str, position: int, problem: str) -> RefusedError:
    """It shows what leads up to the place."""
    before = rule[max(0, position - _CONTEXT) : position].strip()
    after = f", after `{'…' * (position > _CONTEXT)}{before}`" if before else ""
    return RefusedError(f"at character {position + 1}{after}: {problem}")


class Argument(NamedTuple):
    rule: str
    position: int
    written: str

    def refusal(self, problem: str) -> RefusedError:
        return mistake(self.rule, self.position, problem)

    @property
    def is_open(self) -> bool:
        """Whether it leaves one end of a range open."""
        return self.written.lower() in ("", "null", "*")

    def column(self) -> Column:
        parts = tuple(map(_unquoted, _PART.findall(self.written)))
        if not _PATH.fullmatch(self.written) or not all(parts):
            raise self.refusal(
                'a column belongs here. Write it like id, "order date" or address.city.'
            )
        return Column(parts)

    def value(self) -> Value:
        if re.fullmatch(_QUOTED, self.written):
            return Value(_unquoted(self.written), is_quoted=True)
        if self.written.lower() == "null":
            raise self.refusal("a null passes every rule but not_null, so leave it out.")
        if not self.written or re.search(f"[{_QUOTES}]", self.written):
            raise self.refusal("one value belongs here. Write it like 10, 'paid' or 'it''s'.")
        if self.written[0] in "[{" or self.written[-1] in "]}":
            raise self.refusal("write values without brackets, and text in quotes.")
        return Value(self.written)

    def text(self) -> str:
        """A name or a pattern, which needs quotes only around commas and parentheses."""
        is_bare = self.written and not re.search(f"[{_QUOTES}]", self.written)
        return self.written if is_bare else self.value().text


def arguments_in(rule: str, position: int) -> list[Argument]:
    """Those from `position`, which follows the opening parenthesis."""
    found = []
    while match := _ARGUMENT.match(rule, position):
        found.append(Argument(rule, match.start(1), match[1].strip()))
        stop, position = rule[match.end() : match.end() + 1], match.end() + 1
        if stop == ")":
            break
        if stop != ",":
            raise mistake(rule, match.end(), _unexpected(stop))
    if rule[position:].strip():
        raise mistake(rule, position, "the rule is over here. Add one check for each rule.")
    return [] if [each.written for each in found] == [""] else found


def _unexpected(character: str) -> str:
    if not character:
        return "the closing ) is missing. Inside YAML's [ ], put quotes around a rule with commas."
    if character == "(":
        return "a ( cannot stand here. Quote a name that has one, or compute with `sql: SELECT …`."
    return f"this {character} is never closed. Close it; inside quotes, write it twice."


def _unquoted(written: str) -> str:
    quote = written[0]
    return written[1:-1].replace(2 * quote, quote) if quote in _QUOTES else written.strip()
