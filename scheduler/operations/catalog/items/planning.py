"""What a draft does to the owners, namespaces, terms, checks and subscriptions."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from scheduler.core.definitions import ITEM_TYPES, ItemKind
from scheduler.core.errors import NotFoundError, at, nearest
from scheduler.datasets.aliases import Spellings
from scheduler.operations.catalog.checks.kind import Checks
from scheduler.operations.catalog.directory.kinds import Namespaces, Terms
from scheduler.operations.catalog.items.kind import Kind
from scheduler.operations.definitions.drafts import (
    Change,
    DefinedTwiceError,
    Draft,
    Plan,
    Written,
    read_fields,
)
from scheduler.operations.notifications.kinds import Owners, Subscriptions
from scheduler.operations.workspace import Workspace

KINDS: dict[ItemKind, Kind[Any]] = {
    "owner": Owners(),
    "namespace": Namespaces(),
    "term": Terms(),
    "check": Checks(),
    "subscription": Subscriptions(),
}


def item_changes(
    workspace: Workspace, draft: Draft, plan: Plan, known: Spellings, kinds: Collection[ItemKind]
) -> Iterator[Change]:
    drafted: dict[tuple[ItemKind, str], Written] = {}
    changes = []
    for kind, written in (each for each in draft.items if each[0] in kinds):
        change = _read(workspace, kind, written, plan, known)
        if (first := drafted.setdefault((kind, change.name), written)) is not written:
            raise DefinedTwiceError(written.place(None), first.place(None))
        changes.append(change)
    yield from _with_notes(workspace, changes, plan, kinds)
    origins = plan.before.origins.items()
    pruned = [key for key, origin in origins if key not in drafted and draft.prunes(origin)]
    for kind, name in dict.fromkeys(key for key in (*draft.removals, *pruned) if key[0] in kinds):
        if name not in (items := plan.after.items(kind)):
            raise NotFoundError(f'there is no {kind} "{name}". {nearest(name, items, "")}'.strip())
        del items[name]
        yield Change(kind, name, "removed")


def _read(
    workspace: Workspace, kind: ItemKind, written: Written, plan: Plan, known: Spellings
) -> Change:
    its, struct, before = KINDS[kind], ITEM_TYPES[kind], plan.before.items(kind)
    values = read_fields(its.respelled(written), known, struct)
    with at(written.place(None)):
        name, new = its.settle(workspace, written, struct(**values), plan, known)
        if written.amends and name in before:
            name, new = its.settle(workspace, written, replace(before[name], **values), plan, known)
    plan.after.items(kind)[name] = new
    if written.origin:
        plan.after.origins[kind, name] = written.origin
    if (old := before.get(name)) == new:
        return Change(kind, name, "unchanged")
    if old is None:
        return Change(kind, name, "added")
    return Change(kind, name, "changed", its.differences(name, old, new))


def _with_notes(
    workspace: Workspace, changes: list[Change], plan: Plan, kinds: Collection[ItemKind]
) -> list[Change]:
    """For a whole kind at a time, since a note may take a look at every job."""
    notes: dict[tuple[str, str], list[str]] = {}
    for kind in kinds:
        items = plan.after.items(kind)
        if new := {
            c.name: items[c.name] for c in changes if c.kind == kind and c.action != "unchanged"
        }:
            said = KINDS[kind].notes(workspace, new, plan)
            notes |= {(kind, name): texts for name, texts in said.items()}
    return [replace(change, notes=notes.get((change.kind, change.name), [])) for change in changes]
