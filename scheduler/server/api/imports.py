"""Importing a crontab, repeating any import, and what has been imported."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from scheduler.core import fields
from scheduler.core.findings import Imported
from scheduler.operations.catalog import scheduled_imports
from scheduler.operations.catalog.scheduled_imports import Argument, Import
from scheduler.operations.cron import crontab
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import DryRun, Paging, Text
from scheduler.server.routes import Page, Routes
from scheduler.server.uploads import Content, unpacked

routes = Routes()

Repeatable = Literal["queries", "spark-plan", "tableau", "openlineage", "proto", "database"]


class Forgotten(Struct, frozen=True):
    #: How many edges.
    forgotten: int


@routes.post("/import/crontab", crontab.take_over)
def import_crontab(
    workspace: Workspace,
    text: Content,
    system: Annotated[bool, Meta(description="Whether lines name their users.")] | None = None,
    dry_run: DryRun = False,
    file: Annotated[Text, Meta(description="Its path, which may tell whose it is.")] | None = None,
) -> crontab.Report:
    """Add a paused job for each line of a crontab."""
    path = Path(fields.text(file)) if file else None
    return crontab.take_over(workspace, unpacked(text), path, system=system, dry_run=dry_run)


@routes.add("PUT", "/import/job", scheduled_imports.schedule)
def schedule_import(
    workspace: Workspace,
    kind: Repeatable,
    arguments: Annotated[
        list[Argument],
        Meta(description="Each a flag or nothing, a value, and whether it is a path."),
    ],
    cron: Text,
    connection: Annotated[Text, Meta(description="The one that it opens.")] | None = None,
    job: Text | None = None,
    dry_run: DryRun = False,
) -> Change:
    """Add a job that gives `sched import` at cron times, on the scheduler's files."""
    what = Import(kind, arguments, connection)
    return scheduled_imports.schedule(workspace, what, cron, job, dry_run=dry_run)


@routes.get("/imports", findings.origins)
def imports(workspace: Workspace, paging: Paging) -> Page[findings.Origin]:
    """Where lineage has been imported from."""
    return paging.of(findings.origins(workspace))


@routes.add("DELETE", "/imports", findings.forget)
def forget(workspace: Workspace, source: Imported, origin: Text | None = None) -> Forgotten:
    """Forget the lineage from one origin, or from a whole source."""
    return Forgotten(findings.forget(workspace, source, origin))
