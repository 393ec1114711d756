"""Reading what checks have found."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, case, func, select

from scheduler.core.checks import Check, CheckOutcome, CheckResult, Samples, Severity
from scheduler.store import tables as t
from scheduler.store.check_results import CheckCause
from scheduler.store.history import moment
from scheduler.store.lanes import Mark, Window
from scheduler.store.portable import among, unindexed

_RESULT, _STATE = t.check_results.c, t.check_states.c


class ResultRecord(Struct, frozen=True):
    #: None for one that was not stored, since a job was writing the data.
    id: int | None
    dataset: str
    partition: str | None
    name: str
    #: As they were then.
    rule: str
    severity: Severity
    outcome: CheckOutcome
    summary: str
    rows: int | None
    violations: int | None
    #: These two may quote data, so a viewer gets neither.
    samples: Samples | None
    detail: str | None
    started_at: datetime
    ended_at: datetime
    cause: CheckCause
    run: int | None = None
    version: int | None = None
    accepted_by: str | None = None

    @property
    def is_grave(self) -> bool:
        return self.severity == "error" and self.outcome != "passed"

    @property
    def compares(self) -> bool:
        return Check(rule=self.rule).compares


def record_of(result: CheckResult, result_id: int | None, **origin: Any) -> ResultRecord:
    check, ruling = result.check, result.ruling
    return ResultRecord(
        id=result_id,
        dataset=check.dataset,
        partition=result.partition or None,
        name=check.name,
        rule=check.rule,
        severity=check.severity,
        outcome=ruling.outcome,
        summary=ruling.summary,
        rows=ruling.rows,
        violations=ruling.violations,
        samples=ruling.samples,
        detail=ruling.detail or None,
        started_at=moment(result.started_at),
        ended_at=moment(result.ended_at),
        **origin,
    )


def results(
    connection: Connection, limit: int | None, before: int | None = None, **equal: object
) -> list[ResultRecord]:
    """Newest first. `equal` gives values for columns, where they are not None."""
    wanted = [_RESULT[column] == value for column, value in equal.items() if value is not None]
    return _records(connection, limit, *wanted, *([_RESULT.id < before] if before else []))


def latest(connection: Connection, datasets: Collection[str]) -> list[ResultRecord]:
    """The newest result of each of these datasets' checks."""
    newest = select(func.max(_STATE.result_id)).where(among(_STATE.dataset, datasets))
    return _records(connection, None, _RESULT.id.in_(newest.group_by(_STATE.dataset, _STATE.name)))


def failures(connection: Connection, dataset: str) -> list[ResultRecord]:
    """Those that are still the last word of their check on their partition."""
    failed = select(_STATE.result_id).filter_by(dataset=dataset, outcome="failed")
    return _records(connection, None, _RESULT.id.in_(failed))


def failing_partitions(
    connection: Connection, datasets: Collection[str]
) -> dict[tuple[str, str], list[str]]:
    """By dataset and check."""
    query = (
        select(_STATE.dataset, _STATE.name, _STATE.partition)
        .where(among(_STATE.dataset, datasets), _STATE.outcome != "passed", _STATE.partition != "")
        .order_by(_STATE.partition)
    )
    found = defaultdict(list)
    for dataset, name, partition in connection.execute(query):
        found[dataset, name].append(partition)
    return found


def last_times(
    connection: Connection, datasets: Collection[str], until: float
) -> dict[tuple[str, str], float]:
    """By dataset and check, when it last began, up to `until`."""
    query = (
        select(_STATE.dataset, _STATE.name, func.max(_RESULT.started_at))
        .join_from(t.check_states, t.check_results, _RESULT.id == _STATE.result_id)
        .where(among(_STATE.dataset, datasets), _RESULT.started_at <= until)
        .group_by(_STATE.dataset, _STATE.name)
    )
    return {(dataset, name): at for dataset, name, at in connection.execute(query)}


def tasks_at_work(
    connection: Connection, job_ids: Collection[int], since: float, until: float
) -> list[tuple[int, str]]:
    """The job and partition of each run that is under way, or ended between the two."""
    run = t.runs.c
    tasks = select(run.job_id, run.partition)
    live = tasks.where(among(unindexed(run.job_id), job_ids), run.ended_at.is_(None))
    query = live.union(tasks.where(among(run.job_id, job_ids), run.ended_at.between(since, until)))
    return [(job_id, partition) for job_id, partition in connection.execute(query)]


def present_partitions(connection: Connection, dataset: str) -> list[str]:
    state = t.dataset_states.c
    query = select(state.partition).join_from(t.dataset_states, t.datasets).where(state.present)
    return list(
        connection.scalars(query.where(t.datasets.c.name == dataset).order_by(state.partition))
    )


def marks(
    connection: Connection, job_ids: Collection[int], datasets: Collection[str], window: Window
) -> Iterator[tuple[int | None, Mark]]:
    """For each step of time, the results of each gravity, with the job whose run they are of."""
    job_id = t.runs.c.job_id
    is_shown = among(job_id, job_ids) | (job_id.is_(None) & among(_RESULT.dataset, datasets))
    gravity = case((_RESULT.outcome == "passed", _RESULT.outcome), else_=_RESULT.severity)
    groups = (
        select(func.max(_RESULT.id), job_id, func.count())
        .outerjoin_from(t.check_results, t.runs, t.runs.c.id == _RESULT.run_id)
        .where(_RESULT.ended_at.between(window.start, window.end), is_shown)
        .group_by(job_id, _RESULT.dataset, window.step_of(_RESULT.ended_at), gravity)
    )
    counts = {last: (job, count) for last, job, count in connection.execute(groups)}
    lasts = select(t.check_results).where(among(_RESULT.id, counts)).order_by(_RESULT.id)
    for row in connection.execute(lasts):
        result, (job, count) = _result(row), counts[row.id]
        kind = "passed" if result.has_passed else "failed" if result.is_grave else "warned"
        about = (count, None, row.dataset, row.run_id)
        yield job, Mark(f"check.{kind}", moment(row.ended_at), result.sentence, *about)


def _records(
    connection: Connection, limit: int | None, *which: ColumnElement[bool]
) -> list[ResultRecord]:
    query = select(t.check_results).where(*which).order_by(_RESULT.id.desc()).limit(limit)
    return [
        record_of(
            _result(row),
            row.id,
            cause=row.cause,
            run=row.run_id,
            version=row.version,
            accepted_by=row.accepted_by,
        )
        for row in connection.execute(query)
    ]


def _result(row: Any) -> CheckResult:
    return CheckResult(row.definition, row.partition, row.ruling, row.started_at, row.ended_at)
