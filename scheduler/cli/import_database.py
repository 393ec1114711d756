"""`sched import database`."""

from typing import TYPE_CHECKING

import click

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted, listed, printable

if TYPE_CHECKING:
    from scheduler.operations.catalog.databases.importing import DatabaseReport


@options.command(
    "database",
    "sched import database warehouse --exclude 'scratch.*'",
    "sched import database warehouse --include 'sales.*' --cron '0 3 * * *'",
)
@click.argument("connection")
@click.option(
    "--include",
    multiple=True,
    metavar="PATTERN",
    help="Only these: sales.* by schema and name, or orders_* by name alone. Repeatable.",
)
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Not these. Repeatable.")
@click.option(
    "--assume-dropped",
    is_flag=True,
    help="Mark what is no longer listed as gone, even where it may only be hidden.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@options.as_json
@import_cron.schedulable
def database_command(
    connection: str,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    assume_dropped: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take tables, views with their lineage, columns and comments from a database.

    It reads no rows, and writes nothing there. A table that was dropped is marked as gone, and
    keeps its history. What cannot be read is reported and stays as it was, the rest is taken, and
    the exit code is 1.
    """
    from scheduler.server.api.imported_databases import import_database

    asked = (connection, include, exclude, assume_dropped, dry_run)
    with import_files.progress(quiet=as_json) as bar:
        report = context.ask(import_database, *asked, progress=bar)
    import_files.conclude(report, _present, as_json)


def _present(report: "DatabaseReport") -> None:
    is_failure = report.problem_count and not (report.tables or report.views)
    output.say(
        "No table could be read."
        if is_failure
        else f"Read {counted(report.tables, 'table')} and {counted(report.views, 'view')} with "
        f"{counted(report.columns, 'column')}: {counted(report.added.edges, 'new edge')}, "
        f"{report.added.column_edges:,} between columns."
    )
    for what in ("new", "changed", "gone", "returned"):
        if datasets := getattr(report, what):
            output.say(f"  {len(datasets):,} {what}: {printable(listed(datasets))}")
    output.notes(report.notes)
    if report.dry_run:
        output.say("Dry run, so nothing is stored.")
