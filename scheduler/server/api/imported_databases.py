"""Importing a connection's database, once or on a schedule."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from scheduler.operations.catalog.databases import jobs
from scheduler.operations.catalog.databases.importing import Scope
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import DryRun, Text
from scheduler.server.routes import Routes

routes = Routes()

Patterns = Annotated[
    tuple[Text, ...], Meta(max_length=1000, description="Each like sales.* or orders_*.")
]


@routes.post("/import/database", jobs.import_database)
def import_database(
    workspace: Workspace,
    connection: Text,
    include: Patterns = (),
    exclude: Patterns = (),
    assume_dropped: bool = False,
    dry_run: DryRun = False,
    cron: Text | None = None,
    job: Text | None = None,
    *,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> jobs.ReportWithJob:
    """Take tables, views, columns and comments from a database. With `cron`, also add a job that
    does so again.
    """
    scope = Scope(include, exclude, assume_dropped)
    return jobs.import_database(
        workspace, connection, scope, cron, job, dry_run=dry_run, progress=progress
    )
