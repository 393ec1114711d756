"""Starting and stopping the scheduler."""

import errno
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from typing import Literal, Protocol

from msgspec import Struct

from scheduler.core.errors import RefusedError, StoreError
from scheduler.core.records import Leader
from scheduler.engine.file_lead import ring_fifo
from scheduler.engine.leadership import DRAIN, STOP, Lead, Post, TakenError, TermOverError
from scheduler.operations.access import needs
from scheduler.operations.pruning.duty import publish_settings
from scheduler.operations.steering.following import BATCH_S, Leading
from scheduler.operations.upkeep import Upkeep
from scheduler.operations.workspace import Workspace
from scheduler.store import history, memory, restored
from scheduler.store.history import Event

RESTORED = (
    "The workspace is paused since it was restored, and sends no notifications. "
    "Go on with `sched resume --all`."
)

_STANDBY_INTERVAL_S = 0.25
#: Between tries at a store that is out of order.
_RETRY_INTERVAL_S = 1.0
_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT)

_State = Literal["up", "draining", "foreground", "absent"]


class Condition(Struct, frozen=True):
    #: "foreground" is a command such as `sched run`, which starts only what it was asked for.
    state: _State
    slots: int
    #: Whether the workspace is still paused after a restore.
    restored: bool = False
    #: Whether commands run on workers, whose slots those are.
    has_workers: bool = False


class Audience(Protocol):
    """Whoever started the scheduler."""

    def waiting(self, url: str | None) -> None: ...

    def ready(self, url: str | None) -> None: ...

    def happened(self, events: list[Event]) -> None: ...

    def troubled(self, problem: str) -> None: ...


class Service:
    """`sched up`. It leads term after term, each begun afresh from the store as after a crash."""

    def __init__(self, workspace: Workspace, slots: int, audience: Audience) -> None:
        self._workspace = workspace
        self._slots = slots
        self._audience = audience
        self._stopping = threading.Event()
        self._leading: Leading | None = None
        self._url: str | None = None
        self._problem: str | None = None

    @property
    def is_leaving(self) -> bool:
        return self._stopping.is_set() or bool(self._leading and self._leading.ended.is_set())

    def stop(self) -> None:
        """Safe from signal handlers."""
        self._stopping.set()
        if leading := self._leading:
            leading.engine.stop()

    def run(self, serving: Callable[[], AbstractContextManager[str | None]]) -> None:
        """Until it is stopped. `serving` runs the server and gives its URL."""
        self._workspace.settings.require_celery()
        with self._workspace.store.read() as connection:
            last = memory.leader(connection)
        try:
            with self._workspace.leadership.post() as post, serving() as self._url:
                while not self._stopping.is_set():
                    self._serve_a_term(post)
        except TakenError:
            process = f" (process {last.pid})" if last and last.mode == "up" else ""
            raise RefusedError(
                f"{self._workspace.root}: a scheduler is already up{process}. "
                "Stop it with `sched down`."
            ) from None

    def _serve_a_term(self, post: Post) -> None:
        try:
            if lead := self._await_lead(post):
                self._lead(post, lead)
            self._stopping.set()
        except (StoreError, TermOverError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _OUT_OF_SPACE:
                raise
            if str(error) != self._problem:
                self._audience.troubled(str(error))
            self._problem = str(error)
            time.sleep(_RETRY_INTERVAL_S)

    def _await_lead(self, post: Post) -> Lead | None:
        wait_s = 0.0
        while not (post.is_dismissed(wait_s) or self._stopping.is_set()):
            # While the store was out of reach, a later release may have upgraded it.
            if self._problem:
                self._workspace.opener.open()
            if lead := self._workspace.leadership.take():
                return lead
            if not wait_s:
                self._audience.waiting(self._url)
            wait_s, self._problem = _STANDBY_INTERVAL_S, None
        return None

    def _lead(self, post: Post, lead: Lead) -> None:
        leader = Leader(os.getpid(), "up", self._slots, self._url, host=socket.gethostname())
        try:
            publish_settings(self._workspace.led(lead))
            since = lead.store.counters().last_event
            leading = self._leading = Leading(self._workspace, lead, leader)
        except BaseException:
            lead.release()
            raise
        try:
            leading.engine.stirred.wait()
            if leading.engine.ready and not self._stopping.is_set():
                self._problem = None
                with closing(Upkeep(self._workspace.led(lead))):
                    self._audience.ready(self._url)
                    self._report(post, leading, since)
        finally:
            leading.engine.stop()
            leading.join()

    def _report(self, post: Post, leading: Leading, last_event: int) -> None:
        stirred, ended = leading.engine.stirred, False
        while not ended:
            stirred.wait()
            leading.ended.wait(BATCH_S)
            stirred.clear()
            ended = leading.ended.is_set()
            with suppress(StoreError):  # the engine meets the same trouble, if it lasts
                post.is_dismissed(0)  # it hears every ring too, and must not let them pile up
                with self._workspace.store.read() as connection:
                    events = history.events(connection, after_id=last_event)
                last_event = events[-1].id if events else last_event
                self._audience.happened(events)


def down(workspace: Workspace, *, drain: bool) -> bool:
    """Stop the scheduler, and any that stand by, and wait until they have gone. False if none."""
    was_up = False
    try:
        while workspace.leadership.is_served():
            was_up = True
            ask_to_stop(workspace, drain=drain)
            time.sleep(BATCH_S)
    except StoreError as error:
        if not _stop_on_this_machine(workspace, drain=drain):
            raise
        raise StoreError(
            f"the scheduler on this machine has stopped, but no other can be reached: {error}"
        ) from None
    return was_up


def _stop_on_this_machine(workspace: Workspace, *, drain: bool) -> bool:
    was_up = False
    while ring_fifo(workspace.state_dir, DRAIN if drain else STOP):
        was_up = True
        time.sleep(BATCH_S)
    return was_up


@needs("admin")
def ask_to_stop(workspace: Workspace, *, drain: bool) -> None:
    workspace.leadership.ring(DRAIN if drain else STOP)


@needs("viewer")
def condition(workspace: Workspace) -> Condition:
    with workspace.store.read() as connection:
        leader, is_restored = memory.leader(connection), bool(restored.pause(connection))
    if not leader or leader.mode == "brief" or not workspace.is_led():
        return Condition("absent", 0, is_restored)
    state: _State = "draining" if leader.draining else leader.mode
    return Condition(state, leader.slots, is_restored, leader.staffing is not None)
