"""Which tables `--include` and `--exclude` leave."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from scheduler.catalog.databases.shapes import TableName


class Patterns:
    """One with a dot is about `schema.table`, and one without about a table in any schema."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._include = include
        self._exclude = exclude

    def admits(self, table: TableName) -> bool:
        is_included = not self._include or any(_takes(each, table) for each in self._include)
        return is_included and not any(_takes(each, table) for each in self._exclude)

    def reaches(self, schema: str) -> bool:
        """False where no table can be admitted, so that the schema need not be readable."""
        start = f"{schema}.".casefold()
        if any(each.endswith("*") and "." in each and _fits(each, start) for each in self._exclude):
            return False
        return not (schema and self._include) or any(_may_fit(p, start) for p in self._include)

    def unused(self, tables: Iterable[TableName]) -> list[str]:
        """The includes that match none of these."""
        known = list(tables)
        return [each for each in self._include if not any(_takes(each, p) for p in known)]


def _takes(pattern: str, table: TableName) -> bool:
    return _fits(pattern, str(table) if "." in pattern else table.name)


def _fits(pattern: str, text: str) -> bool:
    return fnmatchcase(text.casefold(), pattern.casefold().replace("[", "[[]"))


def _may_fit(pattern: str, start: str) -> bool:
    plain = re.split(r"[*?]", pattern.casefold())[0]
    return "." not in pattern or plain.startswith(start) or start.startswith(plain)
