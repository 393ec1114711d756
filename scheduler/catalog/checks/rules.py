"""The rules that a check can have. Each prints as it is stored."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

NUMBER = r"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?"
ISO_TIME = r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([ T][0-9]{2}:[0-9]{2}.*)?"


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


@dataclass(frozen=True)
class Column:
    #: A column's name, and then those of the fields within it.
    parts: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(p if re.fullmatch(r"\w+", p) else _quoted(p, '"') for p in self.parts)


@dataclass(frozen=True)
class Value:
    text: str
    is_quoted: bool = False

    @property
    def number(self) -> Decimal | None:
        return Decimal(self.text) if re.fullmatch(NUMBER, self.text) else None

    @property
    def time(self) -> date | None:
        """A `datetime`, unless it names a whole day."""
        if not re.fullmatch(ISO_TIME, self.text):
            return None
        read = date.fromisoformat if len(self.text) == len("2027-01-04") else datetime.fromisoformat
        try:
            return read(self.text)
        except ValueError:
            return None

    @property
    def kind(self) -> str:
        return "number" if self.number is not None else "time" if self.time else "text"

    def __str__(self) -> str:
        is_bare = self.number is not None and not self.is_quoted
        return self.text if is_bare else _quoted(self.text, "'")


def _call(name: str, *arguments: object) -> str:
    return f"{name}({', '.join('null' if each is None else str(each) for each in arguments)})"


@dataclass(frozen=True)
class NotNull:
    columns: tuple[Column, ...]

    def __str__(self) -> str:
        return _call("not_null", *self.columns)


@dataclass(frozen=True)
class Unique:
    columns: tuple[Column, ...]

    def __str__(self) -> str:
        return _call("unique", *self.columns)


@dataclass(frozen=True)
class Between:
    column: Column
    low: Value | None
    high: Value | None

    def __str__(self) -> str:
        return _call("between", self.column, self.low, self.high)


@dataclass(frozen=True)
class OneOf:
    column: Column
    values: tuple[Value, ...]

    def __str__(self) -> str:
        return _call("one_of", self.column, *self.values)


@dataclass(frozen=True)
class Matches:
    column: Column
    pattern: str

    def __str__(self) -> str:
        return _call("matches", self.column, _quoted(self.pattern, "'"))


@dataclass(frozen=True)
class RowCount:
    least: int | None
    most: int | None

    def __str__(self) -> str:
        return _call("row_count", self.least, self.most)


@dataclass(frozen=True)
class RowCountChange:
    percent: Decimal

    def __str__(self) -> str:
        return _call("row_count_change", f"{self.percent:f}%")


@dataclass(frozen=True)
class References:
    column: Column
    dataset: str
    key: Column

    def __str__(self) -> str:
        is_bare = re.fullmatch(r"""[^\s,()'"`]+""", self.dataset)
        dataset = self.dataset if is_bare else _quoted(self.dataset, "'")
        return _call("references", self.column, dataset, self.key)


@dataclass(frozen=True)
class SchemaCompatible:
    def __str__(self) -> str:
        return _call("schema_compatible")


@dataclass(frozen=True)
class Sql:
    query: str

    def __str__(self) -> str:
        return f"sql: {self.query}"


@dataclass(frozen=True)
class Shell:
    command: str

    def __str__(self) -> str:
        return f"shell: {self.command}"


#: Those that judge each row by itself.
RowRule = NotNull | Between | OneOf | Matches
Rule = RowRule | Unique | RowCount | RowCountChange | References | SchemaCompatible | Sql | Shell
