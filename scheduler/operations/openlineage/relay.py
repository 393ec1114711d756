"""Passing events on to the outside, from a stored cursor: in order, and each at least once."""

import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from filelock import FileLock

from scheduler.core.errors import StoreError
from scheduler.operations import redelivery
from scheduler.operations.workspace import Workspace
from scheduler.store import cursors, history, restored
from scheduler.store.history import Event

LOOK_INTERVAL_S = 0.2

_BATCH = 100
#: One who leaves waits for so long without a delivery, and for so long in all.
_PATIENCE_S = (3.0, 15.0)


class UndeliveredError(Exception):
    """It is tried again."""


class ReceiverError(UndeliveredError):
    """Either the receiver or the event is at fault."""


class RejectedError(Exception):
    """The receiver will never take it."""


#: Returns whether anything was sent. It may raise any of the above.
Deliver = Callable[[Event], bool]


class Relay:
    """A thread. Its troubles become the events NAME.failed, NAME.resumed and NAME.rejected."""

    def __init__(
        self, workspace: Workspace, name: str, kinds: Collection[str], deliver: Deliver
    ) -> None:
        self._store = workspace.store
        self._lock = FileLock(workspace.state_dir / f"{name}.lock")
        self._name = name
        self._kinds = kinds
        self._deliver = deliver
        self._closing = threading.Event()
        self._is_stopped = False
        self._done = self._saved = 0
        self._failures = 0
        self._trouble: str | None = None
        with self._store.write() as tx:
            cursors.start(tx, name)
        self._thread = threading.Thread(target=self._run, name=f"sched-{name}", daemon=True)
        self._thread.start()

    def close(self) -> str | None:
        """Go on for a moment, while that gets anywhere. Returns why events are left, if any are."""
        self._closing.set()
        stall_s, most_s = _PATIENCE_S
        deadline, done = time.monotonic() + most_s, -1
        while self._thread.is_alive() and done != self._done and time.monotonic() < deadline:
            done = self._done
            self._thread.join(stall_s)
        self._is_stopped = True
        if not self._thread.is_alive():
            return self._trouble
        self._save()
        return self._trouble or "the receiver is slow"

    def _run(self) -> None:
        # The last leader may still be finishing.
        with self._lock:
            with self._store.read() as connection:
                self._done = self._saved = cursors.position(connection, self._name) or 0
            while not self._is_stopped:
                is_last = self._closing.is_set()
                try:
                    has_more = self._pass_on()
                except StoreError as error:
                    self._trouble, has_more = str(error), False
                if is_last and not has_more:
                    return
                if not has_more:
                    self._closing.wait(self._pause_s())

    def _pause_s(self) -> float:
        return redelivery.pause_s(self._failures) if self._failures else LOOK_INTERVAL_S

    def _pass_on(self) -> bool:
        """One batch. True if it went well, and there may be more."""
        with self._store.read() as connection:
            if restored.pause(connection):
                return False
            last = history.last_event_id(connection)
            events = history.events(
                connection, after_id=self._done, kinds=self._kinds, first=_BATCH
            )
        if not events:
            self._done = last
            return False
        try:
            for position, event in enumerate(events):
                if event.id > self._done and not self._is_stopped:
                    self._pass_one(event, events[position + 1 :])
        except UndeliveredError as error:
            self._failures += 1
            if not self._trouble:
                self._note("failed", f"{error}. Its events are kept, and tried again.")
            self._trouble = str(error)
        self._save()
        return not self._failures

    def _pass_one(self, event: Event, later: Sequence[Event]) -> None:
        done, was_sent, refusal = event.id, True, None

        def send_next() -> bool:
            nonlocal done
            with suppress(RejectedError):
                done = next((each.id for each in later if self._try(each)), done)
            return done != event.id

        try:
            was_sent = self._try(event)
        except RejectedError as error:
            refusal = str(error)
        except ReceiverError as error:
            culprit = redelivery.culprit(self._failures, send_next, lambda: self._is_taken(event))
            if culprit == "receiver":
                raise
            refusal = f"{error}, while others go through" if culprit == "item" else None
        if refusal:
            self._note("rejected", f"{event.kind} of run {event.run} is left out: {refusal}.")
        self._done = done
        if was_sent and self._trouble:
            self._note("resumed", "the receiver takes events again")
            self._trouble = None
        self._failures = 0

    def _try(self, event: Event) -> bool:
        try:
            return self._deliver(event)
        except (UndeliveredError, RejectedError, StoreError):
            raise
        except Exception as error:  # or one odd event would end the thread, with nobody told
            raise ReceiverError(f"it cannot be put together ({error!r})") from error

    def _is_taken(self, event: Event) -> bool:
        try:
            self._try(event)
        except (ReceiverError, RejectedError):
            return False
        return True

    def _note(self, verb: str, text: str) -> None:
        with self._store.write() as tx:
            tx.event(f"{self._name}.{verb}", text)

    def _save(self) -> None:
        if (done := self._done) != self._saved:
            with self._store.write() as tx:
                cursors.move(tx, self._name, done)
            self._saved = done
