"""`sched subscribe`, `sched subscription` and `sched announce`."""

from collections.abc import Sequence
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.cli.changes import present
from scheduler.core.errors import RefusedError
from scheduler.core.subscriptions import USUAL_EVENTS, Subscription
from scheduler.core.units import listed, printable
from scheduler.operations.notifications.subscribing import Listing
from scheduler.server.api import notifications
from scheduler.server.api.parameters import ALL, Paging

_MOST_OWNERS_NAMED = 10


@options.command(
    "subscribe",
    "sched subscribe 'slack://${SLACK_TOKEN}/#data' --name data",
    "sched subscribe https://ops.example.com/hook --on failed,recovered --tag critical",
    "sched subscribe --command ./page.sh --on late",
)
@click.argument("url", required=False)
@click.option(
    "--name", default="", metavar="NAME", help="What to call it. It replaces its namesake."
)
@options.fields(Subscription)
@options.as_json
def subscribe_command(name: str, as_json: bool, **values: Any) -> None:
    """URL is one of Apprise's, such as slack:// or mailto://, or a webhook's, which gets JSON.
    It may name ${VARIABLES}, which are read where the scheduler runs and withheld from jobs."""
    if (word := values["url"]) in subscription_command.commands:
        raise RefusedError(f'"{word}" is not a URL. Did you mean `sched subscription {word}`?')
    given = options.given(notifications.SubscriptionFields, values)
    present(context.ask(notifications.subscribe, given, name or None), as_json)


@options.command("list", "sched subscription list")
@options.as_json
def _list(as_json: bool) -> None:
    """List the subscriptions and the owners' contacts, and how delivering to each has gone."""
    found = context.ask(notifications.subscriptions, Paging(ALL)).items
    if as_json:
        output.json(found)
        return
    headers = ("NAME", "STATE", "TO", "ON", "LAST DELIVERY", "WAITING", "ERROR")
    output.table(headers, map(_row, found), empty="Nobody listens yet. See `sched subscribe -h`.")


def _row(each: Listing) -> Sequence[object]:
    events = "trouble" if each.on == USUAL_EVENTS else ", ".join(each.on)
    only = (f"{key.removesuffix('s')} {', '.join(values)}" for key, values in each.only.items())
    return (
        *(each.name, each.state, each.url or each.command, "; ".join([events, *only])),
        *(output.when(each.delivered_at), each.waiting or None, each.error),
    )


@options.command("test", "sched subscription test data", "sched subscription test owner:finance")
@click.argument("name")
@options.as_json
def _test(name: str, as_json: bool) -> None:
    """Send a message now, with this shell's variables, or with SCHED_SERVER the server's.
    Exits 1 if it is not taken."""
    trials = context.ask(notifications.try_subscription, name)
    if as_json:
        output.json(trials)
    for trial in () if as_json else trials:
        to = printable(trial.to)
        output.say(f"Not delivered to {to}: {trial.error}." if trial.error else f"Sent to {to}")
    if any(trial.error for trial in trials):
        raise click.exceptions.Exit(1)


@options.command("remove", "sched subscription remove data")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.as_json
def _remove(names: tuple[str, ...], as_json: bool) -> None:
    """Remove subscriptions, and the messages that wait for them."""
    present(context.ask(notifications.unsubscribe, names), as_json)


subscription_command = click.Group("subscription", [_list, _test, _remove], epilog=_list.epilog)


@options.command(
    "announce",
    "sched announce raw/payments.csv -m 'From Monday, amounts are in cents.'",
    "sched announce marts/payers.csv",
)
@click.argument("dataset", required=False, shell_complete=options.completing(datasets=True))
@click.option("-m", "--message", metavar="TEXT", help="What they need to know.")
@options.limit(20)
@options.as_json
def announce_command(dataset: str | None, message: str | None, limit: int, as_json: bool) -> None:
    """Without -m, it lists what was announced of the dataset and of those upstream."""
    if message is None:
        _announcements(dataset, limit, as_json)
        return
    if dataset is None:
        raise RefusedError("an announcement is about a dataset. Name one.")
    made = context.ask(notifications.announce, dataset, message)
    if as_json:
        output.json(made)
        return
    output.say(f"Announced on {printable(made.announcement.dataset)}.")
    owners = (("Owners to be told", made.told), ("Without a contact", made.without_contact))
    output.facts((label, listed(names, _MOST_OWNERS_NAMED)) for label, names in owners)


def _announcements(dataset: str | None, limit: int, as_json: bool) -> None:
    found = context.ask(notifications.announcements, dataset, options.most(limit))
    if as_json:
        output.json(found)
        return
    rows = ((output.when(a.at), a.dataset, a.author, " ".join(a.text.split())) for a in found)
    empty = "Nothing was announced. Say something with -m TEXT."
    output.table(("AT", "DATASET", "BY", "TEXT"), rows, empty=empty)
