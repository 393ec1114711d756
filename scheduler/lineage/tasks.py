"""Lineage one level finer than jobs: between tasks and the partitions that they read and write."""

from collections.abc import Iterable

from scheduler.core import summons
from scheduler.core.board import Board
from scheduler.core.tasks import Dataset, Task
from scheduler.lineage.owners import owners_of
from scheduler.lineage.shapes import DECLARATION, Edge, Lineage, Node, NodeListing


def around(board: Board, start: list[Task], *, up: bool, down: bool, depth: int | None) -> Lineage:
    """`depth` counts tasks."""
    above = _reached(board, start, depth, downwards=False) if up else {}
    below = _reached(board, start, depth, downwards=True) if down else {}
    written = {dataset for task in below for dataset in task.footprint}
    read = {dataset for task in above for dataset in task.reads}
    nodes: dict[Node, str | None] = {}
    edges = []
    for task in above | below:
        job = Node("job", task.label)
        nodes[job] = task.job.owner
        inputs = [d for d in task.reads if task in above or (d in written and task not in start)]
        outputs = [d for d in task.footprint if d in read or (task in below and _is_named(d, task))]
        for dataset in (*inputs, *outputs):
            owners = owners_of(dataset.declared, board.definitions, board.graph)
            nodes[_node(dataset)] = owners[0] if owners else None
        edges += [_edge(_node(d), job, "input" if task.feeds.get(d) else "uses") for d in inputs]
        edges += [
            _edge(job, _node(d), "output" if d in task.writes else "overlap") for d in outputs
        ]
    edges.sort(key=lambda edge: edge.nodes)
    return Lineage([NodeListing(*node, owner) for node, owner in sorted(nodes.items())], edges)


def _reached(
    board: Board, start: list[Task], depth: int | None, downwards: bool
) -> dict[Task, None]:
    reached, edge, steps = dict.fromkeys(start), start, 0
    while edge and (depth is None or steps < depth):
        found = {other: None for task in edge for other in _neighbours(board, task, downwards)}
        edge, steps = [task for task in found if task not in reached], steps + 1
        reached |= found
    return reached


def _neighbours(board: Board, task: Task, downwards: bool) -> Iterable[Task]:
    wiring = board.wiring
    if downwards:
        summons.downstream(wiring, task, uses=True)
        return list(task.downstream)
    for gather in [dataset for dataset in task.reads if dataset.is_gather and dataset.family]:
        for name in board.graph.feeders(task.name, gather.declared):
            roster = wiring.roster_named(name)
            for partition in roster.known(gather.partition):
                wiring.task(roster, partition)
    for roster, partition in summons.upstream(wiring, task):
        if roster.has(partition):
            wiring.task(roster, partition)
    return list(task.upstream)


def _is_named(dataset: Dataset, task: Task) -> bool:
    return dataset in task.writes or bool(dataset.readers)


def _node(dataset: Dataset) -> Node:
    return Node("dataset", dataset.name.text)


def _edge(start: Node, end: Node, role: str) -> Edge:
    return Edge(start.name, end.name, DECLARATION, role, start.kind, end.kind)
