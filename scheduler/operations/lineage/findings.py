"""Keeping the lineage that importers find, listing it, and forgetting it."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from scheduler.core.errors import NotFoundError, nearest
from scheduler.core.findings import Finding, Source
from scheduler.core.units import counted
from scheduler.operations.access import needs
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.workspace import Workspace
from scheduler.store import external_runs, findings
from scheduler.store.database import Transaction
from scheduler.store.history import moment


class Added(Struct):
    """How many links were not known before."""

    edges: int = 0
    column_edges: int = 0


class Origin(Struct, frozen=True):
    source: Source
    origin: str
    edges: int
    #: When the newest of them was first seen.
    changed_at: datetime


def record(workspace: Workspace, found: Iterable[Finding]) -> Added:
    """All or none. Recording the same again changes nothing."""
    with workspace.store.write(workspace.author) as tx:
        return record_in(tx, found)


def record_in(tx: Transaction, found: Iterable[Finding]) -> Added:
    added = Added()
    changed: dict[Source, None] = {}
    for finding in found:
        new, has_other_links = findings.save_links(tx, finding)
        has_other_nodes = findings.save_nodes(tx, finding)
        has_other_users = findings.save_queried(tx, finding)
        has_other_schemas = registry.record_found(tx, finding)
        added.column_edges += (of_columns := sum(bool(start.column) for start, _ in new))
        added.edges += len(new) - of_columns
        if has_other_links or has_other_nodes or has_other_users or has_other_schemas:
            changed[finding.source] = None
    if changed:
        news = f"{counted(added.edges, 'new edge')}, {added.column_edges:,} between columns"
        tx.lineage_event("lineage.changed", f"{', '.join(changed)}: {news}")
    return added


@needs("viewer")
def origins(workspace: Workspace) -> list[Origin]:
    with workspace.store.read() as connection:
        found = findings.origins(connection)
    return [Origin(source, origin, count, moment(at)) for source, origin, count, at in found]


@needs("admin")
def forget(workspace: Workspace, source: Source, origin: str | None) -> int:
    """Of one origin, or with None of the whole source. Returns how many links there were."""
    with workspace.store.write(workspace.author) as tx:
        runs = external_runs.forget(tx, origin) if source == "openlineage" else 0
        known = [each[1] for each in findings.origins(tx.connection) if each[0] == source]
        count, nodes = findings.forget(tx, source, origin)
        if not (count or nodes or runs or (origin in known if origin else known)):
            remedy = nearest(origin or "", known, "`sched import list` shows what there is.")
            what = f'{source} "{origin}"' if origin else f"any {source}"
            raise NotFoundError(f"there is no lineage from {what}. {remedy}")
        tx.lineage_event("lineage.changed", f"{source}: {counted(count, 'edge')} forgotten")
    return count
