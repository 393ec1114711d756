"""From what the SQL of jobs names to datasets, under definitions that need not be stored yet."""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from scheduler.core import names
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Definitions, Job
from scheduler.core.dialects import dialect_of_url
from scheduler.core.findings import Finding
from scheduler.core.graph import names_in
from scheduler.datasets.connections import backend_of
from scheduler.lineage.sql.results import Column, Relation, Script
from scheduler.operations.paths import Folder
from scheduler.operations.sql.relations import Relations, holds_secret
from scheduler.operations.workspace import Workspace

#: Stands in where there is no telling which connection is meant.
SOME_CONNECTION = "CONNECTION"


def dialect_of(connection: Connection) -> str | None:
    return connection.dialect or dialect_of_url(backend_of(connection.url or "", os.environ))


class SqlDatasets:
    """A table keeps the spelling that these jobs, or the definitions, already give it."""

    def __init__(
        self, workspace: Workspace, definitions: Definitions, jobs: Iterable[Job] = ()
    ) -> None:
        self.root = str(workspace.root)
        self.connections: Mapping[str, Connection] = definitions.connections
        self._workspace = workspace
        self._definitions = definitions
        self._jobs = [*(definition.job for definition in definitions.jobs.values()), *jobs]
        self._relations: dict[str, Relations] = {}

    def touched(self, script: Script, connection: str, cwd: str) -> tuple[list[str], list[str]]:
        """What it reads and what it writes, less the names that hold a placeholder or a secret."""
        relations, top = self._on(connection), Folder(self.root, self.root)

        def datasets(found: list[Relation]) -> list[str]:
            named = (r for r in found if r not in script.unresolved and not holds_secret(r))
            # A job that the database's own tables started would be started by its own writes.
            data = (each for each in named if each.is_data)
            texts = (relations.dataset(_from_root(each, cwd)) for each in data)
            return list(dict.fromkeys(top.dataset(text, self._known) for text in texts))

        return datasets(script.inputs), datasets(script.outputs)

    def overlaps(self, text: str, others: Iterable[str]) -> bool:
        name = names.parse(text, self.root)
        return any(name.overlaps(names.parse(other, self.root)) for other in others)

    def columns_of(self, relation: Relation, connection: str, cwd: str) -> Sequence[str] | None:
        return self._on(connection).columns_of(_from_root(relation, cwd))

    def add_columns(self, finding: Finding, script: Script, connection: str, cwd: str) -> set[str]:
        """Returns the datasets whose columns are not what they were known to be."""

        def moved(column: Column) -> Column:
            return column._replace(relation=_from_root(column.relation, cwd))

        relations = self._on(connection)
        columns = {
            moved(target): [
                moved(each) for each in sources if each.relation not in script.unresolved
            ]
            for target, sources in script.columns.items()
            if target.relation not in script.unresolved
        }
        schemas = {r: found for r, found in script.schemas.items() if r not in script.unresolved}
        schemas = {_from_root(relation, cwd): found for relation, found in schemas.items()}
        new = {relations.dataset(r) for r in schemas if relations.columns_of(r) != schemas[r]}
        relations.add_columns(finding, replace(script, columns=columns, schemas=schemas))
        return new

    @cached_property
    def _known(self) -> dict[str, DatasetSettings]:
        texts = names_in(self._jobs, self._definitions.datasets, self.root)
        return dict.fromkeys(texts, DatasetSettings())

    @cached_property
    def _supposed(self) -> Workspace:
        # Names alone: the jobs may yet turn out to form a cycle.
        called = {text.split("/")[2] for text in self._known if text.startswith("db://")}
        unknown = dict.fromkeys([*called, SOME_CONNECTION], Connection())
        connections = unknown | self._definitions.connections
        return self._workspace.supposing(Definitions(datasets=self._known, connections=connections))

    def _on(self, connection: str) -> Relations:
        if connection not in self._relations:
            self._relations[connection] = Relations(self._supposed, connection)
        return self._relations[connection]


def _from_root(relation: Relation, cwd: str) -> Relation:
    if not relation.is_location or names.is_uri(relation.name):
        return relation
    return relation._replace(name=posixpath.join(cwd, os.path.expanduser(relation.name)))
