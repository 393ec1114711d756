"""Column lineage from a job's SQL, for outputs that come without any."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from scheduler.core.dialects import dialect_of_url
from scheduler.core.errors import RefusedError
from scheduler.lineage.openlineage import events as e
from scheduler.lineage.sql.results import Relation, Script

_LONGEST_QUERY = 100_000

DatasetColumn = tuple[e.Dataset, str]


def column_links(
    sql: e.SqlFacet, inputs: list[e.Dataset], outputs: list[e.Dataset]
) -> Iterator[tuple[DatasetColumn, DatasetColumn]]:
    """Only among the datasets that the event lists, since SQL does not say where a table lies."""
    bare = [each for each in outputs if not (each.facets and each.facets.column_lineage)]
    if not (inputs and bare and sql.query) or len(sql.query) > _LONGEST_QUERY:
        return
    script = _read(sql.query, sql.dialect or bare[0].namespace)
    for target, sources in script.columns.items():
        if written := _meant_by(target.relation, bare):
            for source in sources:
                if read := _meant_by(source.relation, inputs):
                    yield (read, source.name), (written, target.name)


@lru_cache(maxsize=256)
def _read(query: str, dialect: str) -> Script:
    from scheduler.lineage.sql.scripts import read_script  # sqlglot is slow to import

    with suppress(RefusedError):
        return read_script(query, dialect_of_url(dialect))
    return Script()


def _meant_by(relation: Relation, datasets: list[e.Dataset]) -> e.Dataset | None:
    ending = f".{relation.name.casefold()}"
    found = [each for each in datasets if f".{each.name.casefold()}".endswith(ending)]
    return found[0] if len(found) == 1 else None
