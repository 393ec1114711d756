"""Whether a dataset is being written now, and so is not to be read."""

import time

from sqlalchemy import Connection

from scheduler.core.checks import Inspection
from scheduler.core.coverage import touched_by
from scheduler.core.graph import Graph
from scheduler.core.partitions import parse_partition
from scheduler.operations.workspace import Workspace
from scheduler.store import check_history
from scheduler.store.memory import running_jobs

#: A run that seems to end later than this from now was timed by a clock that has been put back.
_CLOCK_SKEW_S = 60.0


def being_written(connection: Connection, graph: Graph) -> set[str]:
    """The declared datasets that share data with an output of a job that is running.

    A streaming job never ends, so waiting for it would be for ever.
    """
    jobs = (graph.jobs.get(name) for name in running_jobs(connection))
    outputs = (text for job in jobs if job and not job.streaming for text in job.outputs)
    return {text for output in outputs for text in graph.overlaps[output]}


def is_being_written(workspace: Workspace, dataset: str) -> bool:
    with workspace.store.read() as connection:
        return dataset in being_written(connection, workspace.graph())


def writer_of(workspace: Workspace, inspection: Inspection, since: float) -> str | None:
    """A job that has been writing this data at any time from then on."""
    definitions, graph = workspace.definitions_and_graph()
    jobs = (definitions.jobs[name] for name in graph.writers.get(inspection.dataset, ()))
    writers = {d.job_id: d for d in jobs if not (d.job.atomic or d.job.streaming)}
    if not writers:
        return None
    with workspace.store.read() as connection:
        tasks = check_history.tasks_at_work(connection, writers, since, time.time() + _CLOCK_SKEW_S)
    own = parse_partition(inspection.partition)
    for job_id, partition in tasks:
        touched = touched_by(writers[job_id].job.outputs, partition, graph, str(workspace.root))
        if any(text == inspection.dataset and own.agrees_with(keys) for text, keys in touched):
            return writers[job_id].name
    return None
