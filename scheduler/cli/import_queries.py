"""`sched import queries`."""

import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted

if TYPE_CHECKING:
    from scheduler.operations.lineage.query_logs import QueryReport

_COLUMNS = {
    "text": "the query",
    "user": "who ran it",
    "time": "when it ran",
    "session": "its session",
    "database": "its current database",
    "schema": "its current schema",
    "status": "whether it failed",
}


def _column_options(command: Callable[..., None]) -> Callable[..., None]:
    for field, holds in reversed(_COLUMNS.items()):
        text = f"The column with {holds}, if not under a usual name."
        command = click.option(f"--{field}-column", field, metavar="NAME", help=text)(command)
    return command


@options.command(
    "queries",
    "sched import queries history.csv.gz --connection warehouse",
    "sched import queries etl/ --connection hive --dialect hive",
)
@import_files.files
@click.option("--connection", required=True, metavar="NAME", help="Where the queries ran.")
@click.option("--dialect", metavar="NAME", help="Their SQL dialect. Default: the connection's.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["sql", "csv", "json"]),
    help="Default: told from a file's ending, or else from its first lines.",
)
@_column_options
@click.option(
    "--timezone", default="UTC", metavar="ZONE", help="Of times without one. Default: UTC."
)
@click.option(
    "--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 01/02/2027."
)
@options.as_json
@import_cron.schedulable
def queries_command(
    files: tuple[str, ...],
    connection: str,
    dialect: str | None,
    format_: Any,
    timezone: str,
    dates: Any,
    as_json: bool,
    **columns: str | None,
) -> None:
    """Take lineage from SQL files, and from query histories in CSV or JSON Lines.

    FILE may be gzipped, a folder, or - for standard input. The earliest user to write a table
    becomes its owner where it has none. Importing twice adds nothing. A query that cannot be
    understood is reported, the rest are taken, and the exit code is 1.
    """
    from scheduler.lineage.queries.rows import FORMATS
    from scheduler.server.api.imported_files import import_queries

    # Each parse leaves thousands of objects, and each full collection walks all that is found.
    gc.set_threshold(50_000)
    named: Any = {field: heading for field, heading in columns.items() if heading}
    with import_files.progress(quiet=as_json) as bar:
        sources = import_files.inputs(context.here(), files, FORMATS, bar)
        asked = (sources, connection, dialect, format_, named, timezone, dates)
        report = context.ask(import_queries, *asked, progress=partial(bar, "finding lineage"))
    import_files.conclude(report, _present, as_json)


def _present(report: "QueryReport") -> None:
    read = f"Read {report.queries:,} {'query' if report.queries == 1 else 'queries'}"
    skipped = {"had failed": report.failed, "had no text": report.without_text}
    if reasons := [f"{count:,} {reason}" for reason, count in skipped.items() if count]:
        read += f", of which {' and '.join(reasons)}"
    output.say(
        f"{read}: {counted(report.tables, 'table')}, "
        f"{counted(report.edges, 'edge')} ({report.added.edges:,} new), "
        f"{report.column_edges:,} between columns ({report.added.column_edges:,} new)."
    )
    output.notes(report.notes)
