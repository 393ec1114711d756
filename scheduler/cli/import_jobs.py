"""`sched import spark-plan` and `sched import tableau`."""

from typing import TYPE_CHECKING

import click

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted, listed

if TYPE_CHECKING:
    from scheduler.operations.lineage.plans_and_workbooks import JobsReport

_owner = click.option("--owner", metavar="NAME", help="Whom `sched impact` names for these jobs.")


@options.command(
    "spark-plan",
    "sched import spark-plan revenue.txt --connection hive --owner finance",
    'spark-sql -e "EXPLAIN EXTENDED $SQL" | sched import spark-plan - --name revenue',
)
@import_files.files
@click.option(
    "--connection",
    metavar="NAME",
    help="Where Spark's tables are. Default: the only Spark, Databricks or Hive connection.",
)
@click.option("--jdbc-connection", metavar="NAME", help="Where the tables read by JDBC are.")
@click.option("--name", metavar="JOB", help="Make all the files one job of this name.")
@_owner
@options.as_json
@import_cron.schedulable
def spark_plan_command(
    files: tuple[str, ...],
    connection: str | None,
    jdbc_connection: str | None,
    name: str | None,
    owner: str | None,
    as_json: bool,
) -> None:
    """Take lineage from the text of Spark's EXPLAIN EXTENDED or FORMATTED.

    Each FILE becomes a job of its name, which shows in lineage, never runs, and is replaced by the
    next import. Only EXTENDED gives column lineage. What a plan cuts off is reported, the rest is
    taken, and the exit code is 1.
    """
    from scheduler.server.api.imported_jobs import import_spark_plans

    if "-" in files and not name:
        raise click.UsageError("a plan from standard input has no file name. Give it --name.")
    sources = import_files.inputs(context.here(), files, (".txt", ".plan"))
    report = context.ask(import_spark_plans, sources, connection, jdbc_connection, name, owner)
    import_files.conclude(report, _present, as_json)


@options.command("tableau", "sched import tableau workbooks/ --connection warehouse --owner bi")
@import_files.files
@click.option(
    "--connection",
    metavar="NAME",
    help="For the servers that match no connection's alias or URL.",
)
@_owner
@options.as_json
@import_cron.schedulable
def tableau_command(
    files: tuple[str, ...], connection: str | None, owner: str | None, as_json: bool
) -> None:
    """Take lineage from Tableau workbooks: .twb, .twbx, and folders of them.

    Each becomes a job of its name that reads its tables and custom SQL. It shows in lineage, never
    runs, and is replaced by the next import. What cannot be understood is reported, the rest is
    taken, and the exit code is 1.
    """
    from scheduler.server.api.imported_jobs import import_workbooks

    sources = import_files.inputs(context.here(), files, (".twb", ".twbx"))
    report = context.ask(import_workbooks, sources, connection, owner)
    import_files.conclude(report, _present, as_json)


def _present(report: "JobsReport") -> None:
    rows = [(job.name, listed(job.inputs), listed(job.outputs)) for job in report.jobs]
    output.table(("JOB", "READS", "WRITES"), rows)
    output.say(
        f"Read {counted(len(report.jobs), 'file')}: {counted(report.added.edges, 'new edge')}, "
        f"{report.added.column_edges:,} between columns."
    )
    output.notes(report.notes)
