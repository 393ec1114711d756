"""Giving columns of text their types. A type has to fit every value, and in one way only."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scheduler.catalog.data.duck import Scratch
from scheduler.catalog.data.notations import DECIMAL_MARKS, Notation
from scheduler.catalog.data.shapes import shown
from scheduler.catalog.data.source import DataError, Source
from scheduler.core.profiles import Note
from scheduler.datasets.tables import quoted

#: Trying every notation is slow, so these rows rule out most before the rest is read.
_SAMPLE_ROWS = 500
#: Even to plan a query for each is slow, so one has to suit any of this many different values.
_FIRST_VALUES = 20
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|합계|총계|合計|合计):?")

#: For each column that has values, the share of its different ones that each notation fits.
_Shares = dict[str, dict[Notation, float]]


class Untyped(NamedTuple):
    """Columns, in lower case, that are bound for a table whose types would lose by a guess."""

    #: As they are written, so that 1.10 does not become 1.1.
    texts: Collection[str] = ()
    #: As digits with a decimal point, of which a DOUBLE would drop some.
    decimals: Collection[str] = ()


@dataclass
class Typing:
    #: The SQL for each column that is not to stay text.
    values: dict[str, str] = field(default_factory=dict)
    #: The columns without any value.
    empty: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)


@dataclass
class TypeFinder:
    """Of the text columns of `rows`, a query."""

    source: Source
    scratch: Scratch
    rows: str
    #: Whether 1.234 may be taken for a fraction, as it may where commas or tabs part the values.
    favours_point: bool = True
    #: Whether to refuse what could be read in two ways. For the types alone, it does not matter.
    is_strict: bool = True
    untyped: Untyped = field(default_factory=Untyped)

    def typing(self, names: Sequence[str], candidates: Sequence[Notation]) -> Typing:
        names = [name for name in names if name.lower() not in self.untyped.texts]
        shares = self._shares(names, candidates)
        fitting = {name: _fitting(shares.get(name), candidates) for name in names}
        result = Typing(empty={name for name in names if name not in shares})
        settled = {
            found[0].convention for found in fitting.values() if found and not _rivals(found)
        }
        for name in names:
            if not fitting[name]:
                result.notes += self._why_text(name, shares[name])
            elif name not in result.empty:
                chosen = self._chosen(name, fitting[name], settled, result.notes)
                spell = chosen.plain_text if name.lower() in self.untyped.decimals else chosen.value
                result.values[name] = spell(_text(name))
        return result

    def _shares(self, names: Sequence[str], candidates: Sequence[Notation]) -> _Shares:
        """All rows are read only for what the sample leaves open."""
        if not names:
            return {}
        first = f"FROM ({self.rows}) LIMIT {_SAMPLE_ROWS}"
        rows = self.scratch.ask(f"SELECT {', '.join(map(_text, names))} FROM ({first})")
        values = {name: _first_values(row[i] for row in rows) for i, name in enumerate(names)}
        texts = {text for each in values.values() for text in each}
        possible = [each for each in candidates if any(map(each.may_fit, texts))]
        sample: _Shares = {name: {} for name in names if values[name]}
        sample |= self._tally(first, list(sample), possible)
        if len(rows) < _SAMPLE_ROWS:
            return sample
        fitting = {name: _fitting(sample.get(name), candidates) for name in names}
        likely = {name: found[0] for name, found in fitting.items() if found and name in sample}
        borne_out = self._borne_out({n: s for n, s in likely.items() if not _rivals(fitting[n])})
        open_ = [name for name in names if fitting[name] and name not in borne_out]
        left = [each for each in candidates if any(each in fitting[name] for name in open_)]
        return sample | self._tally(self.rows, open_, left)

    def _tally(self, rows: str, names: Sequence[str], candidates: Sequence[Notation]) -> _Shares:
        if not (names and candidates):
            return {}
        texts = ", ".join(f'{_text(name)} AS "{i}"' for i, name in enumerate(names))
        pairs = f"UNPIVOT (SELECT {texts} FROM ({rows})) ON COLUMNS(*) INTO NAME i VALUE text"
        shares = ", ".join(f"count_if({each.fits('text')}) / count(*)" for each in candidates)
        found = self.scratch.ask(
            f"SELECT i, {shares} FROM (SELECT DISTINCT * FROM ({pairs})) GROUP BY 1"
        )
        return {names[int(i)]: dict(zip(candidates, row, strict=True)) for i, *row in found}

    def _borne_out(self, likely: Mapping[str, Notation]) -> set[str]:
        if not likely:
            return set()
        tests = (f"bool_and({_text(n)} IS NULL OR {s.fits(_text(n))})" for n, s in likely.items())
        [verdicts] = self.scratch.ask(f"SELECT {', '.join(tests)} FROM ({self.rows})")
        return {name for name, holds in zip(likely, verdicts, strict=True) if holds}

    def _chosen(
        self, name: str, fitting: Sequence[Notation], settled: set[str], notes: list[Note]
    ) -> Notation:
        """A file keeps to one convention, so its other columns may show which."""
        first, rivals, text = fitting[0], _rivals(fitting), _text(name)
        shown_elsewhere = [each for each in (first, *rivals) if each.convention in settled]
        if len(shown_elsewhere) == 1:
            return shown_elsewhere[0]
        differs = " OR ".join(f"{first.value(text)} != {each.value(text)}" for each in rivals)
        if not (rivals and self.is_strict and (example := self._example(name, differs))):
            return first
        if first.convention not in DECIMAL_MARKS:
            orders = " or ".join(each.convention for each in (first, *rivals))
            doubt = f"could be {orders} (d is the day)"
            remedy = f"Say which, as in {self.source.setting('--date-order', first.convention)}."
        elif self.favours_point and first.type == "DOUBLE":
            remedy = (
                f"If its points group thousands, run {self.source.setting('--decimal', 'comma')}."
            )
            notes.append(Note.of(f'Column "{name}" is read with decimal points. {remedy}'))
            return first
        else:
            doubt = "could have a decimal mark or one that groups thousands"
            remedy = (
                f"Name the decimal mark: {self.source.setting('--decimal', 'comma')}, or point."
            )
        where = f'{self.source.name}: in column "{name}",'
        raise DataError(
            f"{where} {shown(example)} {doubt}. {remedy}", f"{where} a value {doubt}. {remedy}"
        )

    def _why_text(self, name: str, shares: Mapping[Notation, float]) -> list[Note]:
        """Only of a column that is mostly something else."""
        best = max(shares, key=lambda each: shares[each], default=None)
        if best is None or shares[best] < 0.5 or not self.is_strict:
            return []
        example = self._example(name, f"NOT {best.fits(_text(name))}") or ""
        if example.isdigit():
            return []  # such as a postal code that begins with 0
        start = f'Column "{name}" is read as text, since'
        text = f"{start} {shown(example)} is not a {best.type} like its other values."
        if _TOTAL.fullmatch(example):
            text += " If its row holds totals, remove that: it is counted like any other."
        elif not any(map(str.isdigit, example)):
            text += (
                f" If that means no value, run {self.source.setting('--null-text', example[:40])}."
            )
        return [Note(text, f"{start} not all its values are of one type.")]

    def _example(self, name: str, condition: str) -> str | None:
        text = _text(name)
        query = (
            f"SELECT {text} FROM ({self.rows}) WHERE {text} IS NOT NULL AND ({condition}) LIMIT 1"
        )
        return next((value for (value,) in self.scratch.ask(query)), None)


def _text(name: str) -> str:
    return f"nullif(trim({quoted(name)}), '')"


def _first_values(column: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, column)))[:_FIRST_VALUES]


def _fitting(
    shares: Mapping[Notation, float] | None, candidates: Sequence[Notation]
) -> list[Notation]:
    return [each for each in candidates if shares is None or shares.get(each) == 1]


def _rivals(fitting: Sequence[Notation]) -> list[Notation]:
    """The first that fits of each convention other than that of the very first."""
    if not fitting[0].convention:
        return []
    firsts = {each.convention: each for each in reversed(fitting)}
    return [each for each in reversed(firsts.values()) if each.convention != fitting[0].convention]
