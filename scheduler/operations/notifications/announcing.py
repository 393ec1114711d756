"""News that people make: an announcement, or a look at a dataset."""

import time

from msgspec import Struct

from scheduler.core import fields
from scheduler.core.errors import RefusedError
from scheduler.core.units import printable
from scheduler.lineage.shapes import Node
from scheduler.operations.access import needs
from scheduler.operations.naming import as_dataset
from scheduler.operations.notifications.composing import Composer
from scheduler.operations.notifications.receivers import receivers
from scheduler.operations.workspace import Workspace
from scheduler.store import announcements
from scheduler.store.announcements import Announcement

MAX_ANNOUNCEMENT_LENGTH = 2000
#: One person's looks at one dataset are told of once in so long.
VIEW_INTERVAL_S = 3600.0


class Announced(Struct, frozen=True):
    announcement: Announcement
    #: The owners of the dataset and of all that is downstream, who have a contact or lack one.
    told: list[str]
    without_contact: list[str]


@needs("operator")
def announce(workspace: Workspace, dataset: str, text: str) -> Announced:
    lines = fields.text(text).strip().expandtabs(4).splitlines()
    if not 0 < len(text := "\n".join(map(printable, lines))) <= MAX_ANNOUNCEMENT_LENGTH:
        raise RefusedError(f"its text has to be 1 to {MAX_ANNOUNCEMENT_LENGTH:,} characters.")
    name, composer = _find(workspace, dataset).name, Composer(workspace)
    owners = {owner for subject in composer.dataset(name) for owner in subject.owners}
    owners |= {share.owner for share in composer.downstream(name) if share.owner}
    reachable = {receiver.owner for receiver in receivers(workspace) if receiver.owner}
    with workspace.store.write(workspace.author) as tx:
        made = announcements.add(tx, name, text)
    return Announced(made, sorted(owners & reachable), sorted(owners - reachable))


@needs("viewer")
def about(workspace: Workspace, dataset: str | None, most: int | None) -> list[Announcement]:
    """Those on a dataset and on all that is upstream of it, or with no name all. Newest first."""
    from scheduler.operations.lineage.eras import era_at  # slow to import

    names = None
    if dataset is not None:
        node = _find(workspace, dataset)
        graph = era_at(workspace, None).graph.seen_from(node)
        above = graph.reached(node, up=True, down=False, depth=None)
        names = {each.name for each in above if each.kind == "dataset"}
    with workspace.store.read() as connection:
        return announcements.latest(connection, names, most)


@needs("viewer")
def note_view(workspace: Workspace, dataset: str) -> None:
    """Only if a subscription wants to know."""
    watchers = [each for each in receivers(workspace) if each.takes(["dataset-viewed"])]
    if not watchers:
        return
    name = _find(workspace, dataset).name
    subjects = Composer(workspace).dataset(name)
    if any(watcher.is_about(subjects) for watcher in watchers):
        with workspace.store.write(workspace.author) as tx:
            last_at = announcements.viewed_at(tx.connection, name, workspace.author)
            if last_at is None or time.time() - last_at >= VIEW_INTERVAL_S:
                announcements.add_view(tx, name)


def _find(workspace: Workspace, written: str) -> Node:
    from scheduler.operations.lineage.eras import era_at  # slow to import

    name = as_dataset(written)
    return era_at(workspace, None).around(workspace, name)[1]
