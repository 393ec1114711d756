"""Searching the catalog."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Literal, get_args

from msgspec import Struct

from scheduler.catalog.search.entries import Kind
from scheduler.catalog.search.ranking import Found
from scheduler.catalog.search.reasons import Reason, marked, reasons_for
from scheduler.core.definitions import namespaces_of
from scheduler.core.errors import RefusedError
from scheduler.operations.access import needs
from scheduler.operations.catalog.directory.kinds import term_called
from scheduler.operations.catalog.search import keeping
from scheduler.operations.workspace import Workspace

MAX_QUERY_LENGTH = 500
MOST_COUNTED = 200

#: A column is no hit of its own: its dataset is.
Sought = Literal[Kind, "column"]
SOUGHT: tuple[Sought, ...] = get_args(Sought)
Facet = Literal["kind", "owner", "tag", "namespace", "term", "type", "mode"]
#: Any one value of a facet will do, and every facet that has some has to match.
Chosen = Mapping[Facet, Sequence[str]]

_VALUES: dict[Facet, Callable[[Found], Iterable[str | None]]] = {
    "owner": lambda found: [found.entry.owner],
    "tag": lambda found: found.entry.tags,
    "term": lambda found: found.entry.terms,
    "type": lambda found: [found.entry.type],
    "mode": lambda found: [found.entry.mode],
    "namespace": lambda found: namespaces_of(found.entry.name),
    "kind": lambda found: [found.entry.kind, "column" if found.has_column() else None],
}


class Hit(Struct, frozen=True):
    kind: Kind
    name: str
    #: In words, such as "column user_id".
    matched: str
    owner: str | None
    description: str
    tags: tuple[str, ...]
    terms: tuple[str, ...]
    type: str | None
    mode: str | None
    #: If no definition names it, where it is known from.
    imported: str | None
    #: Its database no longer has it.
    gone: bool
    #: It has a word like one that was typed, and not that word.
    fuzzy: bool
    #: The first of its own columns that matched.
    column: str | None
    #: The name in pieces, of which every second one is a match.
    name_parts: list[str]
    reasons: list[Reason]


class Tally(Struct, frozen=True):
    value: str
    hits: int


class Counts(Struct, frozen=True):
    total: int
    #: The commonest values of each, with the hits that they have under the other facets' filters.
    facets: dict[Facet, list[Tally]]


@needs("viewer")
def search(workspace: Workspace, text: str, chosen: Chosen, limit: int, skip: int = 0) -> list[Hit]:
    """Best first. Without words, all that the filters let through. A `limit` of 0 is none."""
    wanted = _wanted(workspace, chosen)
    passing = (
        found
        for found in _find(workspace, text)
        if all(not values.isdisjoint(_VALUES[facet](found)) for facet, values in wanted.items())
    )
    columns_first = "column" in wanted.get("kind", ())
    shown = islice(passing, skip, skip + limit if limit else None)
    return [_hit(found, columns_first=columns_first) for found in shown]


@needs("viewer")
def counts(workspace: Workspace, text: str, chosen: Chosen) -> Counts:
    wanted, every = _wanted(workspace, chosen), _find(workspace, text)
    values = {facet: list(map(values_of, every)) for facet, values_of in _VALUES.items()}
    failing = {
        facet: {at for at, own in enumerate(values[facet]) if some.isdisjoint(own)}
        for facet, some in wanted.items()
    }
    facets = {}
    for facet, all_ in values.items():
        out = set[int]().union(*(each for other, each in failing.items() if other != facet))
        tally = Counter(v for at, own in enumerate(all_) if at not in out for v in own if v)
        ordered = sorted(tally.items(), key=lambda pair: (-pair[1], pair[0]))
        facets[facet] = [Tally(*pair) for pair in ordered[:MOST_COUNTED]]
    return Counts(len(every) - len(set[int]().union(*failing.values())), facets)


def _find(workspace: Workspace, text: str) -> list[Found]:
    if len(text) > MAX_QUERY_LENGTH:
        raise RefusedError(f"the text is over {MAX_QUERY_LENGTH} characters. Try fewer words.")
    return keeping.find(workspace, text)


def _wanted(workspace: Workspace, chosen: Chosen) -> dict[Facet, set[str]]:
    glossary = workspace.definitions().glossary
    spelled: Chosen = {
        **chosen,
        "term": [term_called(term, glossary) for term in chosen.get("term", ())],
        "namespace": [name.rstrip("/") for name in chosen.get("namespace", ())],
    }
    return {facet: set(spelled[facet]) for facet in _VALUES if spelled.get(facet)}


def _hit(found: Found, *, columns_first: bool) -> Hit:
    entry, reasons = found.entry, reasons_for(found, columns_first=columns_first)
    return Hit(
        kind=entry.kind,
        name=entry.name,
        matched=", ".join(map(str, reasons)),
        owner=entry.owner,
        description=entry.description,
        tags=entry.tags,
        terms=entry.terms,
        type=entry.type,
        mode=entry.mode,
        imported=entry.imported,
        gone=entry.gone,
        fuzzy=found.is_guess,
        column=next((each.column for each in reasons if each.column and not each.through), None),
        name_parts=marked(entry.name, found.reading),
        reasons=reasons,
    )
