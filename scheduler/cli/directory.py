"""`sched owner`, `sched namespace` and `sched glossary`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.cli.changes import present
from scheduler.core.definitions import ITEM_TYPES
from scheduler.core.directory import DirectoryKind
from scheduler.operations import defining
from scheduler.operations.catalog import describing, directory
from scheduler.operations.catalog.directory import Group

#: The heading of what is particular to each kind, and how to get it.
_PARTICULARS: dict[DirectoryKind, tuple[str, Callable[[Group], object]]] = {
    "owner": ("CONTACTS", lambda group: ", ".join(group.contacts)),
    "namespace": ("OWNER", lambda group: group.owner),
    "term": ("SYNONYMS", lambda group: ", ".join(group.synonyms)),
}


def _setting(command: str, kind: DirectoryKind, example: str) -> click.Command:
    help_text = f"Change some fields of the {kind}, adding it if it is new. TEXT describes it."

    @options.command("set", f"sched {command} set {example}", help=help_text)
    @click.argument("name")
    @click.argument("text", required=False)
    @options.fields(ITEM_TYPES[kind])
    @options.unset
    @options.as_json
    def set_(
        name: str, text: str | None, unset: Sequence[str], as_json: bool, **values: Any
    ) -> None:
        changes = (
            dict.fromkeys(unset) | options.given({"description": text}) | options.given(values)
        )
        present(defining.set_item(context.workspace(), kind, name, changes, amends=True), as_json)

    return set_


def _listing(command: str, kind: DirectoryKind) -> click.Command:
    help_text = f"List the {kind}s, with what belongs to each, and who changed it last."

    @options.command("list", f"sched {command} list", help=help_text)
    @options.as_json
    def list_(as_json: bool) -> None:
        found = directory.groups(context.workspace(), kind)
        if as_json:
            output.json(found)
            return
        title, particular = _PARTICULARS[kind]
        rows = (
            (
                g.name,
                particular(g),
                g.jobs,
                g.datasets,
                dict(output.stamps(g.stamps)).get("edited"),
                g.description,
            )
            for g in found
        )
        headers = (kind.upper(), title, "JOBS", "DATASETS", "EDITED", "DESCRIPTION")
        output.table(headers, rows, empty=f"No {kind}s yet. Add one with `sched {command} set`.")

    return list_


def _removing(command: str, kind: DirectoryKind, example: str) -> click.Command:
    help_text = f"Remove what is said of these {kind}s. Jobs and datasets that name them stay."

    @options.command("remove", f"sched {command} remove {example}", help=help_text)
    @click.argument("names", nargs=-1, required=True, metavar="NAME...")
    @options.as_json
    def remove(names: Sequence[str], as_json: bool) -> None:
        workspace = context.workspace()
        if kind == "term":
            present(describing.remove_terms(workspace, names), as_json)
        else:
            present(defining.remove_items(workspace, kind, names), as_json)

    return remove


def _group(command: str, kind: DirectoryKind, name: str, fields: str) -> click.Group:
    setting = _setting(command, kind, f"{name} {fields}")
    commands = [setting, _listing(command, kind), _removing(command, kind, name)]
    return click.Group(command, commands, epilog=setting.epilog)


owner_command = _group("owner", "owner", "finance", "--contact 'slack://${SLACK_TOKEN}/#finance'")
namespace_command = _group("namespace", "namespace", "billing", "--owner finance")
glossary_command = _group("glossary", "term", "churn", "'Customers who left.' --synonym attrition")
