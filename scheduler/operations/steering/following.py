"""Seeing a stored request through: by waiting for the scheduler, or with none up, by leading."""

import logging
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Self, get_args

from sqlalchemy import Connection

from scheduler.core.definitions import Definition
from scheduler.core.records import Ending, Leader, TaskKey
from scheduler.core.requests import Answer, Cancel, Wish, Withdraw
from scheduler.engine.leadership import Lead
from scheduler.execution.local import has_ended
from scheduler.operations.notifications import dispatch
from scheduler.operations.pruning.duty import prune_if_due
from scheduler.operations.workspace import Workspace
from scheduler.store import history, memory, requests
from scheduler.store.history import Event

#: Events are read in batches, this far apart, so that reporting never slows the loop.
BATCH_S = 0.05

RUN_EVENTS = ("run.started", "run.deferred", *(f"run.{ending}" for ending in get_args(Ending)))

OnEvents = Callable[[Sequence[Event]], None]


class Leading:
    """An engine in a thread of this process. It gives up the lead when it ends."""

    def __init__(
        self, workspace: Workspace, lead: Lead, leader: Leader, until_request: int = 0
    ) -> None:
        # Most commands never lead.
        from scheduler.engine.loop import Engine
        from scheduler.operations.openlineage import sending as lineage_sender

        self.engine = Engine(lead, workspace.state_dir, workspace.settings, leader, until_request)
        self.ended = threading.Event()
        self._relay = lineage_sender.start(workspace.led(lead), leader)
        if leader.mode != "brief":
            dispatch.watch(workspace, self.ended)
        pool = ThreadPoolExecutor(1, thread_name_prefix="sched-engine")
        self._outcome: Future[None] = pool.submit(self._lead, lead)
        pool.shutdown(wait=False)

    def join(self) -> None:
        """Wait for the engine to end, and raise what it raised."""
        self._outcome.exception()
        if self._relay and (trouble := self._relay.close()):
            logging.getLogger(__name__).warning(
                "OpenLineage events wait for the next `sched up` or `sched run`: %s.", trouble
            )
        self._outcome.result()

    def _lead(self, lead: Lead) -> None:
        try:
            self.engine.run()
        finally:
            lead.release()
            self.ended.set()
            self.engine.stirred.set()


class Following:
    """With `slots`, it will run commands itself if it has to. Leaving lets them carry on."""

    def __init__(self, workspace: Workspace, request_id: int, slots: int | None = None) -> None:
        self._workspace = workspace
        self._request_id = request_id
        self._slots = slots
        self._last_event = request_id
        self._leading: Leading | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._leading:
            self._leading.engine.stop()
            self._leading.join()
        if self._slots and not error:
            prune_if_due(self._workspace)

    def answer(self, on_events: OnEvents | None = None) -> Answer:
        return self._answer_to(self._request_id, on_events)

    def withdraw(self, on_events: OnEvents | None = None) -> None:
        """Take the request back, and wait until the runs that only it asked for are gone."""
        withdrawal = ask(self._workspace, Withdraw(self._request_id), "Ctrl-C")
        self.outlast(self._answer_to(withdrawal, on_events).stopping, on_events)

    def outlast(self, run_ids: Collection[int], on_events: OnEvents | None = None) -> None:
        def are_over(connection: Connection) -> bool:
            return set(run_ids).isdisjoint(memory.live_run_ids(connection).values())

        self._slots = None
        self._wait(are_over, on_events, lambda: _any_ended(self._workspace, run_ids))

    def _answer_to(self, request_id: int, on_events: OnEvents | None) -> Answer:
        self._wait(lambda c: requests.answer_to(c, request_id) is not None, on_events)
        with self._workspace.store.read() as connection:
            answer = requests.answer_to(connection, request_id)
        return answer or Answer("stored")

    def _wait(
        self,
        is_over: Callable[[Connection], bool],
        on_events: OnEvents | None,
        needs_leader: Callable[[], bool] = lambda: True,
    ) -> None:
        while True:
            if self._leading and self._leading.ended.is_set():
                leading, self._leading = self._leading, None
                leading.join()
            with self._workspace.store.read() as connection:
                over = is_over(connection)
                events = (
                    history.events(connection, after_id=self._last_event, kinds=RUN_EVENTS)
                    if on_events
                    else []
                )
            if on_events:
                self._last_event = events[-1].id if events else self._last_event
                on_events(events)
            if self._leading:
                self._leading.ended.wait(2 * BATCH_S)
            elif over or self._is_unattended():
                return
            elif not (needs_leader() and self._lead()):
                time.sleep(BATCH_S if on_events else BATCH_S / 10)

    def _is_unattended(self) -> bool:
        leadership = self._workspace.leadership
        return not (leadership.is_open_to_commands or leadership.is_served())

    def _lead(self) -> bool:
        if not _may_lead(self._workspace) or not (lead := self._workspace.leadership.take()):
            return False
        leader = Leader(os.getpid(), "foreground" if self._slots else "brief", self._slots or 0)
        self._leading = Leading(self._workspace, lead, leader, self._request_id)
        return True


def ask(workspace: Workspace, wish: Wish, words: str) -> int:
    """Store a request and tell the scheduler. Returns its id."""
    with workspace.store.write(workspace.author) as tx:
        request_id = requests.add(tx, wish, words)
    workspace.ring()
    return request_id


def answer_to(workspace: Workspace, request_id: int) -> Answer:
    """Wait for a request that starts no command, and for the runs that it stops."""
    with Following(workspace, request_id) as following:
        answer = following.answer()
        following.outlast(answer.stopping)
    return answer


def record_ended_runs(workspace: Workspace) -> None:
    """With no scheduler up, a run that has ended would otherwise show as running."""
    if not _may_lead(workspace):
        return
    with workspace.store.read() as connection:
        live = memory.live_run_ids(connection).values()
    if _any_ended(workspace, live) and (lead := workspace.leadership.take()):
        Leading(workspace, lead, Leader(os.getpid(), "brief", 0)).join()


def stop_unwanted_streams(workspace: Workspace, definitions: Iterable[Definition]) -> None:
    """A scheduler stops a stream that is paused or removed. With none up, this does."""
    if _may_lead(workspace) and (
        keys := [TaskKey(d.job_id) for d in definitions if d.job.streaming]
    ):
        answer_to(workspace, ask(workspace, Cancel(tuple(keys)), "the end of a stream"))


def _may_lead(workspace: Workspace) -> bool:
    return workspace.leadership.is_open_to_commands and not workspace.is_led()


def _any_ended(workspace: Workspace, run_ids: Collection[int]) -> bool:
    return any(has_ended(workspace.state_dir, run_id) for run_id in run_ids)
