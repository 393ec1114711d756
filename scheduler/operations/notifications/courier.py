"""Sorting and delivering, until nothing is left to do soon. Each receiver has a thread.

Beside a scheduler it is a process of its own, so that neither its work nor its imports are there.
"""

import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from scheduler.core.errors import exiting_on_trouble
from scheduler.core.notifications import Message
from scheduler.notifications import pacing, sending
from scheduler.notifications.pacing import Parcel
from scheduler.operations import redelivery
from scheduler.operations.notifications import sorting
from scheduler.operations.notifications.receivers import Receiver, receivers
from scheduler.operations.workspace import Workspace
from scheduler.store import mailboxes
from scheduler.store.mailboxes import Mailbox

_LOOK_INTERVAL_S = 0.1
#: How long it stays for more, with a scheduler and without.
_LINGER_S = (5.0, 1.0)
_MOST_AT_ONCE = 10_000
_NICENESS = 5


def deliver(workspace: Workspace, patience_s: float = float("inf")) -> bool:
    """False if another courier is at work. With no scheduler, nothing is held for a digest."""
    try:
        with FileLock(workspace.state_dir / "notifications.lock", blocking=False):
            _Courier(workspace).run(time.monotonic() + patience_s)
    except Timeout:
        return False
    return True


def attempt(workspace: Workspace, receiver: Receiver, message: Message) -> str | None:
    """Returns why it failed, if it did."""
    try:
        return sending.send(message, receiver.subscription, str(workspace.root))
    except Exception as error:  # its text may quote the URL
        return f"sending ended with {type(error).__name__}"


class _Courier:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._receivers: list[Receiver] | None = None
        self._threads: dict[str, threading.Thread] = {}

    def run(self, deadline: float) -> None:
        busy_at = time.time()
        while time.monotonic() < deadline:
            is_led = self._workspace.is_led()
            next_at, now = self._look(is_led), time.time()
            busy_at = now if self._threads else busy_at
            linger_s = _LINGER_S[0] if is_led else _LINGER_S[1]
            is_expecting = next_at <= now + linger_s or (is_led and now < busy_at + linger_s)
            if not (self._threads or is_expecting):
                return
            time.sleep(_LOOK_INTERVAL_S)
        # Or each of the next commands would stay just as long.
        with self._store.write() as tx:
            for key in (key for key, thread in self._threads.items() if thread.is_alive()):
                error = "it took longer than a command waits"
                mailboxes.note(tx, key, error=error, retry_at=tx.now + redelivery.BACKOFF_S[1])

    def _look(self, is_led: bool) -> float:
        """Returns when the next mailbox is due."""
        self._threads = {key: each for key, each in self._threads.items() if each.is_alive()}
        if (everyone := receivers(self._workspace)) is not self._receivers:
            self._receivers = everyone
            sorting.redirect(self._workspace)
        with self._store.read() as connection:
            has_news = sorting.has_news(connection)
        if has_news:
            sorting.sort(self._workspace)
        with self._store.read() as connection:
            due = sorting.due_times(connection, with_holds=is_led)
        for receiver in everyone:
            key = receiver.mailbox
            if key not in self._threads and due.get(key, float("inf")) <= time.time():
                self._start(receiver, may_hold=is_led)
        return min(due.values(), default=float("inf"))

    def _start(self, receiver: Receiver, *, may_hold: bool) -> None:
        key, now = receiver.mailbox, time.time()
        with self._store.read() as connection:
            box = mailboxes.every(connection)[key]
            letters = mailboxes.waiting(connection, key, _MOST_AT_ONCE)
        if may_hold and (ready_at := pacing.ready_at(letters.values(), box.streaks, now)) > now:
            with self._store.write() as tx:
                mailboxes.note(tx, key, held_until=ready_at)
            return
        work = _Delivery(self._workspace, receiver, box).make
        self._threads[key] = threading.Thread(target=work, args=[letters], daemon=True)
        self._threads[key].start()


class _Delivery:
    """One try at emptying one mailbox."""

    def __init__(self, workspace: Workspace, receiver: Receiver, box: Mailbox) -> None:
        self._workspace = workspace
        self._receiver = receiver
        self._failures = box.failures
        self._streaks = box.streaks

    def make(self, letters: Mapping[int, Message]) -> None:
        parcels = pacing.parcels(letters)
        for position, parcel in enumerate(parcels):
            if error := self._send(parcel):
                self._after_failure(parcel, parcels[position + 1 :], error)
                return

    def _send(self, parcel: Parcel) -> str | None:
        if error := attempt(self._workspace, self._receiver, parcel.message):
            return error
        with self._workspace.store.write() as tx:
            self._failures = 0
            self._streaks = pacing.after_sending(parcel.message, self._streaks, tx.now)
            state = {"delivered_at": tx.now, "error": None, "failures": 0, "retry_at": 0}
            mailboxes.note(tx, self._receiver.mailbox, **state, streaks=self._streaks)
            mailboxes.remove(tx, parcel.letter_ids)
            tx.event("notification.sent", f"to {self._receiver.name}: {parcel.message.title}")
        return None

    def _after_failure(self, parcel: Parcel, later: Sequence[Parcel], error: str) -> None:
        name = self._receiver.name
        culprit = redelivery.culprit(
            self._failures,
            send_next=lambda: bool(later) and not self._send(later[0]),
            send_again=lambda: not self._send(parcel),
        )
        with self._workspace.store.write() as tx:
            if culprit == "item":
                mailboxes.remove(tx, parcel.letter_ids)
                text = f"{name} takes others, but not this: {parcel.message.title}"
                tx.event("notification.rejected", text)
            elif culprit == "receiver":
                failures = self._failures + 1
                retry_at = tx.now + redelivery.pause_s(failures)
                state = {"error": error, "failures": failures, "retry_at": retry_at}
                mailboxes.note(tx, self._receiver.mailbox, **state)
                if failures == 1:
                    tx.event("notification.failed", f"to {name}. It is kept, and tried again.")


if __name__ == "__main__":
    os.nice(_NICENESS)
    root = Path(sys.argv[1])
    with exiting_on_trouble():
        deliver(Workspace(root, root))
