"""`sched schema`."""

from contextlib import suppress

import click

from scheduler.catalog.schemas.changes import Change, summary
from scheduler.cli import context, options, output
from scheduler.core.errors import ForbiddenError, RefusedError
from scheduler.core.reasons import command
from scheduler.core.units import counted, printable
from scheduler.operations.catalog.schemas.history import SchemaDetails, Versions
from scheduler.server.api import schemas
from scheduler.server.api.parameters import ALL

_SOURCES = {"data": "its data", "inferred": "its data, with inferred types", "sql": "a job's SQL"}


@options.command(
    "schema",
    "sched schema raw/orders.csv",
    "sched schema db://dw/sales.orders --diff",
    "sched schema db://dw/sales.orders --versions",
)
@click.argument("name", metavar="DATASET", shell_complete=options.completing(datasets=True))
@click.option(
    "--version", type=click.IntRange(1), metavar="N", help="That version. Default: the latest."
)
@click.option(
    "--diff", is_flag=True, help="What changed since the version before, and what that breaks."
)
@click.option("--versions", "as_list", is_flag=True, help="List the versions, newest first.")
@options.as_json
def schema_command(
    name: str, version: int | None, diff: bool, as_list: bool, as_json: bool
) -> None:
    """It reads the data first if that may have changed. An imported table is shown as imported."""
    if as_list and (diff or version):
        raise RefusedError("--versions lists them all. Drop --diff and --version.")
    with suppress(ForbiddenError):  # a viewer is shown what was last recorded
        if not context.ask(schemas.catch_up, name):
            output.remark("It is being written, so it was not read now.")
    found = (
        context.ask(schemas.schema_versions, name, ALL)
        if as_list
        else context.ask(schemas.schema, name, version, diff)
    )
    if found.error:
        output.remark(f"Its columns may have changed since they were last read: {found.error}")
    if as_json:
        output.json(found)
    elif isinstance(found, Versions):
        _list(found)
    else:
        _heading(found)
        (_diff if diff else _fields)(found)


def _heading(found: SchemaDetails) -> None:
    source = _SOURCES.get(found.source, f"an import ({found.source})")
    output.say(
        f"{output.bold(printable(found.dataset))}: version {found.version}, "
        f"since {output.when(found.at)}, from {source}"
    )


def _fields(found: SchemaDetails) -> None:
    width = 3 if any(field.description for field in found.fields) else 2
    rows = ((f.path, f.type, " ".join(f.description.split()))[:width] for f in found.fields)
    output.table(("COLUMN", "TYPE", "DESCRIPTION")[:width], rows)


def _diff(found: SchemaDetails) -> None:
    if not found.changes:
        output.say("It is the first version." if found.version == 1 else "No column has changed.")
        return
    output.table(("ACTION", "COLUMN", "EFFECT", "DETAIL"), map(_row, found.changes))
    count = sum(change.breaking for change in found.changes)
    verdict = counted(count, "breaking change") if count else "Compatible"
    output.say(f"{verdict} since version {found.version - 1}.")
    if found.impact:
        from scheduler.cli.tracing import present_impact  # slow to import

        output.say()
        present_impact(found.impact, f"`{command('impact', found.dataset)}` lists them.")


def _row(change: Change) -> tuple[str, str, str, str]:
    sides = [change.before, change.after]
    if change.kind == "redescribed":
        sides = [" ".join(side.split()) or "(none)" for side in sides]
    effect = "breaking" if change.breaking else "compatible"
    return change.kind, change.path, effect, " -> ".join(filter(None, sides))


def _list(found: Versions) -> None:
    rows = [
        (
            *(each.version, output.when(each.at), each.source, each.size),
            "breaking" if each.breaking else "compatible" if each.changes else "",
            summary(each.changes),
        )
        for each in found.versions
    ]
    headers = ("VERSION", "SINCE", "SOURCE", "COLUMNS", "EFFECT", "CHANGES")
    output.table(headers, rows, empty=f"No columns of {printable(found.dataset)} are known.")
