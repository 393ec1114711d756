"""Incidents: opening and resolving them, and finding those that bear on a job or a dataset."""

import os
import time
from collections.abc import Sequence
from datetime import UTC

from scheduler.core import fields
from scheduler.core.errors import NotFoundError, RefusedError, at
from scheduler.core.holds import spellings_of
from scheduler.core.names import is_uri, parse
from scheduler.core.partitions import template_of
from scheduler.core.reasons import command
from scheduler.core.selections import select_in
from scheduler.core.units import listed
from scheduler.execution.live import LiveFolder
from scheduler.lineage.shapes import Node
from scheduler.operations.access import needs
from scheduler.operations.catalog.lookup import dataset_named
from scheduler.operations.lineage import imported
from scheduler.operations.naming import find_datasets, plain_dataset_name
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, incidents, memory
from scheduler.store.incidents import Incident

LONGEST_MESSAGE = 2000
MOST_PARTITIONS = 1000
#: Far longer than a run that has been recorded takes to begin, or to be taken back.
_LAUNCH_S = 5.0


@needs("operator")
def open_incident(
    workspace: Workspace, written: str, message: str, *, hold: bool, partitions: Sequence[str] = ()
) -> Incident:
    if not (message := _words("the message", message)):
        raise RefusedError("the message is empty. Say what is wrong with the data.")
    dataset, parts = _partitions_of(workspace, _dataset_meant(workspace, written), partitions)
    reaches = _beyond_jobs(workspace, dataset) if hold else []
    with workspace.store.write(workspace.author) as tx:
        declared.add_datasets(tx, [dataset])
        opened = incidents.add(tx, dataset, parts, message, hold=hold, reaches=reaches)
    workspace.ring()
    if hold:
        _outlast_launches(workspace, tx.last_run)
    return opened


@needs("operator")
def resolve(workspace: Workspace, which: str, note: str = "") -> list[Incident]:
    """One by its number, or all that are open on a dataset."""
    note = _words("the note", note)
    is_number = which.isascii() and which.isdecimal()
    ids = [_open_number(workspace, int(which[:18]))] if is_number else _open_on(workspace, which)
    with workspace.store.write(workspace.author) as tx:
        resolved = incidents.resolve(tx, ids, note)
    workspace.ring()
    return resolved


@needs("viewer")
def listing(
    workspace: Workspace, dataset: str | None = None, *, resolved_too: bool = False
) -> list[Incident]:
    """Newest first. With a dataset, those on any of its data."""
    with workspace.store.read() as connection:
        found = incidents.listing(connection, resolved_too=resolved_too)
    if dataset is None:
        return found
    name = _dataset_meant(workspace, dataset)
    return [incident for incident in found if _lies_on(workspace, incident, name)]


@needs("viewer")
def bearing_on(workspace: Workspace, kind: str, name: str) -> list[Incident]:
    """The open ones on a dataset, or upstream of it or of a job. Those that hold come first."""
    return [
        incident
        for incident in sorted(listing(workspace), key=lambda incident: not incident.hold)
        if (kind == "dataset" and _lies_on(workspace, incident, name))
        or Node(kind, name) in _descendants(workspace, incident.dataset)
    ]


def _words(what: str, text: str) -> str:
    with at(what):
        if len(text) > LONGEST_MESSAGE:
            raise RefusedError(f"it is over {LONGEST_MESSAGE:,} characters. Shorten it.")
        return fields.text(text).strip()


def _dataset_meant(workspace: Workspace, written: str) -> str:
    """Also through a symlink."""
    written = plain_dataset_name(written)
    try:
        return dataset_named(workspace, written)
    except NotFoundError:
        path = workspace.here / written
        if is_uri(written) or (real := os.path.realpath(path)) == os.path.abspath(path):
            raise
        return find_datasets(workspace, workspace.graph(), real)[0]


