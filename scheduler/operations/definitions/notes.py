"""What is worth saying about a job that is being registered."""

import os
from collections.abc import Iterator

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions, Job
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import family_of, template_of
from scheduler.engine.loading import polled_as, tables_to_poll


def notes_on(name: str, definitions: Definitions, graph: Graph, root: str) -> Iterator[str]:
    job = definitions.jobs[name].job
    for text in job.inputs:
        family = family_of(text)
        if text == family and graph.rewrites(name, text):
            if text not in job.derivation.inputs:
                yield f"It writes {text} itself, so that counts as --uses and starts nothing."
        elif not graph.names[family].is_local and (
            advice := _advice(job, family, definitions, graph)
        ):
            yield advice
    for text in job.code:
        if (code := parse(text, root)).is_local and not os.path.exists(code.base_path):
            yield f"Its code {text} does not exist yet."


def _advice(job: Job, text: str, definitions: Definitions, graph: Graph) -> str | None:
    """Why the job may never hear of an input that lives elsewhere."""
    from scheduler.datasets.sensors import advice_for  # slow to import

    source = polled_as(text, graph)
    # A table counts as existing, which is all that a job needs if changes do not start it.
    if job.rule not in ("any", "all") and source.base[0].startswith("db://"):
        return None
    if graph.writers[text] and not (
        template_of(text) and text in tables_to_poll(definitions, graph)
    ):
        return None
    return advice_for(
        source, definitions.datasets.get(text, DatasetSettings()), definitions.connections
    )
