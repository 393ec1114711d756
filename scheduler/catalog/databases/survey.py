"""One pass over a database's catalog, which takes what can be read and notes the rest."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from scheduler.catalog.databases.patterns import Patterns
from scheduler.catalog.databases.shapes import Contents, Reader, TableName
from scheduler.core.findings import Form
from scheduler.core.units import format_duration

T = TypeVar("T")

#: Spent on what failed in the end. Thousands of tables must not each wait for their timeout.
MOST_WASTED_S = 120.0
_TABLES_AT_ONCE = 500


class Instructions(NamedTuple):
    patterns: Patterns
    #: What earlier imports found, and has not gone since.
    expected: Collection[TableName]
    #: Told what is going on, and how much of how much is done.
    progress: Callable[[str, int, int], None]


@dataclass
class Survey:
    backend: str = ""
    default_schema: str = ""
    #: All that the schemas within reach show, whether or not the patterns admit it.
    listed: dict[TableName, Form] = field(default_factory=dict)
    contents: dict[TableName, Contents] = field(default_factory=dict)
    #: Of views. None where the dialect cannot tell.
    definitions: dict[TableName, str | None] = field(default_factory=dict)
    #: Those that were expected, are admitted, and are certain to exist no more.
    dropped: list[TableName] = field(default_factory=list)
    #: And those that may only be hidden from this user.
    hidden: list[TableName] = field(default_factory=list)
    #: Each with the table or schema that it is about, or "" for the whole database.
    errors: list[tuple[str, Exception]] = field(default_factory=list)


class _AbandonedError(Exception):
    """There is no use in asking more."""


def survey(reader: Reader, instructions: Instructions) -> Survey:
    walk = _Walk(reader, instructions)
    with suppress(_AbandonedError):
        walk.go()
    return walk.found


class _Walk:
    def __init__(self, reader: Reader, instructions: Instructions) -> None:
        self.found = Survey(reader.backend, reader.default_schema)
        self._reader = reader
        self._instructions = instructions
        self._wasted_s = 0.0

    def go(self) -> None:
        if (schemas := self._try("", self._reader.schemas)) is None:
            return
        admitted: dict[str, list[str]] = {}
        unread = set()
        for schema in sorted(filter(self._instructions.patterns.reaches, schemas)):
            if (forms := self._try(f"{schema}.*", partial(self._reader.tables, schema))) is None:
                unread.add(schema)
                continue
            tables = {TableName(schema, name): form for name, form in sorted(forms.items())}
            self.found.listed |= tables
            admitted[schema] = [
                table.name for table in tables if self._instructions.patterns.admits(table)
            ]
        total = sum(map(len, admitted.values()))
        for schema, names in admitted.items():
            for start in range(0, len(names), _TABLES_AT_ONCE):
                self._instructions.progress(f"reading {schema}", len(self.found.contents), total)
                self._read(schema, names[start : start + _TABLES_AT_ONCE])
        self._look_for_the_rest(unread)

    def _read(self, schema: str, names: Sequence[str]) -> None:
        contents = partial(self._reader.contents, schema)
        together = self._try(None, partial(contents, names)) if names[1:] else None
        for name in names:
            table, known = TableName(schema, name), together or {}
            if name not in known:
                known = self._try(str(table), partial(contents, [name])) or {}
            if name in known:
                self.found.contents[table] = known[name]
                if self.found.listed[table] != "table":
                    self._try(str(table), partial(self._read_definition, table))

    def _read_definition(self, view: TableName) -> None:
        self.found.definitions[view] = self._reader.definition(view)

    def _look_for_the_rest(self, unread: Collection[str]) -> None:
        keys = {table.key for table in self.found.listed}
        inhabited = {table.schema for table in self.found.listed}
        dropped: list[TableName] = []
        hidden: list[TableName] = []
        for table in sorted(self._instructions.expected):
            if (
                table.key in keys
                or table.schema in unread
                or not self._instructions.patterns.admits(table)
            ):
                continue
            ask = partial(self._reader.is_dropped, table, has_neighbours=table.schema in inhabited)
            if (is_dropped := self._try(str(table), ask)) is not None:
                (dropped if is_dropped else hidden).append(table)
        # Only now, so that a pass that is abandoned has found nothing missing.
        self.found.dropped, self.found.hidden = dropped, hidden

    def _try(self, about: str | None, ask: Callable[[], T]) -> T | None:
        """An error is noted, unless it is `about` None."""
        began = time.monotonic()
        try:
            with self._reader.attempt():
                return ask()
        except Exception as error:  # each driver and dialect has errors of its own
            self._wasted_s += time.monotonic() - began
            if self._reader.is_lost():
                self.found.errors.append(("", error))
                raise _AbandonedError from None
            if about is not None:
                self.found.errors.append((about, error.with_traceback(None)))
        if self._wasted_s > MOST_WASTED_S:
            gave_up = f"gave up on the rest, after {format_duration(MOST_WASTED_S)} of failures"
            self.found.errors.append(("", TimeoutError(gave_up)))
            raise _AbandonedError
        return None
