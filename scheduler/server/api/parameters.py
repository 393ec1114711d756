"""The parameters that several routes share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Self, TypeVar, cast

from msgspec import Meta, Struct

from scheduler.core.reasons import State
from scheduler.operations.naming import Filter
from scheduler.server.routes import Page

T = TypeVar("T")

MOST_LISTED = 10_000
#: As a limit, for a command: its own process reads all at once, and a client page by page.
ALL = 10**9

Text = Annotated[str, Meta(min_length=1, max_length=4096)]
Texts = Annotated[tuple[Text, ...], Meta(max_length=MOST_LISTED)]
Names = Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MOST_LISTED)]
NameOrNames = Annotated[Text | Names, Meta(description="One name, or several.")]
Partitions = Annotated[
    tuple[Text, ...], Meta(max_length=1000, description="Each 2027-01-04, A..B or key=value.")
]
Number = Annotated[int, Meta(ge=0, le=2**53)]
Moment = Annotated[datetime, Meta(tz=True, description="ISO 8601, with an offset.")]
DryRun = Annotated[bool, Meta(description="Only show what would be done.")]
Cursor = Annotated[int, Meta(ge=0, le=2**53, description="From the last page's Link header.")]


def several(names: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names or ()


class Filters(Struct, frozen=True):
    owner: Texts = ()
    tag: Texts = ()
    namespace: Texts = ()

    @classmethod
    def of(cls, only: Filter) -> Self:
        return cls(only.owners, only.tags, only.namespaces)

    def only(self, states: Sequence[str] = ()) -> Filter:
        return Filter(self.owner, self.tag, self.namespace, tuple(states))


class JobFilters(Filters, frozen=True):
    state: tuple[State, ...] = ()

    @classmethod
    def of(cls, only: Filter) -> Self:
        return cls(only.owners, only.tags, only.namespaces, cast(tuple[State, ...], only.states))

    def jobs(self) -> Filter:
        return self.only(self.state)


class Paging(Struct, frozen=True):
    """For a list of what is there now, whose cursor counts items."""

    limit: Annotated[int, Meta(ge=1, le=MOST_LISTED)] = MOST_LISTED
    cursor: Cursor = 0

    def of(self, items: list[T]) -> Page[T]:
        end = self.cursor + self.limit
        return Page(items[self.cursor : end], end if end < len(items) else None)


class HistoryPaging(Struct, frozen=True):
    """For a history, whose cursor is an id, so that nothing new shifts the pages."""

    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: Cursor | None = None

    def of(self, found: list[T], cursor_of: Callable[[T], int]) -> Page[T]:
        """`found` has one item more than the page, if more follow."""
        page = found[: self.limit]
        return Page(page, cursor_of(page[-1]) if found[self.limit :] else None)
