"""Events from other schedulers and engines."""

from scheduler.lineage.openlineage.events import MAX_EVENT_BYTES, Body
from scheduler.operations.openlineage import external_jobs, receiving
from scheduler.operations.openlineage.external_jobs import ExternalJob, ExternalRunRecord
from scheduler.operations.openlineage.receiving import Imported, Received
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Number
from scheduler.server.routes import Routes
from scheduler.server.uploads import Files

routes = Routes()


@routes.post("/lineage", receiving.receive, body_type=Body, max_body_bytes=MAX_EVENT_BYTES)
def receive_events(workspace: Workspace, body: bytes) -> Received:
    """Take an OpenLineage event, or an array of them.

    A COMPLETE event starts the jobs that read its outputs, once for each run id.
    """
    return receiving.receive(workspace, body)


@routes.post("/import/openlineage", receiving.import_events, max_body_bytes=MAX_EVENT_BYTES)
def import_openlineage(workspace: Workspace, files: Files) -> Imported:
    """Take lineage and past runs from files of OpenLineage events. They start no job."""
    return receiving.import_events(workspace, files)


@routes.get("/external/jobs", external_jobs.jobs)
def list_external_jobs(workspace: Workspace) -> list[ExternalJob]:
    """The jobs whose runs OpenLineage events have told of, each in the state of its latest."""
    return external_jobs.jobs(workspace)


@routes.get("/external/runs/{run}", external_jobs.run)
def external_run(workspace: Workspace, run: Number) -> ExternalRunRecord:
    """One run of such a job, by the id that its bar on the timeline has."""
    return external_jobs.run(workspace, run)
