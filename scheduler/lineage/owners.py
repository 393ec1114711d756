"""Who to turn to about a dataset."""

from scheduler.core.definitions import Catalog
from scheduler.core.graph import Graph


def owners_of(dataset: str, catalog: Catalog, graph: Graph) -> list[str]:
    """Its declared owner, or else those of the jobs that write it."""
    if (settings := catalog.datasets.get(dataset)) and settings.owner:
        return [settings.owner]
    return list({graph.jobs[writer].owner: None for writer in graph.writers[dataset]})
