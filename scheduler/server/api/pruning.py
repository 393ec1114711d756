"""Pruning, and how far back the record is whole."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.retention import Keeping
from scheduler.operations.pruning import horizon, passes
from scheduler.operations.pruning.horizon import Horizon
from scheduler.operations.pruning.passes import Pruned
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import DryRun
from scheduler.server.routes import Routes

routes = Routes()

Age = Annotated[str, Meta(max_length=64, description="Like 90d, or forever. Default: the setting.")]


@routes.get("/retention", horizon.horizon)
def retention(workspace: Workspace) -> Horizon:
    """How long logs and history are kept, and from when on each is whole."""
    return horizon.horizon(workspace)


@routes.post("/prune", passes.prune)
def prune(
    workspace: Workspace,
    keep_logs: Age | None = None,
    keep_history: Age | None = None,
    dry_run: DryRun = False,
    trust_clock: bool = False,
) -> Pruned:
    """Remove old logs and history now, and wait until that is done."""
    asked = Keeping.parse({"--keep-logs": keep_logs, "--keep-history": keep_history})
    return passes.prune(workspace, asked, dry_run=dry_run, trust_clock=trust_clock)
