"""Whether a dataset is being written now, and so is not to be read."""

from sqlalchemy import Connection

from scheduler.core.graph import Graph
from scheduler.store.live_jobs import live_jobs


def being_written(connection: Connection, graph: Graph) -> set[str]:
    """The declared datasets that share data with an output of a job that is running.

    A streaming job never ends, so waiting for it would be for ever.
    """
    jobs = (graph.jobs.get(name) for name in live_jobs(connection))
    outputs = (text for job in jobs if job and not job.streaming for text in job.outputs)
    return {text for output in outputs for text in graph.overlaps[output]}
