"""The health of the workspace and of the scheduler's machine."""

from scheduler.operations.doctor import examining
from scheduler.operations.workspace import Workspace
from scheduler.server.routes import Routes

routes = Routes()


@routes.get("/doctor", examining.examine)
def doctor(workspace: Workspace) -> examining.Diagnosis:
    """Examine the store, the machine, connections, secrets and workers. It reads all of a SQLite
    store and visits every connection, so it is not for polling."""
    return examining.examine(workspace)
