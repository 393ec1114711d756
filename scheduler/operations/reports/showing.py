"""Whatever a name means, in full, with the incidents and holds that bear on it."""

from collections.abc import Sequence

from msgspec import Struct

from scheduler.operations.access import needs
from scheduler.operations.catalog.incidents import bearing_on
from scheduler.operations.lineage.imported import ImportedJob
from scheduler.operations.reports import details
from scheduler.operations.reports.dataset_details import DatasetDetails
from scheduler.operations.reports.job_details import JobDetails
from scheduler.operations.steering import holding
from scheduler.operations.workspace import Workspace
from scheduler.store.history import RunRecord
from scheduler.store.incidents import Incident


class Shown(Struct, frozen=True, omit_defaults=True):
    """It has one of the last four."""

    incidents: list[Incident] = []
    #: Of the checks that hold a dataset.
    holds: list[holding.RootHold] = []
    job: JobDetails | None = None
    imported_job: ImportedJob | None = None
    dataset: DatasetDetails | None = None
    run: RunRecord | None = None


@needs("viewer")
def in_full(workspace: Workspace, name: str, partitions: Sequence[str]) -> Shown:
    found = details.show(workspace, name, partitions)
    if isinstance(found, RunRecord):
        return Shown(run=found)
    incidents = bearing_on(workspace, found.kind, found.name)
    if isinstance(found, JobDetails):
        return Shown(incidents, job=found)
    if isinstance(found, ImportedJob):
        return Shown(incidents, imported_job=found)
    holds = [each for each in holding.holds(workspace, found.name) if not each.incident]
    return Shown(incidents, holds, dataset=found)
