"""Reading a table by the page, and deleting from it in short transactions."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import (
    Column,
    ColumnElement,
    Executable,
    Row,
    Select,
    Table,
    bindparam,
    delete,
    func,
    literal,
    select,
    tuple_,
)

from scheduler.store.database import Store, Transaction

#: How many rows are read, or deleted, at a time.
BATCH = 250
#: After each transaction it leaves the lock alone for this many times as long.
_REST_FACTOR = 2
_LONGEST_REST_S = 0.2

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]


class Pruner:
    """For one pass. In a dry run it only counts."""

    def __init__(self, store: Store, *, dry_run: bool = False) -> None:
        self.store = store
        self.is_dry = dry_run
        #: By table.
        self.removed: Counter[str] = Counter()
        self.longest_lock_s = 0.0

    def rows(self, query: Executable) -> Sequence[AnyRow]:
        with self.store.connect() as connection:
            return connection.execute(query).all()

    def pages(
        self, query: Select[*tuple[Any, ...]], *key: Column[Any]
    ) -> Iterator[Sequence[AnyRow]]:
        """In the order of a key that has an index, and that the query selects."""
        following = first = query.order_by(*key).limit(BATCH)
        while page := self.rows(following):
            yield page
            if len(page) < BATCH:
                return
            last = (literal(getattr(page[-1], column.name), column.type) for column in key)
            following = first.where(tuple_(*key) > tuple_(*last))

    def sweep(self, table: Table, *conditions: ColumnElement[bool]) -> None:
        """They are tested again under the lock, since such a row may be brought up to date."""
        key = table.primary_key.columns
        for page in self.pages(select(*key).where(*conditions), *key):
            self.remove(table, page, *conditions)

    def remove(self, table: Table, rows: Sequence[AnyRow], *only_if: ColumnElement[bool]) -> None:
        """Each has the columns of the table's key."""
        key = table.primary_key.columns
        statement = delete(table).where(*(c == bindparam(c.name) for c in key), *only_if)
        for some in batches(rows):
            count = len(some)
            if not self.is_dry:
                keys = [{c.name: getattr(row, c.name) for c in key} for row in some]
                with self.writing() as tx:
                    count = tx.connection.execute(statement, keys).rowcount
            self.removed[table.name] += count

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self.store.write() as tx:
            began = time.monotonic()
            yield tx
        held_s = time.monotonic() - began
        self.longest_lock_s = max(self.longest_lock_s, held_s)
        # SQLite has no queue for its lock, so a writer that came straight back would starve others.
        time.sleep(min(held_s * _REST_FACTOR, _LONGEST_REST_S))


def batches(items: Sequence[T], size: int | None = None) -> Iterator[Sequence[T]]:
    size = size or BATCH
    return (items[start : start + size] for start in range(0, len(items), size))


def not_last(table: Table) -> ColumnElement[bool]:
    """The next id may be counted from the highest, so that row stays, and none is used twice."""
    return table.c.id < select(func.max(table.alias().c.id)).scalar_subquery()
