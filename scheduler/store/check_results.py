"""Keeping what checks found, and the baselines that the next ones compare with."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from scheduler.core.checks import Baseline, Check, CheckResult, Inspection
from scheduler.core.partitions import parse_partition
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import replacing

#: Why checks ran: a job wrote, a source changed, their time came, or someone asked.
CheckCause = Literal["write", "change", "cron", "request"]

_RESULT, _STATE = t.check_results.c, t.check_states.c
_SET_RESULT = replacing(t.check_states, "result_id", "outcome")
_SET_BASELINE = replacing(t.check_states, "baseline", "baseline_at")


def with_baselines(connection: Connection, inspections: Sequence[Inspection]) -> list[Inspection]:
    return [replace(each, baselines=_baselines(connection, each)) for each in inspections]


def _baselines(connection: Connection, inspection: Inspection) -> dict[str, Baseline]:
    """A partition's own, or else that of the nearest earlier one with the same free keys."""
    query = select(_STATE.name, _STATE.partition, _STATE.baseline).where(
        _STATE.dataset == inspection.dataset, _STATE.baseline.is_not(None)
    )
    own = parse_partition(inspection.partition)
    rows = connection.execute(query.order_by(_STATE.baseline_at)).all()

    def nearness(text: str) -> tuple[bool, bool, str]:
        is_earlier = parse_partition(text).free == own.free and text < inspection.partition
        return text == inspection.partition, is_earlier, text if is_earlier else ""

    # All partitions share a schema, but another region's rows say nothing of this one's.
    comparable = (
        row
        for row in rows
        if row.baseline.rows is None or parse_partition(row.partition).keys == own.keys
        if row.baseline.rows is None or not own.period or any(nearness(row.partition))
    )
    ranked = sorted(comparable, key=lambda r: nearness(r.partition) if r.baseline.rows else ())
    return {row.name: row.baseline for row in ranked}


def save(
    tx: Transaction,
    results: Sequence[CheckResult],
    cause: CheckCause,
    *,
    run_id: int | None = None,
    job_id: int | None = None,
    version: int | None = None,
) -> None:
    """Results that were found together. If any is grave, the data is no baseline for any."""
    is_good = not any(result.is_grave for result in results)
    for result in results:
        key = _key(result.check, result.partition)
        before = tx.connection.scalar(select(_STATE.outcome).filter_by(**key))
        row = key | {"definition": result.check, "verdict": result.verdict, "cause": cause}
        times = {"started_at": result.started_at, "ended_at": result.ended_at}
        outcome = {"outcome": result.verdict.outcome}
        result_id = tx.connection.scalar(
            insert(t.check_results).returning(_RESULT.id),
            row | times | outcome | {"run_id": run_id, "version": version},
        )
        _SET_RESULT.write(tx.connection, [key | outcome | {"result_id": result_id}])
        if result.has_passed and (is_good or cause in ("cron", "request")):
            set_baseline(tx, result.check, result.partition, result.verdict.measured)
        if not result.has_passed:
            _tell(tx, "check.failed", result, run_id, job_id)
        elif before not in (None, "passed"):
            _tell(tx, "check.recovered", result, run_id, job_id)
        tx.has_changes = True


def set_baseline(tx: Transaction, check: Check, partition: str, measured: Baseline | None) -> None:
    if measured:
        row = _key(check, partition) | {"baseline": measured, "baseline_at": tx.now}
        _SET_BASELINE.write(tx.connection, [row])
        tx.has_changes = True


def accept_run(tx: Transaction, run_id: int) -> None:
    """What the run wrote is good as it stands, so later data is compared with it."""
    accept(tx, _RESULT.run_id == run_id)


def accept_latest(tx: Transaction, dataset: str, partition: str) -> None:
    """Likewise, what was last checked of one partition."""
    latest = select(_STATE.result_id).filter_by(dataset=dataset, partition=partition)
    accept(tx, _RESULT.id.in_(latest))


def accept(tx: Transaction, which: ColumnElement[bool]) -> None:
    query = select(_RESULT.definition, _RESULT.partition, _RESULT.verdict).where(which)
    for check, partition, verdict in tx.connection.execute(query.order_by(_RESULT.id)).all():
        set_baseline(tx, check, partition, verdict.measured)
    overruled = update(t.check_results).where(which, _RESULT.outcome != "passed")
    tx.connection.execute(overruled, {"accepted_by": tx.author or "sched"})
    tx.has_changes = True


def forget(tx: Transaction, check: Check) -> None:
    """Its results stay, but a later check of this name starts afresh."""
    tx.connection.execute(delete(t.check_states).filter_by(dataset=check.dataset, name=check.name))


def _key(check: Check, partition: str) -> dict[str, object]:
    return {"dataset": check.dataset, "name": check.name, "partition": partition}


def _tell(
    tx: Transaction, kind: str, result: CheckResult, run_id: int | None, job_id: int | None
) -> None:
    check = result.check
    dataset_id = tx.connection.scalar(select(t.datasets.c.id).filter_by(name=check.dataset))
    text = result.sentence if check.severity == "error" else f"{check.severity}: {result.sentence}"
    tx.event(
        kind, text, job_id=job_id, dataset_id=dataset_id, partition=result.partition, run_id=run_id
    )
