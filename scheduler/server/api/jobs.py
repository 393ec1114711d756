"""Jobs and datasets, listed and in full."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from scheduler.operations.lineage import imported
from scheduler.operations.reports import (
    calendars,
    dataset_details,
    dataset_listings,
    job_details,
    listings,
    present_datasets,
)
from scheduler.operations.reports.calendars import DatasetPartition, JobPartition
from scheduler.operations.reports.dataset_details import DatasetDetails
from scheduler.operations.reports.dataset_listings import DatasetListing, DatasetState
from scheduler.operations.reports.job_details import JobDetails, Schedule
from scheduler.operations.reports.listings import JobListing
from scheduler.operations.reports.partition_sets import PeriodSummary, Search
from scheduler.operations.reports.states import TaskStatus
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import (
    Cursor,
    Filters,
    HistoryPaging,
    JobFilters,
    Paging,
    Partitions,
    Text,
    Texts,
)
from scheduler.server.routes import Page, Routes
from scheduler.store.dataset_reads import VersionListing
from scheduler.store.history import RunSpan
from scheduler.store.job_history import Fate, RunMeasures

T = TypeVar("T")

routes = Routes()

Time = Annotated[Text, Meta(description="Like 2027-01-04, 2027-01, 2027-W01 or 2027-01-04T05.")]
Partition = Annotated[Text, Meta(description="One partition, as answers spell it.")]


class PartitionPaging(Struct, frozen=True):
    q: Annotated[str, Meta(max_length=200, description="Text that their names contain.")] = ""
    from_: Time | None = None
    to: Time | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: Cursor = 0

    def of(self, read: Callable[[Search, slice], list[T]]) -> Page[T]:
        end = self.cursor + self.limit
        found = read(Search(self.from_, self.to, self.q), slice(self.cursor, end + 1))
        return Page(found[: self.limit], end if found[self.limit :] else None)


@routes.get("/jobs", listings.jobs)
def jobs(workspace: Workspace, filters: JobFilters, paging: Paging) -> Page[JobListing]:
    """The jobs by name, with their fields as a job file spells them."""
    return paging.of(listings.jobs(workspace, filters.jobs()))


@routes.get("/jobs/last-runs", job_details.last_runs)
def last_runs(workspace: Workspace, paging: Paging) -> Page[RunSpan]:
    """The latest run of each job that has one, oldest first."""
    return paging.of(job_details.last_runs(workspace))


@routes.get("/jobs/imported", imported.jobs)
def imported_jobs(workspace: Workspace, paging: Paging) -> Page[imported.ImportedJob]:
    """The workbooks, Spark plans and other schedulers' jobs that only imported lineage names."""
    return paging.of(imported.jobs(workspace))


@routes.get("/job/imported", imported.job)
def imported_job(workspace: Workspace, name: Text) -> imported.ImportedJob:
    """One job that only imported lineage names, with what it reads and writes."""
    return imported.job(workspace, name)


@routes.get("/job", job_details.job)
def one_job(workspace: Workspace, name: Text, partition: Partitions = ()) -> JobDetails:
    """One job's fields, with its state, its past definitions and its last runs."""
    return job_details.job(workspace, name, partition)


@routes.get("/job/fate", job_details.fate)
def job_fate(workspace: Workspace, name: Text) -> Fate:
    """What became of the last job to lose this name: it was renamed or unregistered."""
    return job_details.fate(workspace, name)


@routes.get("/job/schedule", job_details.schedule)
def job_schedule(
    workspace: Workspace, name: Text, count: Annotated[int, Meta(ge=1, le=1000)] = 5
) -> Schedule:
    """A job's cron expression in words, with its next times."""
    return job_details.schedule(workspace, name, count)


@routes.get("/job/durations", job_details.durations)
def job_durations(
    workspace: Workspace, name: Text, paging: HistoryPaging, partition: Partition | None = None
) -> Page[RunMeasures]:
    """How long each run of a job waited and took, with its standard figures, newest first."""
    found = job_details.durations(workspace, name, partition, paging.limit + 1, paging.cursor)
    return paging.of(found, lambda run: run.id)


@routes.get("/job/calendar", calendars.job_calendar)
def job_calendar(workspace: Workspace, name: Text, from_: Time, to: Time) -> list[PeriodSummary]:
    """How many of a job's partitions are in each state, for each period that has any.

    The range holds at most 2,500 of its hours, days, weeks or months.
    """
    return calendars.job_calendar(workspace, name, from_, to)


@routes.get("/job/partitions", calendars.job_partitions)
def job_partitions(workspace: Workspace, name: Text, paging: PartitionPaging) -> Page[JobPartition]:
    """A job's partitions with their last runs: those that need attention first, then by name."""
    return paging.of(lambda search, rows: calendars.job_partitions(workspace, name, search, rows))


@routes.get("/job/partition", calendars.job_partition)
def job_partition(workspace: Workspace, name: Text, partition: Partition) -> TaskStatus:
    """Why one partition of a job is, or is not, running."""
    return calendars.job_partition(workspace, name, partition)


@routes.get("/datasets", dataset_listings.datasets)
def datasets(
    workspace: Workspace,
    filters: Filters,
    paging: Paging,
    state: tuple[DatasetState, ...] = (),
    name: Annotated[Texts, Meta(description="Only these, as the list spells them.")] = (),
) -> Page[DatasetListing]:
    """The datasets by name, with those that only imported lineage names."""
    return paging.of(dataset_listings.datasets(workspace, filters.only(state), name))


@routes.get("/dataset", dataset_details.dataset)
def one_dataset(workspace: Workspace, name: Text) -> DatasetDetails:
    """One dataset's listing, with its settings, its columns and its last versions."""
    return dataset_details.dataset(workspace, name)


@routes.get("/dataset/versions", present_datasets.versions)
def dataset_versions(
    workspace: Workspace, name: Text, paging: HistoryPaging, partition: Partition | None = None
) -> Page[VersionListing]:
    """A dataset's versions, newest first. One without a `run` is a change from outside."""
    found = present_datasets.versions(workspace, name, partition, paging.limit + 1, paging.cursor)
    return paging.of(found, lambda version: version.version)


@routes.get("/dataset/calendar", calendars.dataset_calendar)
def dataset_calendar(
    workspace: Workspace, name: Text, from_: Time, to: Time
) -> list[PeriodSummary]:
    """How many of a dataset's partitions are present or expired, for each period that has any.

    The range holds at most 2,500 of its hours, days, weeks or months.
    """
    return calendars.dataset_calendar(workspace, name, from_, to)


@routes.get("/dataset/partitions", calendars.dataset_partitions)
def dataset_partitions(
    workspace: Workspace, name: Text, paging: PartitionPaging
) -> Page[DatasetPartition]:
    """A dataset's partitions with their versions, by name. Those that have expired come last."""
    return paging.of(
        lambda search, rows: calendars.dataset_partitions(workspace, name, search, rows)
    )
