"""`sched owner`, `sched namespace` and `sched glossary`."""

from collections.abc import Sequence
from typing import Any

import click

from scheduler.cli import context, options
from scheduler.cli.changes import present
from scheduler.core.definitions import ITEM_TYPES, ItemKind
from scheduler.operations import defining


def _group(name: str, kind: ItemKind, example: str) -> click.Group:
    @options.command("set", f"sched {name} set {example}", help=f"Add or change one {kind}.")
    @click.argument("name")
    @options.fields(ITEM_TYPES[kind])
    @options.unset
    @options.as_json
    def set_(name: str, unset: Sequence[str], as_json: bool, **values: Any) -> None:
        changes = dict.fromkeys(unset) | options.given(values)
        present(defining.set_item(context.workspace(), kind, name, changes, amends=True), as_json)

    return click.Group(name, [set_], epilog=set_.epilog)


owner_command = _group("owner", "owner", "finance --contact 'slack://${SLACK_TOKEN}/#finance'")
namespace_command = _group("namespace", "namespace", "billing --owner finance")
glossary_command = _group("glossary", "term", "churn --description 'Customers who left.'")
