"""The figures that monitoring asks for."""

from collections import Counter

from msgspec import Struct

from scheduler.core.reasons import STATES
from scheduler.operations import service, workers
from scheduler.operations.access import needs
from scheduler.operations.catalog.freshness.reporting import Freshness, standings
from scheduler.operations.naming import Filter
from scheduler.operations.reports.overview import overview
from scheduler.operations.workers import QueueRecord, WorkerRecord
from scheduler.operations.workspace import Workspace
from scheduler.store import tallies


class Metrics(Struct, frozen=True):
    leading: bool
    slots: int
    events: int
    #: These three count by state.
    runs: dict[str, int]
    jobs: dict[str, int]
    tasks: dict[str, int]
    #: Each job's name, owner and state.
    job_states: list[tuple[str, str, str]]
    #: By job, when its last successful run ended and how many seconds it took.
    last_successes: dict[str, tuple[float, float]]
    freshness: list[Freshness]
    workers: list[WorkerRecord]
    #: Empty unless commands run on workers.
    queues: list[QueueRecord]


@needs("viewer")
def metrics(workspace: Workspace) -> Metrics:
    jobs, condition = overview(workspace), service.condition(workspace)
    with workspace.store.read() as connection:
        runs, last_successes = tallies.endings(connection), tallies.last_successes(connection)
    job_states = Counter(job.state for job in jobs)
    return Metrics(
        leading=condition.state in ("up", "draining"),
        slots=condition.slots,
        events=workspace.store.counters().last_event,
        runs=runs,
        jobs={state: job_states[state] for state in STATES},
        tasks={s: sum(job.counts.get(s, 0) for job in jobs) for s in STATES if s != "ok"},
        job_states=[(job.name, job.owner, job.state) for job in jobs],
        last_successes=last_successes,
        freshness=standings(workspace, Filter()),
        workers=workers.listed(workspace),
        queues=workers.queues(workspace) if condition.has_workers else [],
    )
