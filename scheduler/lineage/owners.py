"""Who to turn to about a dataset."""

from scheduler.core.definitions import Definitions
from scheduler.core.graph import Graph


def owners_of(dataset: str, definitions: Definitions, graph: Graph) -> list[str]:
    """Its declared owner, or else those of the jobs that write it, or else its namespace's."""
    if (settings := definitions.datasets.get(dataset)) and settings.owner:
        return [settings.owner]
    if writers := graph.writers[dataset]:
        return list({graph.jobs[writer].owner: None for writer in writers})
    return [owner] if (owner := definitions.namespace_owner(dataset)) else []
