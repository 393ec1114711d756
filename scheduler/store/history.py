"""Reading the past: runs, versions, definitions and events, in the form that users see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal, get_args

from msgspec import Struct
from sqlalchemy import ColumnElement, CompoundSelect, Connection, Row, Select, select, text

from scheduler.core.definitions import Job
from scheduler.core.names import is_uri
from scheduler.core.records import Figures, Recipe
from scheduler.core.units import labelled
from scheduler.store import claims
from scheduler.store import tables as t
from scheduler.store.portable import among, streamed, unindexed

RunState = Literal["running", "succeeded", "failed", "cancelled", "lost"]
RUN_STATES: tuple[RunState, ...] = get_args(RunState)

_PAGE = 500
#: The rows of more jobs lie close enough together that reading all in order fills a page sooner.
_MOST_JOBS_SOUGHT = 100


class VersionRecord(Struct, frozen=True):
    dataset: str
    #: The partition, or for a gather the keys that it fixes and a star.
    partition: str | None
    version: int
    fingerprint: str
    size_bytes: int | None
    at: datetime
    #: None for a change from outside.
    run: int | None

    @property
    def label(self) -> str:
        return labelled(self.dataset, self.partition)


class RunRecord(Struct, frozen=True):
    id: int
    job: str
    partition: str | None
    attempt: int
    state: str
    cause: str
    mixed: bool
    queued_at: datetime
    started_at: datetime
    ended_at: datetime | None
    exit_code: int | None
    error: str | None
    inputs: list[VersionRecord]
    outputs: list[VersionRecord]
    figures: Figures
    definition: int
    code: Recipe
    #: None for one that ran on the scheduler's own machine.
    worker: str | None = None


class RunSpan(Struct, frozen=True, gc=False):
    """As much of a run as it takes to draw it."""

    id: int
    job: str
    partition: str | None
    attempt: int
    state: str
    queued_at: datetime
    started_at: datetime
    ended_at: datetime | None


class DefinitionRecord(Struct, frozen=True):
    id: int
    job: Job
    author: str
    at: datetime


class Event(Struct, frozen=True):
    id: int
    at: datetime
    kind: str
    job: str | None
    dataset: str | None
    partition: str | None
    run: int | None
    text: str
    author: str | None
    job_id: int | None


def moment(seconds: float) -> datetime:
    """In the local time zone, with its offset."""
    return datetime.fromtimestamp(seconds, UTC).astimezone()


VERSIONS = select(
    t.datasets.c.name,
    *t.versions.c["number", "fingerprint", "size_bytes", "at", "run_id", "partition"],
).join_from(t.versions, t.datasets)


def runs(
    connection: Connection,
    *,
    job_ids: Collection[int] | None = None,
    states: Collection[str] = (),
    partitions: Callable[[str], bool] | None = None,
    limit: int | None = None,
    before_id: int | None = None,
) -> Iterator[RunRecord]:
    """Newest first."""
    run = t.runs.c
    wanted: list[ColumnElement[bool]] = [run.state.in_(states)] if states else []
    wanted += [run.id < before_id] if before_id is not None else []
    if states and "succeeded" not in states and not partitions:
        wanted = [run.id.in_(_rare_runs(wanted, job_ids, limit))]
    elif job_ids is not None:
        wanted.append(_of_jobs(run.job_id, job_ids))
    query = select(t.runs, t.jobs.c.name).join(t.jobs).where(*wanted).order_by(run.id.desc())
    rows = _first_rows(connection, query, partitions, limit)
    for start in range(0, len(rows), _PAGE):
        yield from _run_records(connection, rows[start : start + _PAGE])


def run(connection: Connection, run_id: int) -> RunRecord | None:
    query = select(t.runs, t.jobs.c.name).join(t.jobs).where(t.runs.c.id == run_id)
    return next(_run_records(connection, connection.execute(query).all()), None)


def spans(connection: Connection, run_ids: Collection[int]) -> list[RunSpan]:
    """Oldest first. A run that was taken back has none."""
    run = t.runs.c
    query = select(run.id, t.jobs.c.name, *run["partition", "attempt", "state"])
    query = query.add_columns(*run["queued_at", "started_at", "ended_at"]).join(t.jobs)
    rows = connection.execute(query.where(among(run.id, run_ids)).order_by(run.id))
    return [
        RunSpan(
            *(id_, job, partition or None, attempt, state, moment(queued), moment(started)),
            None if ended is None else moment(ended),
        )
        for id_, job, partition, attempt, state, queued, started, ended in rows
    ]


def versions(connection: Connection, dataset: str, limit: int) -> list[VersionRecord]:
    """Newest first."""
    query = VERSIONS.where(t.datasets.c.name == dataset).order_by(t.versions.c.number.desc())
    return [version_record(row) for row in connection.execute(query.limit(limit))]


def files_changed(
    connection: Connection, dataset: str, partition: str, after: int, up_to: int
) -> Iterator[tuple[str, int, int | None]]:
    """The members that began or ended between two versions, each with its own range."""
    since, until = t.members.c.since, t.members.c.until
    query = (
        select(t.members.c.path, since, until)
        .join(t.datasets)
        .where(t.datasets.c.name == dataset, t.members.c.partition == partition)
        .where(since.between(after + 1, up_to) | until.between(after + 1, up_to))
        .order_by(t.members.c.path, since)
    )
    yield from connection.execute(query)


def definitions(connection: Connection, job_id: int) -> list[DefinitionRecord]:
    """Oldest first."""
    query = select(t.definitions).where(t.definitions.c.job_id == job_id)
    rows = connection.execute(query.order_by(t.definitions.c.id))
    return [DefinitionRecord(row.id, row.job, row.author, moment(row.at)) for row in rows]


def definition(connection: Connection, definition_id: int) -> Job:
    query = select(t.definitions.c.job).where(t.definitions.c.id == definition_id)
    job: Job = connection.execute(query).scalar_one()
    return job


def last_event_id(connection: Connection) -> int:
    last: int = connection.execute(select(t.workspace.c.last_event)).scalar_one()
    return last


def events(
    connection: Connection,
    *,
    after_id: int = 0,
    before_id: int | None = None,
    job_ids: Collection[int] | None = None,
    kinds: Collection[str] = (),
    partitions: Callable[[str], bool] | None = None,
    first: int | None = None,
    last: int | None = None,
) -> list[Event]:
    """Oldest first: all, or only so many of the `first` or the `last`."""
    columns = t.events.c
    query = (
        select(
            *(columns.id, columns.at, columns.kind, t.jobs.c.name, t.datasets.c.name),
            *(columns.partition, columns.run_id, columns.text, columns.author, columns.job_id),
        )
        .outerjoin(t.jobs, columns.job_id == t.jobs.c.id)
        .outerjoin(t.datasets, columns.dataset_id == t.datasets.c.id)
        .where(columns.id > after_id)
    )
    if job_ids is not None:
        query = query.where(_of_jobs(columns.job_id, job_ids))
    if kinds:
        query = query.where(columns.kind.in_(kinds))
    if before_id is not None:
        query = query.where(columns.id < before_id)
    query = query.order_by(columns.id.desc() if last else columns.id)
    rows = _first_rows(connection, query, partitions, last or first)
    found = [Event(id_, moment(at), *rest) for id_, at, *rest in rows]
    return found[::-1] if last else found


def _of_jobs(column: ColumnElement[int], job_ids: Collection[int]) -> ColumnElement[bool]:
    return among(unindexed(column) if len(job_ids) > _MOST_JOBS_SOUGHT else column, job_ids)


def _rare_runs(
    wanted: Sequence[ColumnElement[bool]], job_ids: Collection[int] | None, limit: int | None
) -> CompoundSelect[int]:
    """The live runs and the newest unsuccessful ones. Each kind has an index."""
    run = t.runs.c
    of_jobs = [] if job_ids is None else [among(unindexed(run.job_id), job_ids)]
    ids = select(run.id).where(*wanted, *of_jobs).correlate(None)
    bad = ids.where(text(t.UNSUCCESSFUL)).order_by(run.id.desc()).limit(limit)
    live = select(run.id).where(run.ended_at.is_(None)).correlate(None)
    return ids.where(run.id.in_(live)).union_all(select(bad.subquery()))


def _first_rows(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    partitions: Callable[[str], bool] | None,
    limit: int | None,
) -> Sequence[Row[*tuple[Any, ...]]]:
    if not partitions:
        return connection.execute(query.limit(limit)).all()
    with streamed(connection, query) as rows:
        return list(islice((row for row in rows if partitions(row.partition or "")), limit))


def _run_records(
    connection: Connection, rows: Sequence[Row[*tuple[Any, ...]]]
) -> Iterator[RunRecord]:
    link = t.run_versions.c
    query = (
        VERSIONS.add_columns(
            link.run_id.label("linked_run"), link.written, link.partition.label("linked_partition")
        )
        .join(
            t.run_versions,
            (link.dataset_id == t.versions.c.dataset_id) & (link.number == t.versions.c.number),
        )
        .where(link.run_id.in_([row.id for row in rows]))
        .order_by(*link["run_id", "written", "dataset_id", "partition"])
    )
    touched: dict[tuple[int, bool], list[VersionRecord]] = defaultdict(list)
    for version in connection.execute(query):
        touched[version.linked_run, version.written].append(
            version_record(version, version.linked_partition)
        )
    live = [row.id for row in rows if row.ended_at is None]
    claimed = claims.workers_of(connection, live) if live else {}
    for row in rows:
        yield RunRecord(
            id=row.id,
            job=row.name,
            partition=row.partition or None,
            attempt=row.attempt,
            state=row.state,
            cause=row.cause,
            mixed=row.mixed,
            queued_at=moment(row.queued_at),
            started_at=moment(row.started_at),
            ended_at=None if row.ended_at is None else moment(row.ended_at),
            exit_code=row.exit_code,
            error=row.error,
            inputs=touched[row.id, False],
            outputs=touched[row.id, True],
            figures=row.figures,
            definition=row.definition_id,
            code=row.recipe,
            worker=row.worker or claimed.get(row.id),
        )


def version_record(row: Row[*tuple[Any, ...]], partition: str = "") -> VersionRecord:
    name, number, fingerprint, size_bytes, at, run_id, own_partition = row[:7]
    part = partition.removeprefix("/") or own_partition or None  # a gather of all is "/*"
    size_bytes = known_size(name, size_bytes)
    return VersionRecord(name, part, number, fingerprint, size_bytes, moment(at), run_id)


def known_size(dataset: str, size_bytes: int | None) -> int | None:
    """What a probe sees has none, and is stored with 0."""
    return (size_bytes or None) if is_uri(dataset) else size_bytes
