"""Workers and their queues."""

from scheduler.operations import workers
from scheduler.operations.workers import QueueRecord, WorkerRecord
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Paging
from scheduler.server.routes import Page, Routes

routes = Routes()


@routes.get("/workers", workers.listed)
def list_workers(workspace: Workspace, paging: Paging) -> Page[WorkerRecord]:
    """The workers that have neither left nor been given up."""
    return paging.of(workers.listed(workspace))


@routes.get("/queues", workers.queues)
def list_queues(workspace: Workspace, paging: Paging) -> Page[QueueRecord]:
    """The queues that jobs or workers name, with the workers that are ready for each."""
    return paging.of(workers.queues(workspace))
