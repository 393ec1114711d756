"""Keeping what checks found, and the baselines that the next ones compare with."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from scheduler.core.checks import Baseline, Check, CheckResult, Inspection
from scheduler.core.partitions import parse_partition
from scheduler.core.units import counted
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.dataset_reads import id_of
from scheduler.store.portable import among, streamed
from scheduler.store.prepared import replacing

#: Why checks ran: a job wrote, a source changed, their time came, or someone asked.
CheckCause = Literal["write", "change", "cron", "request"]

_RESULT, _STATE = t.check_results.c, t.check_states.c
_SET_RESULT = replacing(t.check_states, "result_id", "outcome")
_SET_BASELINE = replacing(t.check_states, "baseline", "baseline_at")


def with_baselines(connection: Connection, inspections: Sequence[Inspection]) -> list[Inspection]:
    def of(inspection: Inspection) -> dict[str, Baseline]:
        comparing = (check for check in inspection.checks if check.compares)
        return {c.name: _baseline(connection, c, inspection.partition) for c in comparing}

    return [replace(each, baselines=of(each)) for each in inspections]


def _baseline(connection: Connection, check: Check, partition: str) -> Baseline:
    """All partitions share one schema. Rows are compared with the partition's own, or else with
    those of the nearest earlier time that has the same free keys.
    """
    known = select(_STATE.baseline, _STATE.partition).where(
        _STATE.dataset == check.dataset, _STATE.name == check.name, _STATE.baseline.is_not(None)
    )
    if check.rule.startswith("schema_compatible"):
        newest = known.order_by(_STATE.baseline_at.desc(), _STATE.partition.desc())
        return connection.scalar(newest.limit(1)) or Baseline()
    earlier = known.where(_STATE.partition <= partition).order_by(_STATE.partition.desc())
    own = parse_partition(partition)
    with streamed(connection, earlier) as rows:
        keyed = ((baseline, parse_partition(text)) for baseline, text in rows)
        alike = (each for each, other in keyed if (other.keys, other.free) == (own.keys, own.free))
        return next(alike, Baseline())


def save(
    tx: Transaction,
    results: Sequence[CheckResult],
    cause: CheckCause,
    *,
    run_id: int | None = None,
    job_id: int | None = None,
    version: int | None = None,
) -> list[int]:
    """Results that were found together. Data that they hold back is no baseline for any of them."""
    is_held = any(result.is_grave and result.check.is_preventive for result in results)
    ids, quiet = [], defaultdict(list)
    for result in results:
        before, version_before = _last(tx.connection, result)
        ids.append(_add(tx, result, {"cause": cause, "run_id": run_id, "version": version}))
        if result.has_passed and not is_held:
            set_baseline(tx, result.check, result.partition, result.ruling.measured)
        is_unrun = result.ruling.outcome == "error"
        if result.has_passed and before in (None, "passed"):
            quiet[result.check.dataset, result.partition].append(result)
        # One that cannot run is tried again and again on one version, which is no news.
        elif not (version and (before, version_before) == ("error", version) and is_unrun):
            kind = "check.recovered" if result.has_passed else "check.failed"
            _tell(tx, kind, result, _graded(result), run_id, job_id)
    for passed in quiet.values():
        text = f"{counted(len(passed), 'check')} passed"
        _tell(tx, "check.passed", passed[0], text, run_id, job_id)
    return ids


def _last(connection: Connection, result: CheckResult) -> tuple[str | None, int | None]:
    """How that check came out before, and on which version."""
    latest = select(_STATE.result_id).filter_by(**_key(result.check, result.partition))
    query = select(_RESULT.outcome, _RESULT.version).where(_RESULT.id == latest.scalar_subquery())
    row = connection.execute(query).first()
    return (row.outcome, row.version) if row else (None, None)


def _add(tx: Transaction, result: CheckResult, origin: dict[str, object]) -> int:
    state = _key(result.check, result.partition) | {"outcome": result.ruling.outcome}
    row = {"definition": result.check, "severity": result.check.severity, "ruling": result.ruling}
    times = {"started_at": result.started_at, "ended_at": result.ended_at}
    adding = insert(t.check_results).returning(_RESULT.id)
    result_id: int = tx.connection.execute(adding, state | row | times | origin).scalar_one()
    _SET_RESULT.write(tx.connection, [state | {"result_id": result_id}])
    return result_id


def set_baseline(tx: Transaction, check: Check, partition: str, measured: Baseline | None) -> None:
    if measured:
        row = _key(check, partition) | {"baseline": measured, "baseline_at": tx.now}
        _SET_BASELINE.write(tx.connection, [row])
        tx.has_changes = True


def accept_run(tx: Transaction, run_id: int, by: str) -> None:
    """What the run wrote is good as it stands, so later data is compared with it."""
    accept(tx, _RESULT.run_id == run_id, by)


def accept_latest(tx: Transaction, dataset: str, partition: str, by: str) -> None:
    """Likewise, what was last checked of one partition."""
    latest = select(_STATE.result_id).filter_by(dataset=dataset, partition=partition)
    accept(tx, _RESULT.id.in_(latest), by)


def accept_results(tx: Transaction, ids: Collection[int]) -> None:
    accept(tx, among(_RESULT.id, ids), tx.author or "sched")


def accept(tx: Transaction, which: ColumnElement[bool], by: str) -> None:
    query = select(*_RESULT["definition", "partition", "ruling", "started_at", "ended_at"])
    for row in tx.connection.execute(query.where(which).order_by(_RESULT.id)).all():
        result = CheckResult(*row)
        set_baseline(tx, result.check, result.partition, result.ruling.measured)
        if not result.has_passed:
            text = f"{by} accepted the result of check {result.check.name}"
            _tell(tx, "check.accepted", result, text, None, None)
    overruled = update(t.check_results).where(which, _RESULT.outcome != "passed")
    tx.connection.execute(overruled, {"accepted_by": by})


def forget(tx: Transaction, check: Check) -> None:
    """Its results stay, but a later check of this name starts afresh."""
    tx.connection.execute(delete(t.check_states).filter_by(dataset=check.dataset, name=check.name))


def _key(check: Check, partition: str) -> dict[str, object]:
    return {"dataset": check.dataset, "name": check.name, "partition": partition}


def _graded(result: CheckResult) -> str:
    severity = result.check.severity
    return result.sentence if severity == "error" else f"{severity}: {result.sentence}"


def _tell(
    tx: Transaction,
    kind: str,
    about: CheckResult,
    text: str,
    run_id: int | None,
    job_id: int | None,
) -> None:
    dataset_id = tx.connection.scalar(select(id_of(about.check.dataset)))
    tx.event(
        kind, text, job_id=job_id, dataset_id=dataset_id, partition=about.partition, run_id=run_id
    )
