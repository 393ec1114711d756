"""Where a CSV file's table begins, and what its columns are called.

DuckDB's sniffer names the delimiter. It is not asked where the header is: it would pass over any
rows that do not fit, and take the first row of a file of text for data.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from statistics import median_low
from typing import NamedTuple

import duckdb

from scheduler.catalog.data.duck import Scratch, literal
from scheduler.catalog.data.listing import File
from scheduler.catalog.data.source import DataError, Source

_FIRST_ROWS = 60
#: From the strictest on: a clean table, one below other lines, one with ragged rows, and one with
#: a fault that reading it will find the line of.
_STEERING = ("skip = 0", "null_padding = false", "null_padding = true", "ignore_errors = true")
_NUMBER_OR_TIME = re.compile(r"[-+]?\d[-\d.,:/ TZ+]*")
#: A mail address, a URL or a UUID.
_IDENTIFIER = re.compile(r"[^\s@]+@[\w-]+\.[\w.-]+|\w+://\S+|[0-9a-fA-F]{8}-[-0-9a-fA-F]{27}")
#: A column may happen to hold its own name, but not this often, nor in this share of its rows.
_REPEATS, _REPEATED_SHARE = 3, 0.2
_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_LINE_BYTES = 16 * 2**20

Cells = tuple[str, ...]


class Dialect(NamedTuple):
    delimiter: str
    escape: str

    @property
    def options(self) -> str:
        return (
            f"auto_detect = false, header = false, delim = {literal(self.delimiter)}, "
            f"""quote = '"', escape = {literal(self.escape)}, comment = '', """
            f"hive_partitioning = false, max_line_size = {_LONGEST_LINE_BYTES}"
        )


class Layout(NamedTuple):
    dialect: Dialect
    #: As it is written. Its cells are empty if the file has none.
    header: Cells
    #: The lines up to and including the header.
    skipped: int
    #: How many of those are neither the header nor empty.
    titles: int = 0

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each delimiter, and so is no part of the values."""
        return len(self.header) > 1 and all(cell.startswith(" ") for cell in self.header[1:])

    @property
    def names(self) -> list[str]:
        """Each different from the others, also in a database that ignores case."""
        names: dict[str, str] = {}
        for position, cell in enumerate(self.header, 1):
            stem = " ".join(cell.split()) or f"column{position}"
            tries = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
            name = next(each for each in tries if each.lower() not in names)
            names[name.lower()] = name
        return list(names.values())


def layout_of(file: File, source: Source, scratch: Scratch, likely: Layout | None) -> Layout | None:
    """None if it is empty. `likely` is that of the file before, which saves sniffing."""
    if likely and likely.skipped == 1 and len(likely.header) > 1:
        first = _Top(file, likely.dialect, len(likely.header) + 1, scratch).rows(0, 1)
        if first == [likely.header]:
            return likely
    top = _sniffed(file, source, scratch)
    rows = [row for row in top.rows(0, _FIRST_ROWS) if _filled(row)]
    if not rows:
        # Read so leniently, all that follows a quote that is never closed would go unnoticed.
        top.rows(0, _FIRST_ROWS, is_lenient=False)
        return None
    if any("\0" in cell for cell in rows[0]):
        raise duckdb.InvalidInputException("Invalid unicode")
    if (line := source.settings.header_line) is None:
        return _found(file, source, top, rows)
    if line == 0:
        return Layout(top.dialect, ("",) * len(rows[0]), 0)
    if not (header := top.rows(line - 1, 1)):
        raise DataError(f"{file.name} has no line {line}. Change its --header-line.")
    return Layout(top.dialect, header[0], top.line_of(header[0], line - 1))


class _Top(NamedTuple):
    """The first rows of a file, each as wide as it is."""

    file: File
    dialect: Dialect
    most_cells: int
    scratch: Scratch

    def rows(self, skip: int, most: int, *, is_lenient: bool = True) -> list[Cells]:
        columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(self.most_cells))
        found = self.scratch.ask(
            f"FROM read_csv({literal(self.file.pattern)}, {self.dialect.options}, skip = {skip}, "
            f"compression = '{self.file.codec}', columns = {{{columns}}}, nullstr = '\x01', "
            f"null_padding = true, strict_mode = {not is_lenient}, parallel = {not is_lenient}) "
            f"LIMIT {most}"
        )
        return [tuple(cell for cell in row if cell is not None) for row in found]

    def line_of(self, row: Cells, above: int) -> int:
        """Blank lines count as lines, but not as rows."""
        line = next(n for n in count(above) if self.rows(n, 1) in ([row], []))
        return next(n for n in count(line + 1) if self.rows(n, 1) != [row])


