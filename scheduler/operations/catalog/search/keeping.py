"""Keeping the search index in step with the store."""

from collections.abc import Mapping

from scheduler.catalog.search.index import Index
from scheduler.catalog.search.queries import Query
from scheduler.catalog.search.ranking import Found
from scheduler.core.definitions import Definitions
from scheduler.core.findings import SchemaField
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.catalog.search.entries import Outline
from scheduler.operations.workspace import Workspace
from scheduler.store import schemas as stored

#: With more datasets to look up than this, reading every schema is quicker.
_MOST_LOOKED_UP = 100


def find(workspace: Workspace, text: str) -> list[Found]:
    """Best first. The index is made by the first search, and brought up to date by each."""
    with workspace.memo.held(_KeptIndex, None, _KeptIndex) as kept:
        kept.catch_up(workspace)
        return kept.index.find(Query(text))


class _KeptIndex:
    def __init__(self) -> None:
        self.index = Index()
        self._outline: Outline | None = None
        self._definitions = Definitions()
        self._stamp: tuple[int, ...] | None = None
        self._commits = -1

    def catch_up(self, workspace: Workspace) -> None:
        counters = workspace.store.counters()
        stamp = counters.of_columns
        if stamp == self._stamp:
            return
        definitions, before = workspace.definitions(), self._outline
        outline = before if before and before.holds(workspace, definitions) else Outline(workspace)
        stale = self._stale_columns(workspace, definitions, outline)
        self.index.update(outline.entries(definitions), _columns(workspace, definitions, stale))
        self._outline, self._definitions = outline, definitions
        self._stamp, self._commits = stamp, counters.commits

    def _stale_columns(
        self, workspace: Workspace, definitions: Definitions, outline: Outline
    ) -> set[str]:
        # A connection's aliases decide whose a schema is.
        if not self._outline or definitions.connections != self._definitions.connections:
            return set(outline.datasets)
        stale = outline.datasets.keys() - self._outline.datasets.keys()
        before, after = _written_columns(self._definitions), _written_columns(definitions)
        stale |= {name for name in {*before, *after} if before.get(name) != after.get(name)}
        with workspace.store.read() as connection:
            changed = stored.latest(connection, self._commits)
        return stale | {outline.name_of(schema.dataset) for schema in changed}


def _written_columns(definitions: Definitions) -> dict[str, Mapping[str, str]]:
    return {name: each.columns for name, each in definitions.datasets.items() if each.columns}


def _columns(
    workspace: Workspace, definitions: Definitions, names: set[str]
) -> dict[str, list[SchemaField]]:
    every = registry.latest(workspace) if len(names) > _MOST_LOOKED_UP else None
    written, found = _written_columns(definitions), {}
    for name in names:
        schema = registry.latest_of(workspace, name) if every is None else every.get(name)
        fields = schema.fields if schema else []
        if name in written:
            # A schema may lack what people described, as where its message has the column.
            known = {field.path.casefold() for field in fields}
            others = [SchemaField(path) for path in written[name] if path.casefold() not in known]
            fields = registry.described(definitions, name, [*fields, *others])
        found[name] = fields
    return found
