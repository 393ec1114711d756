"""`sched lineage` and `sched impact`."""

from datetime import datetime
from zoneinfo import ZoneInfo

import click

from scheduler.cli import context, options, output
from scheduler.core import errors, fields
from scheduler.core.units import counted, listed, printable
from scheduler.lineage import formats
from scheduler.lineage.shapes import Impact, Lineage
from scheduler.operations.definitions.zones import local_zone
from scheduler.operations.moments import parse_moment
from scheduler.server.api import graph

_any_name = options.completing(jobs=True, datasets=True)
_at = click.option(
    "--at", metavar="TIME", help='As it was then, such as 2027-01-04 or "2027-01-04 09:30".'
)
_column = click.option("--column", metavar="NAME", help="Only what has to do with this column.")


@options.command(
    "lineage",
    "sched lineage marts/payers.csv --up",
    "sched lineage db://dw/sales.revenue --column amount",
    "sched lineage marts/payers.csv --version latest",
    "sched lineage --at 2027-01-04",
    "sched lineage --format dot | dot -Tsvg > a.svg",
)
@click.argument("name", required=False, shell_complete=_any_name)
@click.option("--up", is_flag=True, help="Only where it comes from.")
@click.option("--down", is_flag=True, help="Only where it goes.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="At most N jobs away.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["tree", "dot", "mermaid"], case_sensitive=False),
    default="tree",
    help="Default: tree, with jobs in brackets.",
)
@_column
@click.option(
    "--version", metavar="N|latest", help="The runs and source versions that made this version."
)
@_at
@options.partition
@options.as_json
def lineage_command(
    name: str | None,
    partitions: tuple[str, ...],
    up: bool,
    down: bool,
    depth: int | None,
    form: str,
    column: str | None,
    version: str | None,
    at: str | None,
    as_json: bool,
) -> None:
    """With no name, the whole graph. With --partition, that of one task of a job."""
    asked = (name, up, down, depth, partitions, _moment(at), column, _number(version))
    found = context.ask(graph.lineage, *asked)
    if as_json:
        output.json(Lineage(found.nodes, found.edges))
    elif form == "tree":
        output.lines(map(printable, formats.tree(found, found.start)))
    else:
        output.lines(formats.dot(found) if form == "dot" else formats.mermaid(found))


@options.command(
    "impact", "sched impact raw/payments.csv", "sched impact db://dw/sales.orders --column amount"
)
@click.argument("name", metavar="DATASET", shell_complete=_any_name)
@_column
@_at
@options.as_json
def impact_command(name: str, column: str | None, at: str | None, as_json: bool) -> None:
    """A job that is not SQL is taken to use every column that it reads."""
    found = context.ask(graph.impact, name, _moment(at), column)
    if as_json:
        output.json(found)
    else:
        present_impact(found, "Drop --column to see them.")


def present_impact(found: Impact, way_to_see_all: str) -> None:
    output.table(("OWNER", "KIND", "NAME"), _rows(found))
    jobs, datasets = counted(len(found.jobs), "job"), counted(len(found.datasets), "dataset")
    output.say(f"Downstream: {jobs} and {datasets}, of {counted(len(found.owners), 'owner')}.")
    if users := found.queried_by:
        output.say(f"\nThe query log shows {counted(len(users), 'user')} who read it or those:")
        rows = ((each.user, output.when(each.last_at), listed(each.datasets)) for each in users)
        output.table(("USER", "LAST QUERY", "DATASETS"), rows)
    if more := found.may_change:
        output.say(
            f"That follows the column's values. If it also filters or joins, {more:,} more may "
            f"change. {way_to_see_all}"
        )


def _rows(found: Impact) -> list[tuple[str, str, str]]:
    owners = {(n.kind, n.name): owner for owner, nodes in found.by_owner.items() for n in nodes}
    for kind, names in (("dataset", found.datasets), ("job", found.jobs)):
        owners |= {(kind, name): "(none)" for name in names if (kind, name) not in owners}
    rows = [(owner, kind, name) for (kind, name), owner in owners.items()]
    for column in found.columns:
        rows.append((owners.get(("dataset", column.rpartition(".")[0]), ""), "column", column))
    return rows


def _moment(text: str | None) -> datetime | None:
    with errors.at("--at"):
        return None if text is None else parse_moment(text, ZoneInfo(local_zone()))


def _number(version: str | None) -> int | None:
    if version is None:
        return None
    with errors.at("--version"):
        return 0 if version.lower() == "latest" else fields.whole(1, 10**12 - 1)(version)
