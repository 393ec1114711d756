"""Searching the catalog."""

from typing import Annotated, Literal, cast

from msgspec import Meta, Struct
from msgspec.structs import asdict

from scheduler.operations.catalog.search import searching
from scheduler.operations.catalog.search.searching import (
    MAX_QUERY_LENGTH,
    Chosen,
    Counts,
    Hit,
    Sought,
)
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Cursor, Texts
from scheduler.server.routes import Page, Routes

routes = Routes()

Words = Annotated[
    str, Meta(max_length=MAX_QUERY_LENGTH, description="Without any, the most used come first.")
]


class Facets(Struct, frozen=True):
    kind: tuple[Sought, ...] = ()
    owner: Texts = ()
    tag: Texts = ()
    namespace: Texts = ()
    term: Texts = ()
    type: tuple[Literal["ingest", "transform"], ...] = ()
    mode: tuple[Literal["batch", "streaming"], ...] = ()

    def chosen(self) -> Chosen:
        return cast(Chosen, asdict(self))


@routes.get("/search", searching.search)
def search_hits(
    workspace: Workspace,
    facets: Facets,
    q: Words = "",
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20,
    cursor: Cursor = 0,
) -> Page[Hit]:
    """Datasets, jobs, terms, owners, namespaces and tags, best first, with what matched."""
    found = searching.search(workspace, q, facets.chosen(), limit + 1, cursor)
    return Page(found[:limit], cursor + limit if found[limit:] else None)


@routes.get("/search/counts", searching.counts)
def search_counts(workspace: Workspace, facets: Facets, q: Words = "") -> Counts:
    """How many hits there are, in all and for each value that they can be filtered by."""
    return searching.counts(workspace, q, facets.chosen())
