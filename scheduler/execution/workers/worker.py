"""A worker: it claims the runs that it hears of, hands them to its keeper, and reports their ends.

One thread does all but listen to the broker, however many slots there are.
"""

import os
import select
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from sqlalchemy import Connection

from scheduler.core.errors import RefusedError, StoreError
from scheduler.core.workers import WorkerState
from scheduler.execution.adoption import stop_orphans
from scheduler.execution.assignments import Assignment
from scheduler.execution.environment import Environment
from scheduler.execution.local import LocalExecutor
from scheduler.execution.protocol import Exit, Lease
from scheduler.execution.revalidation import revalidate
from scheduler.execution.workers import results
from scheduler.execution.workers.broker import Broker, Intake
from scheduler.execution.workers.enrolment import Enrolment, Terms
from scheduler.store import claims, declared, workers
from scheduler.store.database import counters_in
from scheduler.store.postgres import Listener, PostgresStore
from scheduler.store.tables import REVISION

_STORE_RETRY_S = 0.25
_REPORT_RETRY_S = 0.05

#: Given the worker's name, its state, and what has gone wrong if anything has.
OnChange = Callable[[str, WorkerState, str | None], None]


class Worker:
    def __init__(
        self,
        store: PostgresStore,
        state_dir: Path,
        broker_url: str,
        terms: Terms,
        log_limit_bytes: int,
        on_change: OnChange,
    ) -> None:
        self._store = store
        self._state_dir = state_dir
        self._root = str(state_dir.parent)
        self._broker_url = broker_url
        self._terms = terms
        self._on_change = on_change
        self._enrolment = Enrolment(store, state_dir, terms)
        self._executor = LocalExecutor(state_dir, log_limit_bytes)
        self._listener: Listener | None = None
        self._listener_fd: int | None = None
        self._woken, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        #: By run: whether it takes a slot.
        self._running: dict[int, bool] = {}
        self._unreported: dict[int, Exit] = {}
        self._definition_event = -1
        self._renew_at_s = 0.0
        self._stops = self._stops_heeded = 0
        self._store_trouble: str | None = None
        self._told: object = None

    def stop(self) -> None:
        """Drain, or if it is doing so, stop its commands. Safe from signal handlers."""
        self._stops += 1
        self._wake()

    def run(self) -> None:
        with ExitStack() as cleanup:
            for each in (self._woken, self._waker, self._executor):
                cleanup.callback(each.close)
            cleanup.callback(self._hang_up)
            with self._store.connect() as connection:
                broker = Broker(self._broker_url, workers.store_identity(connection))
                claimed = [row.run_id for row in claims.live(connection) if row.worker]
            stop_orphans(self._state_dir, claimed)
            intake = Intake(broker, self._terms.queues, self._wake)
            self._intake = cleanup.enter_context(closing(intake))
            self._executor.warm_up()
            self._turn()
            while not self._is_done:
                self._wait()
                self._turn()
            with suppress(StoreError), self._store.connect() as connection:
                self._reconcile(connection)
                self._report(connection)
                if not self._unreported:
                    self._enrolment.leave(connection)
        if self._enrolment.refusal:
            raise RefusedError(self._enrolment.refusal)

    @property
    def _state(self) -> WorkerState:
        if self._stops or self._enrolment.refusal:
            return "draining"
        if not self._enrolment.shares_files:
            return "joining" if self._enrolment.shares_files is None else "no workspace"
        return "ready" if self._intake.trouble is None else "no broker"

    @property
    def _is_done(self) -> bool:
        # With the store away for long, the leader finds the results in their files.
        may_leave = not self._unreported or self._stops > 1 or self._enrolment.has_lapsed
        return self._state == "draining" and not self._running and may_leave

    def _turn(self) -> None:
        for result in self._executor.poll():
            del self._running[result.run_id]
            self._unreported[result.run_id] = result
        heard_of = self._intake.take()
        try:
            self._talk_to_store(heard_of)
            self._store_trouble = None
        except StoreError as error:
            self._hang_up()
            self._store_trouble, self._renew_at_s = f"cannot reach the store: {error}", 0
        self._heed_stops()
        self._intake.allow(self._room)
        self._tell()

    def _tell(self) -> None:
        trouble = self._store_trouble
        if not trouble and (unheard := self._intake.trouble):
            trouble = f"cannot reach the broker: {unheard}. Check it and SCHED_BROKER_URL."
        news = self._enrolment.name, self._state, trouble
        if news != self._told:
            self._told = news
            self._on_change(*news)

    @property
    def _room(self) -> int:
        is_taking = self._state == "ready" and not self._store_trouble
        return self._terms.slots - sum(self._running.values()) if is_taking else 0

    def _talk_to_store(self, heard_of: Sequence[int]) -> None:
        self._listener = self._listener or self._store.listen(workers.WORKER_CHANNEL)
        is_due = bool(self._listener.hear()) or time.monotonic() >= self._renew_at_s
        self._listener_fd = self._listener.fileno()
        if not (is_due or heard_of or self._unreported or self._state != self._enrolment.said):
            return
        with self._store.connect() as connection:
            while is_due or self._state != self._enrolment.said:
                self._renew(connection)
                is_due = False
            if heard_of and self._state == "ready":
                self._claim(connection, heard_of)
            self._intake.allow(self._room)
            self._report(connection)

    def _renew(self, connection: Connection) -> None:
        self._renew_at_s = time.monotonic() + workers.renewal_interval_s(self._terms.timeout_s)
        while not self._enrolment.renew(connection, self._state):
            self._definition_event = -1  # it may have been away for an upgrade
        self._reconcile(connection)

    def _reconcile(self, connection: Connection) -> None:
        """Bring the keeper in line with the claims that the store has."""
        held = claims.held_by(connection, self._enrolment.name)
        if self._stops < 2:
            self._executor.renew(list(held), self._enrolment.lease)
        if disowned := [run_id for run_id in self._running if run_id not in held]:
            self._executor.renew(disowned, Lease(0, self._enrolment.lease.grace_s))
        for run_id, is_cancelled in held.items():
            if run_id in self._running:
                if is_cancelled:
                    self._executor.cancel(run_id)
            elif run_id not in self._unreported:  # the answer to its claim never came
                self._unreported[run_id] = Exit.without_status(run_id, "deferred")
        for run_id in self._unreported.keys() - held.keys():
            # Its files are the leader's to read and remove.
            del self._unreported[run_id]

    def _claim(self, connection: Connection, run_ids: Sequence[int]) -> None:
        name, queues = self._enrolment.name, self._terms.queues
        for as_of, text in claims.claim(connection, name, run_ids, queues, REVISION):
            if as_of > self._definition_event:
                self._read_definitions()
            assignment = Assignment.from_text(text).moved_to(self._root)
            for path in assignment.input_paths():
                revalidate(path)
            self._running[assignment.run_id] = not assignment.definition.job.streaming
            lease = self._enrolment.lease
            self._executor.start(assignment, None, lease.until_s, lease)

    def _read_definitions(self) -> None:
        with self._store.read() as connection:
            event = counters_in(connection).last_definition_event
            environment = Environment(
                declared.load(connection), self._root, os.environ, is_worker=True
            )
        self._executor.follow_definitions(environment)
        self._definition_event = event

    def _report(self, connection: Connection) -> None:
        if self._unreported:
            texts = {run_id: results.write(each) for run_id, each in self._unreported.items()}
            channel = self._store.scoped(workers.LEADER_CHANNEL)
            for run_id in claims.report(connection, self._enrolment.name, texts, channel):
                del self._unreported[run_id]
                self._executor.forget(run_id)

    def _heed_stops(self) -> None:
        stops = max(self._stops, bool(self._enrolment.refusal))
        if stops == self._stops_heeded:
            return
        self._stops_heeded = stops
        for run_id, takes_slot in self._running.items():
            if not takes_slot:
                self._executor.cancel(run_id)  # a stream never ends, and restarts elsewhere
        if stops > 1:
            self._executor.renew(list(self._running), Lease(0, self._enrolment.lease.grace_s))

    def _wait(self) -> None:
        waits = [_STORE_RETRY_S if self._store_trouble else self._renew_at_s - time.monotonic()]
        if (poll_s := self._executor.poll_interval_s) is not None:
            waits.append(poll_s)
        if self._unreported and not self._store_trouble:
            waits.append(_REPORT_RETRY_S)
        sources = (self._woken.fileno(), self._listener_fd, self._executor.fileno())
        readable, _, _ = select.select(list(filter(None, sources)), [], [], max(0, min(waits)))
        if self._woken.fileno() in readable:
            self._woken.recv(65536)

    def _wake(self) -> None:
        with suppress(OSError):  # full, and so awake already; or closed
            self._waker.send(b"!")

    def _hang_up(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = self._listener_fd = None
