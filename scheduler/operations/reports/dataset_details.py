"""One dataset in full."""

from typing import Any

from msgspec.structs import asdict

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.fields import spelled
from scheduler.core.findings import SchemaField
from scheduler.lineage.shapes import Node
from scheduler.operations import redaction
from scheduler.operations.access import needs
from scheduler.operations.definitions.spelled_structs import with_given_fields
from scheduler.operations.lineage import imported
from scheduler.operations.lineage.imported import Neighbour
from scheduler.operations.naming import as_dataset, find_declared
from scheduler.operations.reports import (
    dataset_listings,
    partition_sets,
    present_datasets,
)
from scheduler.operations.reports.dataset_listings import DatasetListing
from scheduler.operations.reports.job_details import RECENT
from scheduler.operations.reports.partition_sets import Partitioning
from scheduler.operations.workspace import Workspace
from scheduler.store import history, items
from scheduler.store.history import VersionRecord
from scheduler.store.items import Stamps

_WithSettings = with_given_fields(DatasetListing, DatasetSettings)


class DatasetDetails(_WithSettings, frozen=True, kw_only=True):  # type: ignore[misc,valid-type,call-arg]
    """Its `kind` is "dataset", and `dataset_kind` is the `kind` of its listing."""

    dataset_kind: str
    #: Why it must not be read yet, while it is changing.
    unsettled: str | None = None
    files: int | None = None
    partitions: int | None = None
    partitioning: Partitioning | None = None
    versions: list[VersionRecord]
    #: Of its settings, if it has any.
    stamps: Stamps | None = None
    #: Those that its schema or any lineage names.
    columns: list[SchemaField]
    #: What imported edges lead from, and to.
    upstream: list[Neighbour]
    downstream: list[Neighbour]


@needs("viewer")
def dataset(workspace: Workspace, written: str) -> DatasetDetails:
    meant = imported.find(workspace, as_dataset(written))
    if meant and meant.imported:
        listing = workspace.traced(dataset_listings.imported_listings)[meant.name]
        return _details(workspace, listing, {"versions": []})
    name = find_declared(
        workspace, workspace.graph(), f"dataset:{meant.name}" if meant else written
    )
    found, count = present_datasets.contents(workspace, name)
    readers = workspace.derived(dataset_listings.readers_by_dataset).get(name, [])
    listing = dataset_listings.dataset_listing(
        workspace, found, *workspace.definitions_and_graph(), readers
    )
    known = partition_sets.of_dataset(name)
    with workspace.store.read() as connection:
        watched = {
            "unsettled": found.unreadable,
            "files": count if found.name.is_local and not known else None,
            "partitions": count if known else None,
            "partitioning": known.described(connection) if known else None,
            "stamps": items.dataset_stamps(connection, name),
            "versions": history.versions(connection, name, RECENT),
        }
    settings = spelled(redaction.settings_for(workspace.caller, found.settings))
    settings.pop("columns", None)  # they are shown with the schema
    return _details(workspace, dataset_listings.as_of_now(listing), settings | watched)


def _details(workspace: Workspace, listing: DatasetListing, more: dict[str, Any]) -> DatasetDetails:
    around = imported.surroundings(workspace).get(Node("dataset", listing.name))
    return DatasetDetails(
        **more | asdict(dataset_listings.with_imports(listing, around)) | {"kind": "dataset"},
        dataset_kind=listing.kind,
        columns=imported.columns(workspace, listing.name),
        upstream=around.upstream if around else [],
        downstream=around.downstream if around else [],
    )
