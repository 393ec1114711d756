"""From the tables and files that SQL names on one connection to datasets, and to their columns."""

import posixpath
from collections.abc import Sequence
from functools import cached_property

from scheduler.core import names
from scheduler.core.errors import NotFoundError, nearest
from scheduler.core.findings import End, Finding, SchemaField
from scheduler.core.passwords import without_passwords
from scheduler.datasets.aliases import Spellings
from scheduler.lineage.openlineage.naming import without_credentials
from scheduler.lineage.sql.results import Column, Relation, Script
from scheduler.operations.workspace import Workspace
from scheduler.store import schemas


def holds_secret(relation: Relation) -> bool:
    """As a signed URL does. Everyone sees the name of a dataset."""
    address = relation.name if relation.is_location and names.is_uri(relation.name) else ""
    return without_passwords(address) != address


class Relations:
    """Relative paths lie in `folder`, which is relative to the workspace's root."""

    def __init__(self, workspace: Workspace, connection: str, folder: str = ".") -> None:
        definitions = workspace.definitions()
        if connection not in definitions.connections:
            otherwise = f"Add it with `sched connection add {connection}`; it needs no URL."
            remedy = nearest(connection, definitions.connections, otherwise)
            raise NotFoundError(f'there is no connection "{connection}". {remedy}')
        self.settings = definitions.connections[connection]
        self._workspace = workspace
        self._connection = connection
        self._root = str(workspace.root)
        self._folder = posixpath.join(self._root, folder)
        self._spellings = Spellings(workspace.graph().names, definitions.connections)
        self._datasets: dict[Relation, str] = {}

    def dataset(self, relation: Relation) -> str:
        """Refuses what cannot name a dataset."""
        if relation not in self._datasets:
            written = names.escape(
                without_credentials(relation.name) if holds_secret(relation) else relation.name
            )
            # In a path, a star is a pattern to the database too.
            text = written.replace("{*}", "*") if relation.is_location else None
            text = names.canonical(
                text or f"db://{self._connection}/{written}", self._root, self._folder
            )
            self._datasets[relation] = self._spellings.of_found(text)
        return self._datasets[relation]

    def columns_of(self, relation: Relation) -> Sequence[str] | None:
        """What `read_script` takes as its schemas."""
        return self._columns.get(self.dataset(relation))

    def add_columns(self, finding: Finding, script: Script, at: float | None = None) -> None:
        """A script's column lineage and schemas. Later scripts see those schemas too."""
        for target, sources in script.columns.items():
            for source in sources:
                finding.link(self._end(source), self._end(target), at)
        for relation, columns in script.schemas.items():
            finding.schemas[self.dataset(relation)] = [SchemaField(name) for name in columns]
            self._columns[self.dataset(relation)] = columns

    def _end(self, column: Column) -> End:
        return End("dataset", self.dataset(column.relation), column.name)

    @cached_property
    def _columns(self) -> dict[str, list[str]]:
        with self._workspace.store.read() as connection:
            known = {each.dataset: each.fields for each in schemas.latest(connection)}
            planned = schemas.planned(connection)
        return {
            self._spellings.of_found(name): [
                field.path for field in fields if "." not in field.path
            ]
            for name, fields in (known | planned).items()
        }
