"""Writing down what the scheduler did in one turn, with one statement for each table."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sqlalchemy import bindparam, delete, insert, update

from scheduler.core.journal import (
    Accepted,
    Answered,
    Causes,
    Deferred,
    Ended,
    Fact,
    Journal,
    Polled,
    SourceChecked,
    Started,
    Vanished,
    Versioned,
    Waived,
)
from scheduler.core.records import Versions, split_version_key
from scheduler.core.tasks import Dataset
from scheduler.core.units import format_elapsed
from scheduler.store import check_results
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import Prepared, replacing, together

_END_RUN = Prepared(update(t.runs).where(t.runs.c.id == bindparam("of")))
_DROP_RUN_VERSIONS = Prepared(
    delete(t.run_versions).where(t.run_versions.c.run_id == bindparam("of"))
)
_DROP_RUN = Prepared(delete(t.runs).where(t.runs.c.id == bindparam("of")))
_START_RUN = Prepared(insert(t.runs))
_ADD_RUN_VERSION = Prepared(insert(t.run_versions))
_ADD_VERSION = Prepared(insert(t.versions))
_END_MEMBER = Prepared(
    update(t.members).where(
        t.members.c.dataset_id == bindparam("of"),
        t.members.c.partition == bindparam("part"),
        t.members.c.path == bindparam("named"),
        t.members.c.since != bindparam("unless_since"),
        t.members.c.until.is_(None),
    )
)
_PUT_MEMBER = replacing(t.members, "member")
_PUT_DATASET = replacing(
    t.dataset_states,
    "version",
    "present",
    "last_original",
    "file",
    "clearance",
    "flawed",
    "changed_in",
)
_PUT_TASK = replacing(t.tasks, "standing", "memory", "changed_in")
_PUT_JOB = replacing(t.job_states, "memory", "changed_in")
_PUT_REQUEST = replacing(t.requests, "request", "answer", "answered_at")

#: Ends come before starts, or the unique indexes would see two of a kind.
_ORDER = (
    *(_DROP_RUN_VERSIONS, _DROP_RUN),
    *(_END_RUN, _START_RUN, _ADD_RUN_VERSION, _ADD_VERSION, _END_MEMBER, _PUT_MEMBER),
    *(_PUT_DATASET, _PUT_TASK, _PUT_JOB, _PUT_REQUEST),
)


def save(tx: Transaction, journal: Journal, dataset_ids: Mapping[str, int]) -> None:
    batch = _Batch(tx, dataset_ids)
    for request in journal.requests.values():
        batch.add(_PUT_REQUEST, id=request.id, request=request, answer=None, answered_at=None)
    for fact in journal.facts:
        batch.add_fact(fact)
    for dataset, paths in journal.datasets.items():
        batch.add_dataset(dataset, paths)
    for task in journal.tasks:
        task.memory.standing = standing = task.standing
        batch.put(_PUT_TASK, **task.key._asdict(), standing=standing, memory=task.memory)
    for roster in journal.rosters:
        batch.put(_PUT_JOB, job_id=roster.definition.job_id, memory=roster.memory)
    if batch.rows:
        tx.has_changes = True
        with together(tx.connection):
            for statement in _ORDER:
                if rows := batch.rows.get(statement):
                    statement.write(tx.connection, rows)


class _Batch:
    def __init__(self, tx: Transaction, dataset_ids: Mapping[str, int]) -> None:
        self.rows: dict[Prepared, list[dict[str, Any]]] = defaultdict(list)
        self._tx = tx
        self._ids = dataset_ids

    def add(self, statement: Prepared, **row: Any) -> None:
        self.rows[statement].append(row)

    def put(self, statement: Prepared, **row: Any) -> None:
        """A row of the present."""
        self.add(statement, **row, changed_in=self._tx.commits + 1)

    def add_fact(self, fact: Fact) -> None:
        match fact:
            case Started():
                self._started(fact)
            case Ended():
                self._ended(fact)
            case Deferred(run):
                text = "it never began, and is taken back"
                self._tx.event("run.deferred", text, **run.key._asdict(), run_id=run.id)
                self.add(_DROP_RUN_VERSIONS, of=run.id)
                self.add(_DROP_RUN, of=run.id)
            case Accepted(key, run_id, by):
                text = "its outputs count as good"
                self._tx.event("run.accepted", text, **key._asdict(), run_id=run_id)
                check_results.accept_run(self._tx, run_id, by)
            case Versioned():
                self._versioned(fact)
            case Vanished(dataset):
                word = "expired" if dataset.family else "deleted"
                self._tx.event(f"dataset.{word}", word, **self._about(dataset))
            case Polled(dataset, error):
                kind = "poll.failed" if error else "poll.recovered"
                self._tx.event(kind, error or "it answers again", **self._about(dataset))
            case SourceChecked(version, results):
                check_results.save(self._tx, results, "change", version=version)
            case Waived():
                self._waived(fact)
            case Answered(request, answer):
                self._tx.event(f"request.{answer.verdict}", request.summary)
                ending = {"answer": answer, "answered_at": self._tx.now}
                self.add(_PUT_REQUEST, id=request.id, request=request, **ending)

    def add_dataset(self, dataset: Dataset, changed_paths: set[str]) -> None:
        about, memory = self._about(dataset), dataset.memory
        is_flawed = memory.present and memory.clearance and memory.clearance.is_flawed
        self.put(
            _PUT_DATASET,
            **about,
            version=memory.version,
            present=memory.present,
            last_original=memory.last_original,
            file=memory.members.get(""),
            clearance=memory.clearance,
            flawed=is_flawed or None,
        )
        of, part = about["dataset_id"], about["partition"]
        for path in sorted(changed_paths - {""}):  # as the indexes have them, which is far quicker
            member = memory.members.get(path)
            since = member.since if member else 0
            until = since or dataset.number + dataset.has_expired
            self.add(_END_MEMBER, of=of, part=part, named=path, unless_since=since, until=until)
            if member:
                self.add(_PUT_MEMBER, **about, path=path, since=since, member=member)

    def _about(self, dataset: Dataset) -> dict[str, Any]:
        return {"dataset_id": self._ids[dataset.declared], "partition": dataset.partition.text}

    def _started(self, fact: Started) -> None:
        run = fact.run
        self._tx.last_run = run.id
        self._tx.event("run.started", run.cause, **run.key._asdict(), run_id=run.id)
        self.add(
            _START_RUN,
            id=run.id,
            job_id=run.key.job_id,
            partition=run.key.partition,
            definition_id=run.definition.id,
            attempt=run.attempt,
            state="running",
            cause=run.cause,
            origin=run.origin,
            recipe=run.recipe,
            mixed=run.mixed,
            replay=run.replay,
            unasked=run.unasked,
            cron_time=run.cron_time,
            queued_at=run.queued_at,
            started_at=run.started_at,
            figures={} if run.bytes_read is None else {"bytes_read": run.bytes_read},
        )
        self._run_versions(run.id, run.read, fact.causes, written=False)

    def _ended(self, fact: Ended) -> None:
        run, outcome = fact.run, fact.outcome
        started_at = outcome.started_at or min(run.started_at, outcome.ended_at)
        text = outcome.error or format_elapsed(outcome.ended_at - started_at)
        # A stream that is cancelled by a pause or a drain has a time too, but will not keep it.
        retry_at = None if outcome.ending == "cancelled" else fact.retry_at
        if retry_at is not None:
            text += f"; again in {format_elapsed(retry_at - outcome.ended_at)}"
        if fact.checked:
            check_results.save(
                self._tx, fact.checked, "write", run_id=run.id, job_id=run.key.job_id
            )
        self._tx.event(f"run.{outcome.ending}", text, **run.key._asdict(), run_id=run.id)
        self.add(
            _END_RUN,
            of=run.id,
            state=outcome.ending,
            started_at=started_at,
            ended_at=outcome.ended_at,
            exit_code=outcome.exit_code,
            error=outcome.error,
            figures=outcome.figures,
            worker=outcome.worker,
            retry_at=retry_at,
        )
        self._run_versions(run.id, fact.written, {}, written=True)

    def _waived(self, fact: Waived) -> None:
        dataset, text = (
            fact.dataset,
            f"version {fact.version} counts as good, on the word of {fact.by}",
        )
        self._tx.event("dataset.accepted", text, **self._about(dataset))
        check_results.accept_latest(self._tx, dataset.declared, dataset.partition.text, fact.by)

    def _versioned(self, fact: Versioned) -> None:
        about, version = self._about(fact.dataset), fact.version
        maker = "outside" if version.run_id is None else f"run {version.run_id}"
        event_id = self._tx.event(
            "dataset.changed",
            f"version {version.number}, from {maker}",
            **about,
            run_id=version.run_id,
        )
        self.add(
            _ADD_VERSION,
            **about,
            number=version.number,
            event_id=event_id,
            at=version.at,
            fingerprint=version.fingerprint,
            size_bytes=version.size_bytes,
            run_id=version.run_id,
        )

    def _run_versions(self, run_id: int, versions: Versions, causes: Causes, written: bool) -> None:
        for key, number in versions.items():
            name, partition = split_version_key(key)
            self.add(
                _ADD_RUN_VERSION,
                run_id=run_id,
                written=written,
                dataset_id=self._ids[name],
                partition=partition,
                number=number,
                is_cause=key in causes,
                cause_run=causes.get(key),
            )
