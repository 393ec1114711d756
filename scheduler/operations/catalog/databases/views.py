"""Table and column lineage from the definitions of a database's views."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from scheduler.catalog.databases.shapes import TableName
from scheduler.catalog.databases.survey import Survey
from scheduler.core.dialects import dialect_of_url
from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding
from scheduler.lineage.sql import read_script
from scheduler.lineage.sql.results import Relation
from scheduler.operations.sql.relations import Relations

_IS_STATEMENT = re.compile(r"\s*CREATE\b", re.IGNORECASE)


class Views:
    def __init__(
        self, found: Survey, relations: Relations, dataset_at: Callable[[TableName], str]
    ) -> None:
        self._found = found
        self._relations = relations
        self._dataset_at = dataset_at
        self._dialect = relations.settings.dialect or dialect_of_url(found.backend)
        self._tables = {table.key: table for table in (*found.listed, *found.contents)}

    def link(self, finding: Finding, view: TableName, definition: str) -> None:
        """If it is understood only in part, that is linked, nothing is unlinked, and it refuses."""
        sql = definition if _IS_STATEMENT.match(definition) else f"CREATE VIEW _ AS {definition}"
        script = read_script(sql, self._dialect, schemas=partial(self._columns_of, view))
        target = End("dataset", self._dataset_at(view))
        datasets = {each: self._dataset(view, each) for each in script.inputs}
        for read in filter(None, datasets.values()):
            finding.link(End("dataset", read), target)
        for column, sources in script.columns.items():
            for source in sources:
                if dataset := datasets.get(source.relation):
                    start = End("dataset", dataset, source.name)
                    finding.link(start, target._replace(column=column.name))
        if script.problems:
            raise RefusedError(
                f"its definition is not fully understood: {script.problems[0].error}"
            )
        finding.settled.add(target.name)

    def _dataset(self, view: TableName, relation: Relation) -> str | None:
        """None for the database's own tables."""
        if table := self._table(view, relation):
            return self._dataset_at(table)
        is_builtin = self._found.backend == "postgresql" and "." not in relation.name
        return self._relations.dataset(relation) if relation.is_data and not is_builtin else None

    def _columns_of(self, view: TableName, relation: Relation) -> Sequence[str] | None:
        table = self._table(view, relation)
        if table is None or table not in self._found.contents:
            return self._relations.columns_of(relation)
        return list(_outermost([field.path for field in self._found.contents[table].fields]))

    def _table(self, view: TableName, relation: Relation) -> TableName | None:
        """A bare name means a table beside the view, or else one in the default schema."""
        if relation.is_location:
            return None
        schemas = ("", view.schema, self._found.default_schema)
        keys = (TableName(schema, relation.name).key for schema in schemas)
        return next((self._tables[key] for key in keys if key in self._tables), None)


def _outermost(paths: Sequence[str]) -> Iterator[str]:
    """A dot alone does not make a path nested, since a column's own name may have one."""
    last = None
    for path in paths:
        if last is None or not path.startswith(f"{last}."):
            yield (last := path)
