"""The rows of a query history, from CSV, JSON or SQL text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from scheduler.core.errors import RefusedError
from scheduler.core.units import counted
from scheduler.lineage.inputs import Input, Problems, text_of, too_large
from scheduler.lineage.json_files import head_of, lines_of, records
from scheduler.lineage.queries import fields
from scheduler.lineage.sql.limits import MAX_SCRIPT_CHARACTERS
from scheduler.lineage.sql.statements import split

Format = Literal["sql", "csv", "json"]

FORMATS: dict[str, Format] = {
    **dict.fromkeys((".sql", ".hql", ".ddl"), "sql"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
}
MAX_ROW_CHARS = 2**24

#: Up to here a SQL file is one script, with its variables. A longer one is a log of statements.
_LONGEST_SCRIPT = 2**18
_LINES_ABOVE_HEADER = 30
_DELIMITERS = ",;\t|"
_SQL = re.compile(r"\s*(--|/\*|(select|insert|create|with|merge|update|use|set|drop)\b)", re.I)


class Row(NamedTuple):
    line: int
    #: By the keys of `fields.HEADINGS`.
    values: dict[str, str]
    #: It is from a SQL file, which is one session and has no users or times.
    is_script: bool = False


class History:
    """One file. `named` has the headings that the user gave for fields."""

    def __init__(self, source: Input, named: Mapping[str, str], problems: Problems) -> None:
        self._source = source
        self._named = named
        self._problems = problems

    def rows(self, format_: Format | None, dialect: str | None) -> Iterator[Row]:
        suffix = PurePath(self._source.name.lower().removesuffix(".gz")).suffix
        with text_of(self._source) as text:
            head = head_of(text, _LINES_ABOVE_HEADER, MAX_ROW_CHARS)
            lines = lines_of(head, text, MAX_ROW_CHARS)
            start = "".join(head).lstrip()
            if "\0" in start.partition("\n")[0]:
                raise RefusedError("this is not text. Export the history as CSV or JSON Lines.")
            match format_ or FORMATS.get(suffix) or self._format_of(start):
                case "sql":
                    yield from self._statements(_whole(lines), dialect)
                case "json":
                    yield from self._json_rows(records(head, text, MAX_ROW_CHARS, self._problem))
                case "csv" if start:
                    yield from self._csv_rows(head, lines)

    def _format_of(self, start: str) -> Format:
        if start.startswith(("{", "[")):
            return "json"
        return "csv" if not _SQL.match(start) and self._header(start.split("\n")) else "sql"

    def _statements(self, text: str, dialect: str | None) -> Iterator[Row]:
        session = {"session": f"file {self._source.name}"}
        if len(text) > _LONGEST_SCRIPT:
            for statement in split(text, dialect):
                yield Row(statement.line, session | {"text": statement.text}, is_script=True)
        elif text.strip():
            yield Row(1, session | {"text": text}, is_script=True)

    def _header(self, head: list[str]) -> tuple[int, str, list[str]] | None:
        """Its index, its delimiter and its headings."""
        csv.field_size_limit(MAX_ROW_CHARS)
        readings = [
            (
                index,
                delimiter,
                next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []),
            )
            for index, line in enumerate(head)
            if len(line) <= MAX_ROW_CHARS
            for delimiter in _DELIMITERS
        ]
        found = [each for each in readings if fields.has_text(each[2], self._named)]
        # A title may be a single word such as "Query".
        return max(
            found, key=lambda each: len(fields.positions(each[2], self._named)), default=None
        )

    def _csv_rows(self, head: list[str], lines: Iterator[str]) -> Iterator[Row]:
        if not (header := self._header(head)):
            raise fields.missing("text", re.findall(r"\w+", head[0][:10_000]), self._named)
        index, delimiter, headings = header
        where = fields.positions(headings, self._named)
        for field in self._named.keys() - where.keys():
            raise fields.missing(field, headings, self._named)
        for line, cells in self._cells(islice(lines, index + 1, None), delimiter, index + 1):
            is_short = len(cells) <= where["text"][0] or len(cells) == 1 < len(headings)
            if is_short or "".join(cells[len(headings) :]).strip():
                self._problem(
                    line,
                    f"the row has {counted(len(cells), 'field')}, and the header has "
                    f"{len(headings)}. Export it again with double quotes around each query.",
                )
            elif cells != headings:
                yield Row(line, fields.values(cells, where))

    def _cells(
        self, lines: Iterator[str], delimiter: str, skipped: int
    ) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            line = skipped + reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                self._problem(
                    line,
                    f"the row, up to line {skipped + reader.line_num}, is not CSV: {error}. Close "
                    "its quotes, and double those within it.",
                )
            else:
                if any(map(str.strip, cells)):
                    yield line, cells

    def _json_rows(self, texts: Iterable[tuple[int, str]]) -> Iterator[Row]:
        unseen, keys = {"text", *self._named}, []
        for line, text in texts:
            try:
                record = _json_object(text)
            except RefusedError as error:
                self._problem(line, str(error))
                continue
            flat = _flattened(record)
            keys = list(flat)
            where = fields.positions(keys, self._named)
            unseen -= where.keys()
            yield Row(line, fields.values(list(flat.values()), where))
        if keys and unseen:
            raise fields.missing(min(unseen), keys, self._named)

    def _problem(self, line: int, error: str) -> None:
        self._problems.add(self._source.name, line, error)


def _whole(lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line)) > MAX_SCRIPT_CHARACTERS:
            remedy = "Split it, or export CSV or JSON, which may have any size."
            raise too_large("the text", MAX_SCRIPT_CHARACTERS, remedy)
        kept.append(line)
    return "".join(kept)


def _json_object(text: str) -> dict[str, Any]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "it nests too deeply")
        raise RefusedError(f"this is not JSON: {reason}. Write one object to a line.") from None
    if not isinstance(record, dict):
        raise RefusedError('this is no JSON object. Write {"query": "…"} for each query.')
    return record


def _flattened(record: Mapping[str, Any]) -> dict[str, str]:
    """Keys one level down are written "outer.inner"."""
    flat = {}
    for key, value in record.items():
        inner = value.items() if isinstance(value, dict) else ()
        for name, each in [(f"{key}.{name}", each) for name, each in inner] or [(key, value)]:
            text = "" if each is None or isinstance(each, dict | list) else str(each)
            flat[name] = text.encode(errors="replace").decode()
    return flat
