"""`sched import openlineage`."""

from typing import TYPE_CHECKING

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted

if TYPE_CHECKING:
    from scheduler.operations.openlineage.receiving import Imported

#: The standard clients' file transport gives its files any ending, or none.
_ANY_SUFFIX = ("",)


@options.command("openlineage", "sched import openlineage events.jsonl archive/")
@import_files.files
@options.as_json
@import_cron.schedulable
def openlineage_command(files: tuple[str, ...], as_json: bool) -> None:
    """Take lineage and past runs from OpenLineage events. They start no job.

    FILE holds one event, an array or JSON Lines. It may be gzipped, a folder, or - for standard
    input. A bad line is reported, the rest are taken, and the exit code is 1.
    """
    from scheduler.server.api.openlineage import import_openlineage

    with import_files.progress(quiet=as_json) as bar:
        sources = import_files.inputs(context.here(), files, _ANY_SUFFIX, bar)
        report = context.ask(import_openlineage, sources)
    import_files.conclude(report, _present, as_json)


def _present(report: "Imported") -> None:
    output.say(
        f"Read {counted(report.events, 'event')}: {counted(report.runs, 'new run')}, "
        f"{counted(report.edges, 'new edge')}, {report.column_edges:,} between columns."
    )
