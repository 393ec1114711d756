"""Pruning unasked: as a duty of `sched up`, and after commands where there is none."""

import subprocess
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection

from scheduler.core.errors import StoreError
from scheduler.core.retention import DAY_S
from scheduler.operations.pruning.horizon import keeping_of
from scheduler.operations.upkeep import Workload, child_command
from scheduler.operations.workspace import Workspace
from scheduler.store import restored, retention

IS_LIGHT = False

#: So many passes are made within the shorter age, and at least one a day.
_PASSES = 30
#: After a pass has begun. If it has not ended by then, it is taken to have been killed.
_RETRY_S = 3600.0


def workload(workspace: Workspace, now: float) -> Workload:
    with workspace.store.read() as connection:
        if restored.pause(connection):  # it may have been restored for its old logs
            return Workload()
        due_at = _due_at(workspace, connection, now)
    return Workload(["prune"]) if due_at <= now else Workload(next_at=due_at)


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    from scheduler.operations.pruning import passes  # only the child needs it

    if _claim(workspace):
        passes.prune(workspace)
        with workspace.store.write() as tx, retention.changing(tx) as state:
            state.due_at = tx.now + _interval_s(workspace, tx.connection)


def publish_settings(workspace: Workspace) -> None:
    """For a scheduler that has just taken the lead."""
    with workspace.store.write() as tx, retention.changing(tx) as state:
        if state.keeping != workspace.settings.keeping:
            state.keeping, state.due_at = workspace.settings.keeping, 0


def prune_if_due(workspace: Workspace) -> None:
    """With no scheduler up, in a process that nobody waits for."""
    with suppress(StoreError, OSError):  # the command has done what it was asked
        # On a shared store this may be a laptop, and the logs are elsewhere.
        if workspace.store.is_shared or not workload(workspace, workspace.store.clock()).due:
            return
        if not workspace.is_led():
            argv, nothing = child_command(__name__, workspace), subprocess.DEVNULL
            subprocess.Popen(
                argv, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
            )


def _claim(workspace: Workspace) -> bool:
    with workspace.store.write() as tx, retention.changing(tx) as state:
        if is_due := _due_at(workspace, tx.connection, tx.now) <= tx.now:
            state.due_at = tx.now + min(_RETRY_S, _interval_s(workspace, tx.connection))
    return is_due


def _due_at(workspace: Workspace, connection: Connection, now: float) -> float:
    age_s = keeping_of(workspace, connection).ages.logs_s
    planned_at = retention.load(connection).due_at
    # One that is further off was planned by a clock that was ahead, or for a longer age.
    is_too_far = planned_at > now + _interval_s(workspace, connection) + 1
    first_at = retention.first_event_at(connection) or now
    return max(0 if is_too_far else planned_at, (first_at if first_at <= now else 0) + age_s)


def _interval_s(workspace: Workspace, connection: Connection) -> float:
    return min(keeping_of(workspace, connection).ages.logs_s / _PASSES, DAY_S)
