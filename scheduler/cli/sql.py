"""`sched sql`."""

from collections.abc import Sequence

import click

from scheduler.cli import context, import_files, options, output
from scheduler.core.units import printable
from scheduler.operations.sql import files as sql_files
from scheduler.operations.sql.files import FileLineage


@options.command(
    "sql", "sched sql etl/revenue.sql --dialect snowflake", "sched sql models/ --connection dw"
)
@import_files.files
@click.option("--dialect", metavar="NAME", help="Default: the first that understands the file.")
@click.option("--connection", metavar="NAME", help="Take its dialect, and its tables' columns.")
@options.as_json
def sql_command(
    files: Sequence[str], dialect: str | None, connection: str | None, as_json: bool
) -> None:
    """It stores nothing, and needs no workspace. A statement that is not understood is reported
    with its line, the rest are taken, and the exit code is 1."""
    sources = import_files.inputs(context.here(), files, (".sql", ".hql", ".ddl"))
    if connection:
        from scheduler.server.api import imported_files  # slow to import

        found = context.ask(imported_files.sql, sources, dialect, connection)
    else:
        found = sql_files.lineage_in(sources, dialect)
    if as_json:
        output.json(found)
    else:
        for each in found:
            _present(each)
    if any(each.error for each in found):
        raise click.exceptions.Exit(1)


def _present(found: FileLineage) -> None:
    reads, writes = found.inputs + found.input_locations, found.outputs + found.output_locations
    output.say(output.bold(found.file))
    output.facts([("reads", reads or "nothing"), ("writes", writes or "nothing")])
    made = (
        f"{each.target} <- {', '.join(each.sources) or '(no column)'}" for each in found.columns
    )
    output.lines(f"    {printable(line)}" for line in made)
    for problem in found.problems:
        place = f"{found.file}:{problem.line}" if problem.line else found.file
        output.remark(printable(f"{place}: {problem.error}"))
