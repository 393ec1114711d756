"""Whose work lies downstream of the jobs that are changed or removed."""

from collections import defaultdict

from msgspec.structs import replace

from scheduler.core.definitions import Definitions
from scheduler.core.protobuf import SCHEME
from scheduler.core.tasks import reach
from scheduler.operations.definitions.drafts import Affected, Change
from scheduler.operations.workspace import Workspace
from scheduler.store import findings

#: Fields that make no difference to any data.
_ABOUT = {"description", "owner", "tags"}

_Key = tuple[str, str]


def with_downstream(
    workspace: Workspace, changes: list[Change], near: Definitions | None
) -> list[Change]:
    """To be asked before they are stored. Each job or dataset is listed once, under the first
    change that reaches it, so that the answer grows no faster than the graph.

    `near` holds at least the jobs below the changed ones.
    """
    if not any(map(reaches_others, changes)):
        return changes
    from scheduler.operations.lineage.eras import era_at  # slow to import

    if near and not _may_lead_out_of(workspace, near):
        workspace = workspace.supposing(near)
    whole = era_at(workspace, None).graph.whole()
    owners = {(node.kind, node.name): node.owner for node in whole.nodes}
    below: dict[_Key, list[_Key]] = defaultdict(list)
    # A job stands for what it writes, unless that has another owner.
    unlisted: set[_Key] = {
        (change.kind, change.name) for change in changes if change.action == "removed"
    }
    for start, end in (edge.nodes for edge in whole.edges):
        below[start].append(end)
        if (start.kind, end.kind) == ("job", "dataset") and owners[start] == owners[end]:
            unlisted.add(end)

    def affected_by(change: Change) -> list[Affected]:
        job = ("job", change.name)
        # Popped, so that no later change walks the same way again.
        first = [*below.pop(job, []), *(("dataset", text) for text in _new_outputs(change))]
        reached = reach(first, lambda node: below.pop(node, [])) - unlisted - {job}
        unlisted.update(reached)
        return [Affected(*node, owners[node]) for node in sorted(reached) if node in owners]

    return [replace(c, downstream=affected_by(c)) if reaches_others(c) else c for c in changes]


def _may_lead_out_of(workspace: Workspace, near: Definitions) -> bool:
    """Whether there may be edges that no job declares, which a neighbourhood does not follow."""
    outputs = (text for each in near.jobs.values() for text in each.job.outputs)
    with workspace.store.read() as connection:
        return findings.has_imports(connection) or any(t.startswith(SCHEME) for t in outputs)


def reaches_others(change: Change) -> bool:
    matters = any(difference.field not in _ABOUT for difference in change.differences)
    return change.kind == "job" and (matters or change.action == "removed")


def _new_outputs(change: Change) -> list[str]:
    outputs = (each for each in change.differences if each.field == "outputs")
    return [text for each in outputs for text in each.after if text not in each.before]
