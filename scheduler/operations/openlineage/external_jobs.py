"""The jobs and runs of other schedulers, as the dashboard shows them."""

import time
from datetime import datetime
from typing import Literal

from msgspec import Struct

from scheduler.core.definitions import namespace_of
from scheduler.core.errors import NotFoundError
from scheduler.core.external import SILENCE_S
from scheduler.lineage.found import imported_name
from scheduler.operations.access import needs
from scheduler.operations.workspace import Workspace
from scheduler.store import external_lanes, external_runs
from scheduler.store.history import moment

JobState = Literal["ok", "running", "failed"]

_JOB_STATES: dict[str, JobState] = {"running": "running", "succeeded": "ok"}


class ExternalJob(Struct, frozen=True):
    #: As the lineage graph has it.
    name: str
    namespace: str
    owner: str | None
    #: By its latest run.
    state: JobState
    reason: str
    run: int
    #: As its events have it, which differs if a registered job has that name.
    reported_as: str


class ExternalRunRecord(Struct, frozen=True):
    id: int
    #: The id that its own scheduler gave it.
    key: str
    job: str
    state: str
    started_at: datetime
    ended_at: datetime | None
    #: Only for operators, since it may quote data.
    error: str | None
    inputs: list[str]
    outputs: list[str]


@needs("viewer")
def jobs(workspace: Workspace, at: float | None = None) -> list[ExternalJob]:
    """Those that have run, as they are or as they were."""
    registered = workspace.definitions().jobs
    with workspace.store.read() as connection:
        standings = external_lanes.latest_runs(connection, at or time.time())
        owners = external_lanes.owners(connection) if standings else {}
    return [
        ExternalJob(
            name=imported_name(name, registered),
            namespace=namespace_of(name),
            owner=owners.get(name),
            state=_JOB_STATES.get(last.state, "failed"),
            reason=f"its latest run is reported as {last.state}",
            run=last.run,
            reported_as=name,
        )
        for name, last in standings.items()
    ]


@needs("viewer")
def run(workspace: Workspace, run_id: int) -> ExternalRunRecord:
    with workspace.store.read() as connection:
        if not (found := external_runs.by_id(connection, run_id)):
            raise NotFoundError(f"there is no external run {run_id}. See the timeline.")
        family = [found, *external_runs.actions_of(connection, found)]
        links = [
            ends for each in external_runs.shapes_of(connection, family) for ends in each.links
        ]
    is_lost = not found.ended_at and time.time() - found.heard_at > SILENCE_S
    errors = (each.error for each in family if each.error and workspace.caller.sees_all)
    return ExternalRunRecord(
        id=run_id,
        key=found.key,
        job=imported_name(found.job, workspace.definitions().jobs),
        state="lost" if is_lost else found.state,
        started_at=moment(found.started_at),
        ended_at=moment(found.last_at) if found.ended_at or is_lost else None,
        error=next(errors, None),
        inputs=sorted({a.name for a, b in links if (a.kind, b.kind) == ("dataset", "job")}),
        outputs=sorted({b.name for a, b in links if (a.kind, b.kind) == ("job", "dataset")}),
    )