def _partitions_of(
    workspace: Workspace, dataset: str, written: Sequence[str]
) -> tuple[str, list[str]]:
    """Those of a whole table or folder are those of the partitioned name within it."""
    if not written:
        return dataset, []
    within = workspace.graph().overlapping(parse(dataset, str(workspace.root)))
    template = next(filter(None, map(template_of, [dataset, *within])), None)
    with at(f'dataset "{dataset}": --partition'):
        if template is None:
            raise RefusedError("it has no partitions. Drop --partition.")
        selection = select_in(template.family, written)
        chosen = selection.spelled_out(template.grain, UTC, MOST_PARTITIONS)
    return template.family, [partition.text for partition in chosen]


def _open_number(workspace: Workspace, number: int) -> int:
    with workspace.store.read() as connection:
        found = incidents.listing(connection, resolved_too=True, ids=[number])
    if not found:
        raise NotFoundError(f"there is no incident {number}. `sched incident list` lists them.")
    if found[0].state != "open":
        raise RefusedError(f"{found[0].resolved_by} has already resolved incident {number}.")
    return number


def _open_on(workspace: Workspace, written: str) -> list[int]:
    """One on other data, though it overlaps, is resolved only by its own name or number."""
    found, name = listing(workspace), plain_dataset_name(written)
    # Its dataset may have left the graph since.
    if name not in {incident.dataset for incident in found}:
        name = _dataset_meant(workspace, written)
    if ids := [
        incident.id for incident in found if incident.dataset.rstrip("/") == name.rstrip("/")
    ]:
        return ids
    near = [each for each in found if _lies_on(workspace, each, name)]
    remedy = "`sched incident list` lists those that are."
    if near:
        places = listed(each.place for each in near)
        remedy = f"One on {places} is: `{command('incident resolve', str(near[0].id))}`."
    raise RefusedError(f"no incident is open on {name} itself. {remedy}")


def _lies_on(workspace: Workspace, incident: Incident, dataset: str) -> bool:
    root, graph = str(workspace.root), workspace.graph()
    if dataset == incident.dataset:
        return True
    held = spellings_of(incident.dataset, incident.partitions, graph, root)
    return any(
        name.overlaps(other) for other in spellings_of(dataset, (), graph, root) for name in held
    )


def _descendants(workspace: Workspace, dataset: str) -> set[Node]:
    known = workspace.traced(_known_descendants)
    if dataset not in known:
        from scheduler.operations.lineage.eras import era_at  # networkx is slow to import

        start = Node("dataset", dataset)
        graph = era_at(workspace, None).graph.seen_from(start)
        known[dataset] = graph.reached(start, up=False, down=True, depth=None)
    return known[dataset]


def _known_descendants(_: Workspace) -> dict[str, set[Node]]:
    return {}


def _beyond_jobs(workspace: Workspace, dataset: str) -> list[str]:
    """The descendants that the scheduler's own graph does not lead to, and so has to be told of."""
    jobs = workspace.graph().jobs
    if not (imported.surroundings(workspace) or any(job.streaming for job in jobs.values())):
        return []
    from scheduler.operations.lineage.eras import era_at

    graph = era_at(workspace, None).graph.seen_from(Node("dataset", dataset))

    def is_scheduled(node: Node) -> bool:
        return node.kind == "job" and node.name in jobs and not jobs[node.name].streaming

    edges = graph.part(_descendants(workspace, dataset)).edges
    ends = {
        edge.end for edge in edges if edge.to_kind == "dataset" and not is_scheduled(edge.nodes[0])
    }
    return sorted(ends - {dataset})


def _outlast_launches(workspace: Workspace, last_run: int) -> None:
    """A run is recorded a moment before it begins, and none may begin once a hold is in place."""
    live, deadline = LiveFolder(str(workspace.state_dir)), time.monotonic() + _LAUNCH_S
    while workspace.is_led() and time.monotonic() < deadline:
        with workspace.store.read() as connection:
            run_ids = memory.live_run_ids(connection).values()
        if all(run_id > last_run or live.is_claimed(run_id) for run_id in run_ids):
            return
        time.sleep(0.01)
