"""The roll of workers. Each keeps its row fresh, and with it all of its claims."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from scheduler.core.workers import WorkerState
from scheduler.store import tables as t
from scheduler.store.database import REVISION_NOW
from scheduler.store.server_clock import SERVER_NOW

#: The leader listens here, for results and for workers that come and go.
LEADER_CHANNEL = "sched_leader"
RESULTS, ROLL = "r", "w"
#: Workers listen here, for cancels and for the leader's word on their files.
WORKER_CHANNEL = "sched_workers"

_WORKER = t.workers.c
_ROLL = select(t.workers, SERVER_NOW - _WORKER.seen_at).order_by(_WORKER.name)
_LONGEST_RENEWAL_INTERVAL_S = 2.0
_RENEWALS_MISSED_BY_THE_SILENT = 3


class Enrolled(NamedTuple):
    name: str
    host: str
    pid: int
    queues: tuple[str, ...]
    slots: int
    timeout_s: float
    said: WorkerState
    shares_files: bool | None
    joined_at: float
    seen_at: float
    unseen_s: float

    @property
    def state(self) -> WorkerState:
        if self.unseen_s > _RENEWALS_MISSED_BY_THE_SILENT * renewal_interval_s(self.timeout_s):
            return "silent"
        if self.said == "draining" or self.shares_files:
            return self.said
        return "joining" if self.shares_files is None else "no workspace"


class Renewed(NamedTuple):
    shares_files: bool | None
    revision: str


def renewal_interval_s(timeout_s: float) -> float:
    return min(_LONGEST_RENEWAL_INTERVAL_S, timeout_s / 9)


def roll(connection: Connection) -> list[Enrolled]:
    return [Enrolled(*row) for row in connection.execute(_ROLL)]


def enrol(connection: Connection, **worker: Any) -> None:
    times = {"joined_at": SERVER_NOW, "seen_at": SERVER_NOW}
    connection.execute(insert(t.workers).values(**worker, **times, state="joining"))


def renew(connection: Connection, name: str, state: WorkerState) -> Renewed | None:
    """None if the leader has given the worker up."""
    renewal = update(t.workers).where(_WORKER.name == name).values(state=state, seen_at=SERVER_NOW)
    row = connection.execute(renewal.returning(_WORKER.shares_files, REVISION_NOW)).first()
    return Renewed(*row) if row else None


def leave(connection: Connection, name: str) -> None:
    connection.execute(delete(t.workers).where(_WORKER.name == name))


def dismiss(connection: Connection, worker: Enrolled) -> bool:
    """False if it has been seen again since."""
    is_as_it_was = (_WORKER.name == worker.name, _WORKER.seen_at == worker.seen_at)
    return bool(connection.execute(delete(t.workers).where(*is_as_it_was)).rowcount)


def note_files(connection: Connection, names: Collection[str], *, are_shared: bool) -> None:
    noting = update(t.workers).where(_WORKER.name.in_(names)).values(shares_files=are_shared)
    connection.execute(noting)


def store_identity(connection: Connection) -> str:
    """It stays when a replica is promoted, and differs in a store that a backup was restored to."""
    found = connection.exec_driver_sql(
        "SELECT to_hex(system_identifier) || '-' || oid || '-' || 'claims'::regclass::oid "
        "FROM pg_control_system(), pg_database WHERE datname = current_database()"
    )
    return str(found.scalar_one())
