"""Importing a database now and at cron times, for those who have no command line to repeat."""

from collections.abc import Callable
from functools import partial

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict

from scheduler.core.errors import RefusedError
from scheduler.operations.access import needs
from scheduler.operations.catalog.databases import importing
from scheduler.operations.catalog.databases.importing import DatabaseReport, Scope
from scheduler.operations.catalog.scheduled_imports import Argument, Import, now_and_again, schedule
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.workspace import Workspace


class ReportWithJob(DatabaseReport):
    job: Change | UnsetType = UNSET


@needs("admin")
def import_database(
    workspace: Workspace,
    connection: str,
    scope: Scope,
    cron: str | None,
    job: str | None,
    *,
    dry_run: bool,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> ReportWithJob:
    run = partial(
        importing.import_database, workspace, connection, scope, progress, dry_run=dry_run
    )
    if cron is None:
        if job is not None:
            raise RefusedError("job names the job that cron adds. Give cron too.")
        return ReportWithJob(**asdict(run()))
    arguments = [
        Argument("", connection),
        *(Argument("--include", pattern) for pattern in scope.include),
        *(Argument("--exclude", pattern) for pattern in scope.exclude),
        *([Argument("--assume-dropped", None)] if scope.assume_dropped else []),
    ]
    what = Import("database", arguments, connection)
    scheduling = partial(schedule, workspace, what, cron, job)
    report, change = now_and_again(run, scheduling, dry_run=dry_run)
    return ReportWithJob(**asdict(report), job=change)
