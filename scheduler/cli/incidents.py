"""`sched incident`."""

from collections.abc import Sequence

import click

from scheduler.cli import context, options, output
from scheduler.core.reasons import command
from scheduler.core.units import printable
from scheduler.server.api import incidents
from scheduler.server.api.parameters import ALL, Paging
from scheduler.store.incidents import Incident

_DATASETS = options.completing(datasets=True)


@options.command("open", "sched incident open marts/payments.csv -m 'Amounts are doubled' --hold")
@click.argument("dataset", shell_complete=_DATASETS)
@click.option("-m", "--message", required=True, metavar="TEXT", help="What is wrong.")
@click.option("--hold", is_flag=True, help="Block its descendants until it is resolved.")
@options.partition
@options.as_json
def open_(
    dataset: str, message: str, hold: bool, partitions: tuple[str, ...], as_json: bool
) -> None:
    """Say that something is wrong with a dataset.

    It shows on the dataset and on all its descendants. With --hold, runs that are under way
    finish, and the dataset's own writer may still run."""
    opened = context.ask(incidents.open_incident, dataset, message, hold, partitions)
    if as_json:
        output.json(opened)
        return
    effect = "Its descendants are blocked until" if hold else "It blocks nothing. End it with"
    remedy = command("incident resolve", str(opened.id))
    output.say(f"Opened incident {opened.id} on {printable(opened.place)}. {effect} `{remedy}`.")


@options.command("resolve", "sched incident resolve 3 -m 'Reloaded from the source'")
@click.argument("which", metavar="NUMBER|DATASET", shell_complete=_DATASETS)
@click.option(
    "-m", "--message", "--note", "note", default="", metavar="TEXT", help="What was done."
)
@options.as_json
def resolve(which: str, note: str, as_json: bool) -> None:
    """End an incident, or all that are open on a dataset.

    What it blocked runs once, if it has anything to do."""
    resolved = context.ask(incidents.resolve_incidents, which, note)
    if as_json:
        output.json(resolved)
        return
    output.lines(f"Resolved incident {each.id} on {printable(each.place)}." for each in resolved)
    if any(each.hold for each in resolved):
        context.remark_if_unattended("What it blocked runs")


@options.command("list", "sched incident list", "sched incident list marts/payments.csv --all")
@click.argument("dataset", required=False, shell_complete=_DATASETS)
@click.option("--all", "resolved_too", is_flag=True, help="Also those that are resolved.")
@options.as_json
def list_(dataset: str | None, resolved_too: bool, as_json: bool) -> None:
    """List the open incidents, newest first."""
    found = context.ask(incidents.list_incidents, Paging(ALL), dataset, resolved_too).items
    if as_json:
        output.json(found)
        return
    headers = ("INCIDENT", "STATE", "DATASET", "HOLD", "OPENED", "BY", "MESSAGE")
    empty = "There has been no incident." if resolved_too else "No incident is open."
    output.table(headers, map(_row, found), empty=empty)


def banners(found: Sequence[Incident]) -> None:
    for each in found:
        title = output.coloured("failed", f"Incident {each.id} on {printable(each.place)}")
        holds = ", blocks its descendants" if each.hold else ""
        opened = f"{printable(each.opened_by)}, {output.when(each.opened_at)}{holds}"
        output.say(f"{title} ({opened}): {_one_line(each.message)}")
    if found:
        output.say()


def _row(each: Incident) -> tuple[object, ...]:
    message = each.message
    if each.resolved_at:
        note = f": {each.note}" if each.note else ""
        message += f" (resolved {output.when(each.resolved_at)} by {each.resolved_by}{note})"
    opened = output.when(each.opened_at), each.opened_by
    return (
        each.id,
        each.state,
        each.place,
        output.value_text(each.hold),
        *opened,
        _one_line(message),
    )


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


incident_command = click.Group("incident", [open_, resolve, list_], epilog=open_.epilog)
