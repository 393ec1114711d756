"""The names that a shell offers."""

from scheduler.core.graph import names_in
from scheduler.operations.access import needs
from scheduler.operations.lineage import imported
from scheduler.operations.workspace import Workspace


@needs("viewer")
def names(workspace: Workspace, begun: str, *, jobs: bool, datasets: bool) -> list[str]:
    definitions = workspace.definitions()
    known = list(definitions.jobs) if jobs else []
    if datasets:
        declared = (definition.job for definition in definitions.jobs.values())
        known += names_in(declared, definitions.datasets, str(workspace.root))
    if jobs and datasets:  # only the commands that look at lineage take either
        known += imported.names(workspace)
    return sorted({name for name in known if name.startswith(begun)})
