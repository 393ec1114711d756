"""What files of SQL read and write, with nothing stored."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from scheduler.core.dialects import dialect_named
from scheduler.core.errors import RefusedError
from scheduler.lineage.inputs import Input, readable, text_of
from scheduler.lineage.sql import read_script
from scheduler.lineage.sql.limits import MAX_SCRIPT_CHARACTERS
from scheduler.lineage.sql.results import Column, Problem, Relation, Schemas, Script
from scheduler.operations.access import needs

if TYPE_CHECKING:
    from scheduler.operations.workspace import Workspace


class ColumnLineage(Struct, frozen=True):
    target: str
    sources: list[str]


class SqlProblem(Struct, frozen=True):
    #: 0 where it is about the whole file.
    line: int
    error: str


class FileLineage(Struct, frozen=True):
    file: str
    #: Tables, as the SQL qualifies them.
    inputs: list[str]
    outputs: list[str]
    #: Paths and URIs.
    input_locations: list[str]
    output_locations: list[str]
    columns: list[ColumnLineage]
    #: The statements that were not understood, and the first of them in words.
    problems: list[SqlProblem]
    error: str | None


def lineage_in(
    sources: Sequence[Input], dialect: str | None, schemas: Schemas | None = None
) -> list[FileLineage]:
    known = dialect_named(dialect) if dialect else None
    return [_listing(source.name, _read(source, known, schemas)) for source in sources]


@needs("viewer")
def lineage_on(
    workspace: "Workspace", connection: str | None, sources: Sequence[Input], dialect: str | None
) -> list[FileLineage]:
    """Given a connection, in its dialect and with the columns that are known of its tables."""
    if not connection:
        return lineage_in(sources, dialect)
    from scheduler.operations.sql.datasets import dialect_of
    from scheduler.operations.sql.relations import Relations  # the rest needs no store

    relations = Relations(workspace, connection)
    return lineage_in(sources, dialect or dialect_of(relations.settings), relations.columns_of)


def _read(source: Input, dialect: str | None, schemas: Schemas | None) -> Script:
    try:
        with text_of(source) as text:
            content = text.read(MAX_SCRIPT_CHARACTERS + 1)
        script = read_script(content, dialect, schemas=schemas)
        for relation in (*script.inputs, *script.outputs):
            readable(relation.name)
    except RefusedError as error:
        return Script(problems=[Problem(0, str(error))])
    return script


def _listing(file: str, script: Script) -> FileLineage:
    problems = [SqlProblem(*problem) for problem in script.problems]
    return FileLineage(
        file=file,
        inputs=_names(script.inputs, locations=False),
        outputs=_names(script.outputs, locations=False),
        input_locations=_names(script.inputs, locations=True),
        output_locations=_names(script.outputs, locations=True),
        columns=[
            ColumnLineage(_dotted(target), list(map(_dotted, sources)))
            for target, sources in script.columns.items()
        ],
        problems=problems,
        error=_in_words(problems) if problems else None,
    )


def _in_words(problems: Sequence[SqlProblem]) -> str:
    first, more = problems[0], len(problems) - 1
    place = f"line {first.line}: " if first.line else ""
    return place + first.error + (f" (and {more:,} more)" if more else "")


def _names(relations: Iterable[Relation], *, locations: bool) -> list[str]:
    return sorted(relation.name for relation in relations if relation.is_location == locations)


def _dotted(column: Column) -> str:
    return f"{column.relation.name}.{column.name}"
