"""Who to turn to about a dataset."""

from scheduler.core.definitions import Catalog
from scheduler.core.graph import Graph


def owners_of(dataset: str, catalog: Catalog, graph: Graph) -> list[str]:
    """Its declared owner, or else those of the jobs that write it, or else its namespace's."""
    if (settings := catalog.datasets.get(dataset)) and settings.owner:
        return [settings.owner]
    if writers := graph.writers[dataset]:
        return list({graph.jobs[writer].owner: None for writer in writers})
    return [owner] if (owner := catalog.namespace_owner(dataset)) else []
