"""The verdicts. They go by the files and the commands' own ledger wherever those can tell."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.faults.ledger import Entry
from benchmarks.faults.pipeline import HOUR_S, TICK_S, output_of, text_of
from tests.servers import execute

#: Each finds rows only if the store contradicts itself.
_CONTRADICTIONS = {
    "its events have gaps": "SELECT 1 FROM workspace "
    "WHERE last_event != (SELECT count(*) FROM events)",
    "a run is beyond its counter": "SELECT runs.id FROM runs, workspace WHERE runs.id > last_run",
    "a dataset's versions have gaps": "SELECT dataset_id FROM versions GROUP BY dataset_id "
    "HAVING max(number) != count(*)",
    "a version comes from a run that did not succeed": "SELECT id FROM versions "
    "JOIN runs ON id = run_id WHERE state != 'succeeded'",
    "an output was taken for an outside change": "SELECT name FROM versions "
    "JOIN datasets ON id = dataset_id WHERE run_id IS NULL AND name LIKE 'out/%'",
}
_AMCHECK = (
    "CREATE EXTENSION IF NOT EXISTS amcheck",
    "SELECT bt_index_check(c.oid, true) FROM pg_class c JOIN pg_am a ON a.oid = relam "
    "WHERE relnamespace = 'public'::regnamespace AND amname = 'btree'",
    "SELECT msg FROM pg_class c, verify_heapam(c.oid) "
    "WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'",
)


@dataclass
class Evidence:
    root: Path
    store_url: str
    ledger: Sequence[Entry]
    #: The text of each output after a build from scratch.
    expected: Mapping[str, str]
    #: The cron times between these two are owed.
    period: tuple[float, float]

    def rows(self, *statements: str) -> list[Any]:
        return list(execute(self.store_url, *statements))


def unfinished(evidence: Evidence) -> Iterator[str]:
    """What has yet to happen. It is lost if it never does."""
    for path, text in evidence.expected.items():
        if text_of(evidence.root / path) != text:
            yield f"output differs from a build from scratch: {path}"
    yield from _lost_requests(evidence)
    yield from _lost_cron_times(evidence)
    last_runs = "SELECT max(id) FROM runs GROUP BY job_id, partition"
    for run, state in evidence.rows(
        f"SELECT id, state FROM runs WHERE state != 'succeeded' AND id IN ({last_runs})"
    ):
        yield f"run left {state}: {run}"


def violations(evidence: Evidence) -> Iterator[str]:
    """What must never happen."""
    for entry in evidence.ledger:
        if entry.what == "overlapped":
            yield f"task ran twice at once: {entry.subject}, run {entry.run}"
        elif entry.what == "tore":
            yield f"torn read: {entry.detail} by run {entry.run}"
        elif entry.what == "died":
            yield f"process ended by itself: {entry.subject}, {entry.detail}"
    yield from _repeats(evidence.ledger)
    yield from _misrecorded_runs(evidence)
    yield from _damage(evidence)


def litter(root: Path) -> Iterator[str]:
    """What is left of runs once all have ended."""
    for path in (*root.glob("**/.sched-run-*"), *root.glob(".sched/live/[0-9]*")):
        yield f"file left over: {path.relative_to(root)}"


def _lost_requests(evidence: Evidence) -> Iterator[str]:
    asked_at, began_at, last_success_at = {}, {}, {}
    for position, entry in enumerate(evidence.ledger):
        if entry.what == "asked":
            asked_at[entry.detail] = position
        elif entry.what == "began":
            began_at[entry.run] = position
        elif entry.what == "succeeded":
            last_success_at[entry.subject] = began_at[entry.run]
    for entry in evidence.ledger:
        if entry.what != "accepted":
            continue
        task, path = entry.subject, evidence.root / entry.subject.replace("@", "/")
        has_run = last_success_at.get(task, -1) > asked_at[entry.detail]
        if not has_run or ("@" in task and text_of(path) != output_of(task)):
            yield f"accepted request lost: number {entry.detail}, for {task}"
    for (request,) in evidence.rows("SELECT id FROM requests WHERE answer IS NULL"):
        yield f"request left unanswered: {request}"


def _lost_cron_times(evidence: Evidence) -> Iterator[str]:
    for at in _times(evidence.period, HOUR_S):
        hour = f"{datetime.fromtimestamp(at - HOUR_S, UTC):%Y-%m-%dT%H}"
        if text_of(evidence.root / "hourly" / hour) != output_of(f"hourly@{hour}"):
            yield f"cron time lost: hourly for {hour}"
    # A plain job's command is not told its time, so only the store knows.
    ticks = "SELECT cron_time FROM runs JOIN jobs ON jobs.id = job_id WHERE name = 'tick'"
    struck = {at for (at,) in evidence.rows(ticks)}
    for at in sorted(set(_times(evidence.period, TICK_S)) - struck):
        yield f"cron time lost: tick at {datetime.fromtimestamp(at, UTC)}"


def _times(period: tuple[float, float], interval_s: int) -> range:
    return range((int(period[0]) // interval_s + 1) * interval_s, int(period[1]), interval_s)


def _repeats(ledger: Sequence[Entry]) -> Iterator[str]:
    begun = Counter(entry.run for entry in ledger if entry.what == "began")
    yield from (f"run began twice: {run}" for run, times in begun.items() if times > 1)
    # While only schedulers are killed, each command ends by itself, and once for what it reads.
    done: set[tuple[str, str, str]] = set()
    unended: set[str] = set()
    is_gentle = False
    for entry in ledger:
        if entry.what == "round":
            yield from (f"killing a scheduler ended a command: run {run}" for run in unended)
            is_gentle, unended = entry.subject == "schedulers", set()
        elif entry.what == "began" and is_gentle and entry.subject != "tick":
            unended.add(entry.run)
        elif entry.what in ("succeeded", "failed"):
            work = entry.what, entry.subject, entry.detail
            if work in done and entry.run in unended:
                yield f"killing a scheduler repeated a command: {entry.subject}, run {entry.run}"
            done.add(work)
            unended.discard(entry.run)


def _misrecorded_runs(evidence: Evidence) -> Iterator[str]:
    states = {str(run): state for run, state in evidence.rows("SELECT id, state FROM runs")}
    begun = {entry.run for entry in evidence.ledger if entry.what == "began"}
    yield from (f"command ran without a record: run {run}" for run in begun - states.keys())
    succeeded = {entry.run for entry in evidence.ledger if entry.what == "succeeded"}
    last = max(map(int, begun), default=0)  # later ones came after the ledger was read
    for run, state in states.items():
        if state == "succeeded" and run not in succeeded and int(run) < last:
            yield f"success recorded for a command that had none: run {run}"
    twice = "SELECT cron_time FROM runs GROUP BY job_id, cron_time HAVING count(cron_time) > 1"
    yield from (f"cron time ran twice: {at}" for (at,) in evidence.rows(twice))


def _damage(evidence: Evidence) -> Iterator[str]:
    if evidence.store_url.startswith("sqlite"):
        found = evidence.rows("PRAGMA integrity_check") + evidence.rows("PRAGMA foreign_key_check")
    else:
        found = evidence.rows(*_AMCHECK)
    yield from (f"store is damaged: {row}" for row in found if tuple(row) != ("ok",))
    for words, query in _CONTRADICTIONS.items():
        if rows := evidence.rows(query):
            yield f"store is damaged: {words}: {rows[:5]}"
