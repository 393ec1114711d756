"""A run as an OpenLineage event. This needs the extra `openlineage`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import attrs
from openlineage.client import event_v2 as spec
from openlineage.client import facet_v2 as facet

from scheduler.core.definitions import Definitions, Job
from scheduler.core.findings import EVERY_COLUMN, End, SchemaField
from scheduler.core.partitions import family_of, parse_partition, template_of
from scheduler.core.passwords import without_passwords
from scheduler.lineage.openlineage.identity import PRODUCER, run_uuid
from scheduler.lineage.openlineage.spec_names import spec_name
from scheduler.store.history import RunRecord, VersionRecord

_TYPES = {"succeeded": spec.RunState.COMPLETE, "cancelled": spec.RunState.ABORT}
_SIGNED: dict[str, Any] = {"producer": PRODUCER}

Facets = dict[str, Any]


class Knowledge(NamedTuple):
    namespace: str
    root: str
    definitions: Definitions
    schemas: Mapping[str, Sequence[SchemaField]]
    #: By dataset and column, the columns that it is made from.
    columns: Mapping[str, Mapping[str, Collection[End]]]


@attrs.define
class _SchedRunFacet(facet.RunFacet):
    run: int
    attempt: int
    partition: str | None


def run_event(run: RunRecord, job: Job, known: Knowledge, *, has_ended: bool) -> spec.RunEvent:
    datasets = _Datasets(run, job, known, has_ended)
    return spec.RunEvent(
        eventType=_TYPES.get(run.state, spec.RunState.FAIL) if has_ended else spec.RunState.START,
        eventTime=((has_ended and run.ended_at) or run.started_at).isoformat(),
        run=spec.Run(run_uuid(run.id, run.queued_at.timestamp()), _of_run(run, job, has_ended)),
        job=spec.Job(known.namespace, run.job, _of_job(job)),
        inputs=datasets.inputs(),
        outputs=datasets.outputs(),
        **_SIGNED,
    )


def _of_run(run: RunRecord, job: Job, has_ended: bool) -> Facets:
    facets: Facets = {"sched_run": _SchedRunFacet(run.id, run.attempt, run.partition, **_SIGNED)}
    if period := parse_partition(run.partition or "").period:
        zone = ZoneInfo(job.timezone or "UTC")
        start, end = (each.replace(tzinfo=zone).isoformat() for each in (period.start, period.end))
        facets["nominalTime"] = facet.nominal_time_run.NominalTimeRunFacet(start, end, **_SIGNED)
    if has_ended and run.error:
        facets["errorMessage"] = facet.error_message_run.ErrorMessageRunFacet(
            without_passwords(run.error), "shell", **_SIGNED
        )
    return facets


def _of_job(job: Job) -> Facets:
    kind = "STREAMING" if job.streaming else "BATCH"
    facets: Facets = {
        "jobType": facet.job_type_job.JobTypeJobFacet(kind, "SCHED", "JOB", **_SIGNED)
    }
    if job.owner:
        owners = [facet.ownership_job.Owner(job.owner)]
        facets["ownership"] = facet.ownership_job.OwnershipJobFacet(owners, **_SIGNED)
    if job.description:
        about = facet.documentation_job.DocumentationJobFacet(job.description, **_SIGNED)
        facets["documentation"] = about
    return facets


class _Touched(NamedTuple):
    declared: str
    namespace: str
    name: str
    version: VersionRecord | None


class _Datasets:
    """A run's figures are totals, so they go only to a dataset that is alone on its side."""

    def __init__(self, run: RunRecord, job: Job, known: Knowledge, has_ended: bool) -> None:
        self._known = known
        self._partition = run.partition or ""
        self._figures = run.figures if has_ended else {}
        self._read = self._touched(job.reads, run.inputs)
        self._written = self._touched(job.outputs, run.outputs if has_ended else [])

    def inputs(self) -> list[spec.InputDataset]:
        kind = facet.input_statistics_input_dataset.InputStatisticsInputDatasetFacet
        return [
            spec.InputDataset(
                namespace=each.namespace,
                name=each.name,
                facets=self._facets(each),
                inputFacets={"inputStatistics": kind(counts[0], counts[1], **_SIGNED)}
                if counts
                else {},
            )
            for each, counts in self._counted(self._read, "read")
        ]

    def outputs(self) -> list[spec.OutputDataset]:
        kind = facet.output_statistics_output_dataset.OutputStatisticsOutputDatasetFacet
        return [
            spec.OutputDataset(
                namespace=each.namespace,
                name=each.name,
                facets=self._facets(each) | self._column_lineage(each),
                outputFacets={"outputStatistics": kind(counts[0], counts[1], **_SIGNED)}
                if counts
                else {},
            )
            for each, counts in self._counted(self._written, "written")
        ]

    def _touched(self, declared: Sequence[str], versions: list[VersionRecord]) -> list[_Touched]:
        found: dict[tuple[str, str], _Touched] = {}
        for text in map(family_of, declared):
            own: list[VersionRecord | None] = [each for each in versions if each.dataset == text]
            for version in own or [None]:
                part = (version.partition or "") if version else self._partition
                template = template_of(text)
                filled = template.fill(parse_partition(part)) if template else text
                name = spec_name(filled, self._known.root, self._known.definitions.connections)
                found[name] = _Touched(text, *name, version)
        return list(found.values())

    def _counted(
        self, side: list[_Touched], verb: str
    ) -> Iterator[tuple[_Touched, tuple[int | None, ...]]]:
        """Each with its rows and bytes, or with nothing if neither is known."""
        totals = (self._figures.get(f"{unit}_{verb}") for unit in ("rows", "bytes"))
        rows, size = (n if isinstance(n, int) and len(side) == 1 else None for n in totals)
        for each in side:
            stored = each.version.size_bytes if each.version else None
            counts = rows, stored if size is None else size
            yield each, () if counts == (None, None) else counts

    def _facets(self, dataset: _Touched) -> Facets:
        facets: Facets = {}
        if dataset.version:
            facets["version"] = facet.dataset_version_dataset.DatasetVersionDatasetFacet(
                str(dataset.version.version), **_SIGNED
            )
        if fields := self._known.schemas.get(dataset.declared):
            facets["schema"] = facet.schema_dataset.SchemaDatasetFacet(_nested(fields), **_SIGNED)
        settings = self._known.definitions.datasets.get(dataset.declared)
        if settings and settings.owner:
            owners = [facet.ownership_dataset.Owner(settings.owner)]
            facets["ownership"] = facet.ownership_dataset.OwnershipDatasetFacet(owners, **_SIGNED)
        return facets

    def _column_lineage(self, dataset: _Touched) -> Facets:
        """Another job may write the same table from other sources, which are left out."""
        kinds, fields = facet.column_lineage_dataset, {}
        touched = {each.declared: each for each in (*self._written, *self._read)}
        for column, sources in self._known.columns.get(dataset.declared, {}).items():
            inputs = [
                kinds.InputField(source.namespace, source.name, each.column)
                for each in sources
                if (source := touched.get(each.name)) and each.column != EVERY_COLUMN
            ]
            if inputs and column != EVERY_COLUMN:
                fields[column] = kinds.Fields(inputs)
        return (
            {"columnLineage": kinds.ColumnLineageDatasetFacet(fields, **_SIGNED)} if fields else {}
        )


def _nested(fields: Sequence[SchemaField]) -> list[Any]:
    top: list[Any] = []
    children = {"": top}
    for field in fields:
        parent, _, name = field.path.rpartition(".")
        column = facet.schema_dataset.SchemaDatasetFacetFields(
            name=name if parent in children else field.path,
            type=field.type or None,
            description=field.description or None,
            fields=children.setdefault(field.path, []),
        )
        children.get(parent, top).append(column)
    return top
