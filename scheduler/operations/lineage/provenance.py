"""Tracing one version of a dataset back to the runs and the source versions that made it."""

from sqlalchemy import Connection

from scheduler.core.errors import NotFoundError, RefusedError
from scheduler.core.reasons import command
from scheduler.core.units import labelled
from scheduler.lineage.shapes import Edge, Lineage, Node, NodeListing
from scheduler.operations.lineage.eras import Era, era_at
from scheduler.operations.naming import as_dataset, find_declared
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import history, provenance
from scheduler.store.history import RunRecord, VersionRecord

MOST_NODES = 50_000


def made_from(
    workspace: Workspace, written: str, number: int | None, depth: int | None
) -> tuple[Lineage, Node]:
    """With no `number`, of the latest version. `depth` counts runs."""
    era = era_at(workspace, None)
    dataset = era.find(workspace, as_dataset(written))
    if dataset in era.graph and era.graph.listing(dataset).imported:
        raise RefusedError(f"{dataset.name} is known only from imports. Drop --version.")
    name = find_declared(workspace, era.declared, dataset.name)
    with workspace.store.read() as connection:
        if not (start := provenance.version(connection, name, number)):
            which = "version yet" if number is None else f"version {number}"
            if number and (note := horizon.note_on_history(workspace)):
                raise NotFoundError(f"{name} has no {which} on record. {note}")
            raise NotFoundError(f"{name} has no {which}. See `{command('show', name)}`.")
        return _trace(connection, era, start, depth), _node(start)


def _trace(connection: Connection, era: Era, start: VersionRecord, depth: int | None) -> Lineage:
    owners = {_node(start): _owner(era, "dataset", start.dataset)}
    edges: list[Edge] = []
    versions, steps = [start], 0
    while versions and (depth is None or steps < depth):
        runs = {id_: history.run(connection, id_) for id_ in {v.run for v in versions if v.run}}
        made, versions, steps = versions, [], steps + 1
        for version in made:
            if not version.run:
                continue
            if not (run := runs[version.run]):
                # Or it would pass for a change from outside.
                owners[pruned := Node("run", f"run {version.run} (pruned)")] = None
                edges.append(Edge.between(pruned, _node(version), "run"))
                continue
            edges.append(Edge.between(_run_node(run), _node(version), "run"))
            if _run_node(run) in owners:
                continue
            owners[_run_node(run)] = _owner(era, "job", run.job)
            for read in (each for v in run.inputs for each in provenance.parts(connection, v)):
                edges.append(Edge.between(_node(read), _run_node(run), "run"))
                if _node(read) not in owners:
                    owners[_node(read)] = _owner(era, "dataset", read.dataset)
                    versions.append(read)
            if len(owners) > MOST_NODES:
                raise RefusedError(
                    f"over {MOST_NODES:,} runs and versions went into it. Limit them with --depth."
                )
    return Lineage([NodeListing(*node, owner) for node, owner in owners.items()], edges)


def _node(version: VersionRecord) -> Node:
    return Node("version", f"{version.label} version {version.version}")


def _run_node(run: RunRecord) -> Node:
    task = labelled(run.job, run.partition)
    return Node("run", f"run {run.id} of {task}")


def _owner(era: Era, kind: str, name: str) -> str | None:
    node = Node(kind, name)
    return era.graph.listing(node).owner if node in era.graph else None
