"""`sched owner`, `sched namespace` and `sched glossary`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.cli.changes import present
from scheduler.core.definitions import ITEM_TYPES
from scheduler.core.directory import DirectoryKind
from scheduler.operations.catalog.directory.grouping import Group
from scheduler.operations.definitions.drafts import Change
from scheduler.server.api import directory
from scheduler.server.api.parameters import ALL, Paging

#: The heading of what is particular to each kind, and how to get it.
_PARTICULARS: dict[DirectoryKind, tuple[str, Callable[[Group], object]]] = {
    "owner": ("CONTACTS", lambda group: ", ".join(group.contacts)),
    "namespace": ("OWNER", lambda group: group.owner),
    "term": ("SYNONYMS", lambda group: ", ".join(group.synonyms)),
}

#: The fields of each kind, and the routes that set and remove it.
_ROUTES: dict[
    DirectoryKind, tuple[Any, Callable[..., list[Change]], Callable[..., list[Change]]]
] = {
    "owner": (directory.OwnerFields, directory.set_owner, directory.remove_owners),
    "namespace": (directory.NamespaceFields, directory.set_namespace, directory.remove_namespaces),
    "term": (directory.TermFields, directory.set_term, directory.remove_terms),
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
        if values["description"] is None:
            values["description"] = text
        fields, setting, _ = _ROUTES[kind]
        present(context.ask(setting, name, options.given(fields, values, unset)), as_json)

    return set_


def _listing(command: str, kind: DirectoryKind) -> click.Command:
    help_text = f"List the {kind}s, with what belongs to each, and who changed it last."

    @options.command("list", f"sched {command} list", help=help_text)
    @options.as_json
    def list_(as_json: bool) -> None:
        found = context.ask(directory.groups, kind, Paging(ALL)).items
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
    def remove(names: tuple[str, ...], as_json: bool) -> None:
        _, _, removing = _ROUTES[kind]
        present(context.ask(removing, names), as_json)

    return remove


def _group(command: str, kind: DirectoryKind, name: str, fields: str) -> click.Group:
    setting = _setting(command, kind, f"{name} {fields}")
    commands = [setting, _listing(command, kind), _removing(command, kind, name)]
    return click.Group(command, commands, epilog=setting.epilog)


owner_command = _group("owner", "owner", "finance", "--contact 'slack://${SLACK_TOKEN}/#finance'")
namespace_command = _group("namespace", "namespace", "billing", "--owner finance")
glossary_command = _group("glossary", "term", "churn", "'Customers who left.' --synonym attrition")
