"""Connecting tasks and datasets along the graph."""

from collections.abc import Mapping, Sequence

from scheduler.core.graph import Graph
from scheduler.core.tasks import Dataset, Task


def wire(graph: Graph, tasks: Sequence[Task], datasets: Mapping[str, Dataset]) -> None:
    """Set every link afresh. `tasks` has writers before their readers."""
    for text, dataset in datasets.items():
        dataset.overlaps = [datasets[other] for other in graph.overlaps[text]]
        dataset.writers, dataset.readers, dataset.streams = [], [], []
    for rank, task in enumerate(tasks):
        task.rank = rank
        task.downstream = []
        task.busy_above, task.asked_above, task.failed_above = set(), set(), {}
        _wire_outputs(task, datasets)
    for task in tasks:
        _wire_inputs(task, graph, datasets)


def _wire_outputs(task: Task, datasets: Mapping[str, Dataset]) -> None:
    task.writes = [datasets[text] for text in task.job.outputs]
    task.footprint = list({other: None for output in task.writes for other in output.overlaps})
    for dataset in task.footprint:
        (dataset.streams if task.job.streaming else dataset.writers).append(task)


def _wire_inputs(task: Task, graph: Graph, datasets: Mapping[str, Dataset]) -> None:
    job = task.job
    task.reads = [datasets[text] for text in job.reads]
    task.triggers, task.required = [], []
    upstream: dict[Task, None] = {}
    triggered_by: set[Task] = set()
    for position, dataset in enumerate(() if job.streaming else task.reads):
        dataset.readers.append(task)
        if graph.rewrites(task.name, dataset.name.text):
            continue
        writers = [writer for writer in dataset.writers if writer is not task]
        upstream |= dict.fromkeys(writers)
        is_trigger = position < len(job.inputs)
        if is_trigger:
            task.triggers.append(dataset)
            triggered_by.update(writers)
        # Nothing would ever show that a lookup table behind a URI exists.
        if is_trigger or writers or dataset.name.is_local:
            task.required.append(dataset)
    task.upstream, task.triggered_by = list(upstream), frozenset(triggered_by)
    for writer in upstream:
        writer.downstream.append(task)
