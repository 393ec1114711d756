"""`sched import proto`."""

from collections import Counter
from typing import TYPE_CHECKING

import click

from scheduler.cli import context, import_cron, import_files, options, output
from scheduler.core.units import counted

if TYPE_CHECKING:
    from scheduler.operations.catalog.protobuf.importing import ProtoReport

_MOST_ROWS = 20


@options.command(
    "proto", "sched import proto protos/", "sched import proto shop/order.proto -I third_party"
)
@import_files.files
@click.option(
    "-I",
    "--include",
    "includes",
    metavar="DIR",
    multiple=True,
    type=click.Path(),
    help="Look for imports below this folder first. Repeatable.",
)
@options.as_json
@import_cron.schedulable
def proto_command(files: tuple[str, ...], includes: tuple[str, ...], as_json: bool) -> None:
    """Make a dataset of each Protobuf message in .proto files, and in folders of them.

    Each is named proto://package.Message, with its comments as descriptions. A file that does not
    compile is reported, the rest are taken, and the exit code is 1. Link a table to its message
    with `sched dataset set TABLE --schema-from proto://package.Message`.
    """
    from scheduler.lineage.inputs import Problems
    from scheduler.server.api.imported_messages import import_proto

    sources = import_files.inputs(context.here(), files, (".proto",))
    if context.is_remote():  # the server cannot look for their imports
        from scheduler.operations.catalog.protobuf.sources import Sources

        sources = Sources(sources, includes, context.here(), Problems()).with_imports()
    report = context.ask(import_proto, sources, includes, on_disk=True)
    import_files.conclude(report, _present, as_json)


def _present(report: "ProtoReport") -> None:
    news = [each for each in report.messages if each.action != "unchanged"]
    rows = ((each.name, each.action, f"{each.fields:,}", each.file) for each in news[:_MOST_ROWS])
    output.table(("MESSAGE", "ACTION", "FIELDS", "FILE"), rows)
    if more := news[_MOST_ROWS:]:
        output.say(f"And {len(more):,} more; --json lists them all.")
    counts = Counter(each.action for each in report.messages)
    actions = ", ".join(f"{counts[each]:,} {each}" for each in ("added", "changed", "unchanged"))
    output.say(f"Read {counted(len(report.messages), 'message')}: {actions}.")
    output.notes(report.notes)
