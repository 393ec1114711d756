"""Commands that take over what another tool holds."""

import sys

import click

from scheduler.cli import context, options, output
from scheduler.cli.import_database import database_command
from scheduler.cli.import_jobs import spark_plan_command, tableau_command
from scheduler.cli.import_openlineage import openlineage_command
from scheduler.cli.import_proto import proto_command
from scheduler.cli.import_queries import queries_command
from scheduler.core.errors import RefusedError
from scheduler.core.findings import IMPORTED, Imported
from scheduler.core.units import counted, printable
from scheduler.operations.cron import crontab
from scheduler.operations.cron.crontab_jobs import TAG
from scheduler.server.api import imports
from scheduler.server.api.parameters import ALL, Paging
from scheduler.server.uploads import packed

#: By their own names, and by those of the commands that import them.
_SOURCES: dict[str, Imported] = {source: source for source in IMPORTED}
_SOURCES |= {"queries": "query log", "spark-plan": "spark plan", "tableau": "workbook"}


@options.command(
    "crontab", "crontab -l | sched import crontab -", "sched import crontab /etc/crontab --dry-run"
)
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--system/--user",
    default=None,
    help="Whether each line names a user before its command. Default: told from path and content.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would be added.")
@options.as_json
def _import_crontab(file: str, system: bool | None, dry_run: bool, as_json: bool) -> None:
    """Add a job for each line of a crontab. With - as FILE, read standard input.

    Jobs arrive paused, since cron still runs them, and keep its shell, variables and folder.
    A line whose schedule and command a job already has is left alone. One that cannot be taken is
    reported, the rest are taken, and the exit code is 1. Where there is no workspace, one is made.
    """
    path = None if file == "-" else file
    text = packed((context.here() / path).read_bytes() if path else _standard_input())
    report = context.target(or_new=True).ask(imports.import_crontab, text, system, dry_run, path)
    if as_json:
        output.json(report)
    else:
        _present(report, dry_run)
    if report.problems:
        raise click.exceptions.Exit(1)


@options.command("list", "sched import list")
@options.as_json
def _list(as_json: bool) -> None:
    """List where lineage has been imported from."""
    found = context.ask(imports.imports, Paging(ALL)).items
    if as_json:
        output.json(found)
    else:
        rows = ((o.source, o.origin, f"{o.edges:,}", output.when(o.changed_at)) for o in found)
        output.table(("SOURCE", "ORIGIN", "EDGES", "NEWEST"), rows, empty="Nothing is imported.")


@options.command("forget", "sched import forget workbook 'Monthly revenue'")
@click.argument("named", type=click.Choice(_SOURCES, case_sensitive=False), metavar="SOURCE")
@click.argument("origin", required=False)
@options.as_json
def _forget(named: str, origin: str | None, as_json: bool) -> None:
    """Forget the lineage from one origin that `sched import list` shows, or from a whole source.
    A source may also go by the command that imported it. Its past goes too."""
    source = _SOURCES[named]
    count = context.ask(imports.forget, source, origin).forgotten
    if as_json:
        output.json({"forgotten": count})
    else:
        edges = f"{counted(count, 'edge')}, past ones and those between columns included"
        output.say(printable(f"Forgot {origin or source}: {edges}."))


import_command = click.Group(
    "import",
    [
        _import_crontab,
        queries_command,
        spark_plan_command,
        tableau_command,
        openlineage_command,
        proto_command,
        database_command,
        _list,
        _forget,
    ],
    epilog=_import_crontab.epilog,
)


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise RefusedError("nothing is piped in. Try `crontab -l | sched import crontab -`.")
    return sys.stdin.buffer.read()


def _present(report: crontab.Report, dry_run: bool) -> None:
    rows = [(job.line, job.action, job.name, job.owner, job.cron) for job in report.jobs]
    output.table(("LINE", "ACTION", "JOB", "OWNER", "CRON"), rows)
    output.notes(report.notes)
    for problem in report.problems:
        output.remark(printable(f"{problem.file}:{problem.line}: {problem.error}"))
    added = sum(job.action == "added" for job in report.jobs)
    summary = f"{counted(added, 'job')} added, {len(report.jobs) - added:,} already there"
    if report.problems:
        summary += f", {counted(len(report.problems), 'line')} not taken"
    output.say(f"Dry run, so nothing is stored: {summary}." if dry_run else f"Imported: {summary}.")
    if added and not dry_run:
        output.say(
            "New jobs are paused, since cron still runs them. Take their lines out of the crontab, "
            f"then `sched resume --tag {TAG}` and `sched up`."
        )
