"""Workers: being one, and listing them."""

from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from scheduler.core import reasons
from scheduler.core.errors import RefusedError
from scheduler.core.workers import WorkerState
from scheduler.operations.access import needs
from scheduler.operations.workspace import Workspace
from scheduler.store import claims, workers
from scheduler.store.history import moment
from scheduler.store.migrations import revision_of
from scheduler.store.tables import REVISION

if TYPE_CHECKING:
    from scheduler.execution.workers.worker import OnChange, Worker


class WorkerRecord(Struct, frozen=True):
    name: str
    host: str
    pid: int
    state: WorkerState
    queues: tuple[str, ...]
    slots: int
    in_use: int
    joined_at: datetime
    last_seen_at: datetime
    #: How long ago that was, by the database's clock.
    unseen_s: float


class QueueRecord(Struct, frozen=True):
    name: str
    jobs: int
    #: Those that are ready, and their slots, which they may share with other queues.
    workers: int
    slots: int
    #: If it has no such worker, the command that starts one.
    remedy: str | None


@needs("viewer")
def listed(workspace: Workspace) -> list[WorkerRecord]:
    """Those that have neither left nor been given up."""
    if not workspace.store.is_shared:
        return []
    with workspace.store.read() as connection:
        roll, in_use = workers.roll(connection), claims.slots_in_use(connection)
    return [
        WorkerRecord(
            *(each.name, each.host, each.pid, each.state, each.queues, each.slots),
            in_use=in_use.get(each.name, 0),
            joined_at=moment(each.joined_at),
            last_seen_at=moment(each.seen_at),
            unseen_s=round(max(each.unseen_s, 0), 3),
        )
        for each in roll
    ]


@needs("viewer")
def queues(workspace: Workspace) -> list[QueueRecord]:
    """Those that a job or a worker names."""
    jobs = Counter(definition.job.queue for definition in workspace.definitions().jobs.values())
    every, found = listed(workspace), []
    for name in sorted({*jobs, *(queue for each in every for queue in each.queues)}):
        slots = [each.slots for each in every if each.state == "ready" and name in each.queues]
        remedy = None if slots else reasons.command(*reasons.starting_a_worker(name))
        found.append(QueueRecord(name, jobs[name], len(slots), sum(slots), remedy))
    return found


def new_worker(
    workspace: Workspace, queues: tuple[str, ...], slots: int, on_change: "OnChange"
) -> "Worker":
    settings = workspace.settings
    if not settings.broker_url:
        raise RefusedError(
            "a worker needs a broker and a PostgreSQL store. "
            "Set SCHED_BROKER_URL and SCHED_DATABASE_URL, as for the scheduler."
        )
    settings.require_celery()
    # Only a scheduler or a person upgrades the store, and never a machine that was updated early.
    if revision_of(workspace.opener.check()) not in (None, REVISION):
        raise RefusedError(
            f"{workspace.opener.store.name}: this store is of another release of sched. "
            "Install the scheduler's release here, or upgrade the scheduler first."
        )
    from scheduler.execution.workers.enrolment import Terms
    from scheduler.execution.workers.worker import Worker
    from scheduler.store.postgres import PostgresStore

    assert isinstance(workspace.store, PostgresStore)
    terms = Terms(queues, slots, settings.worker_timeout_s)
    return Worker(
        workspace.store,
        workspace.state_dir,
        settings.broker_url,
        terms,
        settings.log_limit_bytes,
        on_change,
    )
