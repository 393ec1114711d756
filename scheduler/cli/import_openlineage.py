"""The command that imports OpenLineage events."""

import click

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted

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
        taken = context.ask(import_openlineage, sources)
    if as_json:
        output.json(taken)
    else:
        output.say(
            f"Read {counted(taken.events, 'event')}: {counted(taken.runs, 'new run')}, "
            f"{counted(taken.edges, 'new edge')}, {taken.column_edges:,} between columns."
        )
        import_files.present_remarks((), taken.problem_groups, taken.problem_count)
    if taken.problem_count:
        raise click.exceptions.Exit(1)
