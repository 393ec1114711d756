"""Completing names."""

from scheduler.operations.reports import completion
from scheduler.operations.workspace import Workspace
from scheduler.server.routes import Routes

routes = Routes()


@routes.get("/names", completion.names)
def names(
    workspace: Workspace, prefix: str = "", jobs: bool = True, datasets: bool = True
) -> list[str]:
    """The names of the jobs and datasets that begin with a prefix."""
    return completion.names(workspace, prefix, jobs=jobs, datasets=datasets)
