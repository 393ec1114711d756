"""Where a leader's commands run: on its own machine, or with a broker, on workers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from scheduler.core.workers import Staffing, Vacancies
from scheduler.engine.settings import Settings
from scheduler.execution.adoption import POLL_INTERVAL_S
from scheduler.execution.assignments import Assignment
from scheduler.execution.environment import Environment
from scheduler.execution.executor import Executor
from scheduler.execution.live import LiveFolder
from scheduler.execution.local import LocalExecutor
from scheduler.execution.protocol import Exit
from scheduler.store import claims, memory
from scheduler.store.database import Store, Transaction


def executor_for(store: Store, state_dir: Path, settings: Settings) -> Executor:
    local = LocalExecutor(state_dir, settings.log_limit_bytes)
    if not store.is_shared:
        return local
    with store.read() as connection:
        live = set(memory.live_run_ids(connection).values())
        offered = live.intersection(row.run_id for row in claims.live(connection))
    if not (settings.broker_url or offered):
        return local

    from scheduler.execution.workers.dispatcher import Dispatcher
    from scheduler.store.postgres import PostgresStore

    assert isinstance(store, PostgresStore)
    remote = Dispatcher(store, state_dir, settings.broker_url)
    if not settings.broker_url:
        return Handover(local, remote, offered)
    begun = set(filter(LiveFolder(str(state_dir)).is_claimed, live - offered))
    return Handover(remote, local, begun) if begun else remote


class Handover:
    """After `broker_url` was set or unset: the other executor sees out the runs that it began."""

    can_launch_ahead = False

    def __init__(self, new: Executor, old: Executor, old_runs: set[int]) -> None:
        self._new = new
        self._old = old
        self._old_runs = old_runs

    def warm_up(self) -> None:
        self._new.warm_up()

    def adopt(self, run_id: int) -> bool:
        return self._of(run_id).adopt(run_id)

    def sweep(self, is_over: Callable[[int], bool]) -> None:
        self._new.sweep(is_over)

    def follow_definitions(self, environment: Environment) -> None:
        self._new.follow_definitions(environment)
        self._old.follow_definitions(environment)

    def record(self, tx: Transaction, starting: Sequence[Assignment], ended: Sequence[int]) -> None:
        self._new.record(tx, starting, ended)
        self._old.record(tx, (), [run_id for run_id in ended if run_id in self._old_runs])

    def start(self, assignment: Assignment, slots: int | None, not_after_s: float | None) -> None:
        self._of(assignment.run_id).start(assignment, slots, not_after_s)

    def cancel(self, run_id: int) -> None:
        self._of(run_id).cancel(run_id)

    def poll(self) -> list[Exit]:
        return self._new.poll() + self._old.poll()

    def forget(self, run_id: int) -> None:
        self._of(run_id).forget(run_id)
        self._old_runs.discard(run_id)

    def close(self) -> None:
        self._new.close()
        self._old.close()

    def fileno(self) -> int | None:
        return self._new.fileno()

    def vacancies(self) -> Vacancies | None:
        return self._new.vacancies()

    @property
    def staffing(self) -> Staffing | None:
        return self._new.staffing

    @property
    def poll_interval_s(self) -> float | None:
        own_s = self._new.poll_interval_s
        if not self._old_runs:
            return own_s
        return POLL_INTERVAL_S if own_s is None else min(own_s, POLL_INTERVAL_S)

    @property
    def has_to_record(self) -> bool:
        return self._new.has_to_record or self._old.has_to_record

    @property
    def busy(self) -> bool:
        return self._new.busy or self._old.busy

    def _of(self, run_id: int) -> Executor:
        return self._old if run_id in self._old_runs else self._new
