"""A log byte for byte, as `sched logs` reads it."""

from typing import Annotated

from msgspec import Meta

from scheduler.execution.logs.reader import Stretch
from scheduler.operations.reports import logs
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Number
from scheduler.server.routes import Routes

routes = Routes()


@routes.get("/runs/{run}/log/bytes", logs.stretch)
def log_bytes(
    workspace: Workspace,
    run: Number,
    offset: Number = 0,
    tail: Annotated[int, Meta(ge=1, description="Begin so many lines before the end.")]
    | None = None,
    by_line: Annotated[bool, Meta(description="In lines with their times, not blocks.")] = False,
) -> Stretch:
    """About 1 MB of a run's log in base64. To follow it, give each `end` as the next `offset`."""
    return logs.stretch(workspace, run, offset, tail, by_line=by_line)
