"""Starting and stopping the scheduler."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Literal

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.records import Leader
from scheduler.engine import leadership
from scheduler.operations.access import needs
from scheduler.operations.following import BATCH_S, Leading, OnEvents
from scheduler.operations.steward import Steward
from scheduler.operations.workspace import Workspace
from scheduler.store import history, memory

#: `sched down` tries the same lock for an instant, which is not another scheduler.
_LOCK_PATIENCE_S = 0.5


class Condition(Struct, frozen=True):
    #: "foreground" is a command such as `sched run`, which starts only what it was asked for.
    state: Literal["up", "draining", "foreground", "absent"]
    slots: int


class Service:
    """A scheduler that is watching."""

    def __init__(self, workspace: Workspace, leading: Leading, url: str | None, since: int) -> None:
        self.url = url
        self.stop = leading.engine.stop
        self.has_stopped = leading.ended.is_set
        self._workspace = workspace
        self._leading = leading
        self._last_event = since

    def report(self, on_events: OnEvents) -> None:
        """Pass on what happens, until the scheduler is stopped."""
        stirred, ended = self._leading.engine.stirred, False
        while not ended:
            stirred.wait()
            self._leading.ended.wait(BATCH_S)
            stirred.clear()
            ended = self._leading.ended.is_set()
            with self._workspace.store.read() as connection:
                events = history.events(connection, after_id=self._last_event)
            if events:
                self._last_event = events[-1].id
                on_events(events)


@contextmanager
def up(
    workspace: Workspace,
    slots: int,
    serving: Callable[[], AbstractContextManager[str | None]],
    on_waiting: Callable[[str | None], None],
) -> Iterator[Service]:
    """Lead the workspace. `serving` runs the server and gives its URL."""
    with workspace.store.read() as connection:
        last, since = memory.leader(connection), history.last_event_id(connection)
    service_lock = leadership.take_service(workspace.state_dir, _LOCK_PATIENCE_S)
    if service_lock is None:
        process = f" (process {last.pid})" if last and last.mode == "up" else ""
        raise RefusedError(
            f"{workspace.root}: a scheduler is already up{process}. Stop it with `sched down`."
        )
    try:
        with serving() as url:
            if not (lock := leadership.take_lead(workspace.state_dir)):
                on_waiting(url)
            while not (lock := lock or leadership.take_lead(workspace.state_dir)):
                time.sleep(BATCH_S)
            leading = Leading(workspace, lock, Leader(os.getpid(), "up", slots, url))
            try:
                leading.engine.stirred.wait()
                if leading.engine.ready:
                    with closing(Steward(workspace)):
                        yield Service(workspace, leading, url, since)
            finally:
                leading.engine.stop()
                leading.join()
    finally:
        service_lock.release()


def down(workspace: Workspace, *, drain: bool) -> bool:
    """Stop the scheduler and wait until it has gone. False if none was up."""
    was_up = False
    while not (lock := leadership.take_service(workspace.state_dir)):
        was_up = True
        ask_to_stop(workspace, drain=drain)
        time.sleep(BATCH_S)
    lock.release()
    return was_up


@needs("admin")
def ask_to_stop(workspace: Workspace, *, drain: bool) -> None:
    leadership.ring(workspace.state_dir, leadership.DRAIN if drain else leadership.STOP)


@needs("viewer")
def condition(workspace: Workspace) -> Condition:
    with workspace.store.read() as connection:
        leader = memory.leader(connection)
    if not leader or leader.mode == "brief" or not workspace.is_led():
        return Condition("absent", 0)
    return Condition("draining" if leader.draining else leader.mode, leader.slots)
