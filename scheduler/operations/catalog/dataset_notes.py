"""What is worth saying about dataset settings that have just changed, once all else is read."""

from collections.abc import Sequence

from msgspec.structs import replace

from scheduler.core.names import is_uri
from scheduler.engine.loading import graph_of
from scheduler.operations.catalog import freshness
from scheduler.operations.catalog.protobuf.links import unmet_links
from scheduler.operations.definitions.drafts import Change, Plan
from scheduler.operations.workspace import Workspace


def with_notes(workspace: Workspace, plan: Plan, changes: Sequence[Change]) -> list[Change]:
    before, after, root = plan.before.datasets, plan.after.datasets, str(workspace.root)
    new = {c.name: after[c.name] for c in changes if after[c.name] != before.get(c.name)}
    notes = {name: [note] for name, note in unmet_links(workspace, new).items()}
    if remote := [name for name, each in new.items() if each.fresh_within_s and is_uri(name)]:
        graph = graph_of(plan.after, root)
        for name in remote:
            notes.setdefault(name, []).extend(freshness.notes_on(name, plan.after, graph, root))
    return [replace(c, notes=[*c.notes, *notes.get(c.name, ())]) for c in changes]