def _sniffed(file: File, source: Source, scratch: Scratch) -> _Top:
    given = source.settings.delimiter
    options = f"""quote = '"', comment = '', all_varchar = true, compression = '{file.codec}'"""
    options += f", delim = {literal(given)}" if given else ""
    options += f", max_line_size = {_LONGEST_LINE_BYTES}, parallel = false, header = true"

    def sniff(steering: str) -> _Top:
        [(delimiter, escape, width)] = scratch.ask(
            "SELECT Delimiter, Escape, len(Columns) "
            f"FROM sniff_csv({literal(file.pattern)}, {options}, {steering})"
        )
        return _Top(file, Dialect(delimiter, "\\" if escape == "\\" else '"'), width, scratch)

    for steering in _STEERING:
        with suppress(duckdb.InvalidInputException):
            if (top := sniff(steering)).most_cells > 1:
                return top._replace(most_cells=top.most_cells + 1)
    top = sniff("null_padding = true, strict_mode = false")
    return top._replace(most_cells=top.most_cells + 1)


def _found(file: File, source: Source, top: _Top, rows: Sequence[Cells]) -> Layout:
    """The header is the first row that is no title, unless that looks like data."""
    width = median_low(map(len, rows[len(rows) // 2 :]))
    fullest = max(map(_filled, rows))
    titles = next((i for i, row in enumerate(rows) if not _is_title(row, width, fullest)), 0)
    header = rows[titles]
    is_data = _is_data(header, rows[titles + 1 :])
    if titles and (is_data or _may_be_table(rows[:titles], rows[titles:])):
        raise DataError(
            f"{file.name}: its first rows are narrower than the rest, so it is not clear which is "
            f"the header. Repair them, or say which with {source.setting('--header-line', '1')}."
        )
    others = set(",;\t|") - {top.dialect.delimiter}
    if len(header) == 1 and not source.settings.delimiter and others & set(header[0]):
        raise DataError(
            f"{file.name}: its rows could not be split into columns. Look for a quote that is "
            f"not closed, or say what parts them, as in {source.setting('--delimiter', ';')}."
        )
    if is_data:
        return Layout(top.dialect, ("",) * len(header), 0)
    return Layout(top.dialect, header, top.line_of(header, titles), titles)


def _is_title(row: Cells, width: int, fullest: int) -> bool:
    """A spreadsheet pads its titles with empty cells, so those count for nothing."""
    if len(row) != width:
        return len(row) < width or row[0].startswith("#")
    return bool(row[0].strip()) and _filled(row) < fullest and _filled(row) <= max(1, fullest // 2)


def _may_be_table(titles: Sequence[Cells], rest: Sequence[Cells]) -> bool:
    """Whether rows that pass for titles are so full that they could be a header and its data."""
    full = [row for row in titles if _filled(row) > 1 and _filled(row) + 1 >= len(rest[0])]
    has_values = any(_is_value(cell) for row in rest[1:2] for cell in row)
    return any(not has_values or _is_value(row[0]) for row in full if row[0][:1] != "#")


def _is_data(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether it has what no header would, and numbers or times wherever the next row does."""
    pairs = list(zip(row, below[0] if below else row, strict=False))
    if any(cell and _is_value(under) and not _is_value(cell) for cell, under in pairs):
        return False
    values = [cell.strip() for cell in row if _is_value(cell)]
    are_years = len(values) > 1 and all(map(_YEAR.fullmatch, values))
    has_identifier = any(all(_IDENTIFIER.fullmatch(cell.strip()) for cell in p) for p in pairs)
    return bool(values and not are_years) or has_identifier or _recurs(row, below)


def _recurs(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a cell is common in its column. Files that were joined repeat the whole header."""
    others = [each for each in below if each != row]
    repeats = Counter(cell for each in others for cell in enumerate(each))
    enough = max(_REPEATS, len(others) * _REPEATED_SHARE)
    return any(repeats[place, cell] >= enough for place, cell in enumerate(row) if cell.strip())


def _is_value(cell: str) -> bool:
    return _NUMBER_OR_TIME.fullmatch(cell.strip()) is not None


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)
