"""Leadership of a shared store: a lease with an epoch, and NOTIFY for a bell.

A scheduler that is cut off from the store shows nowhere in it, and hears no NOTIFY. So each also
holds the FIFO open, through which `sched down` on the same machine still finds it.
"""

import select
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from scheduler.core.errors import StoreError
from scheduler.engine.file_lead import Fifo, ring_fifo
from scheduler.engine.leadership import DRAIN, LOOK, STOP, Bell, Lead, Post
from scheduler.store import lease
from scheduler.store.database import Store
from scheduler.store.postgres import Listener, PostgresStore

LEASE_S = 6.0
RENEWAL_INTERVAL_S = 1.0

_CHANNEL = "sched"


class LeaseLeadership:
    #: The caller's machine may be a laptop, and the jobs those of production.
    is_open_to_commands = False

    def __init__(self, store: PostgresStore, state_dir: Path) -> None:
        self._store = store
        self._state_dir = state_dir

    def take(self) -> Lead | None:
        asked_at_s = time.monotonic()
        epoch = lease.take(self._store, LEASE_S)
        return None if epoch is None else _Lead(self._store, epoch, asked_at_s)

    @contextmanager
    def post(self) -> Iterator[Post]:
        with closing(_Post(self._store, self._state_dir)) as post:
            post.is_dismissed(0)
            yield post

    def is_led(self) -> bool:
        return lease.is_held(self._store)

    def is_served(self) -> bool:
        return ring_fifo(self._state_dir, b"") or lease.has_schedulers(self._store)

    def ring(self, sound: bytes = LOOK) -> None:
        # What it rings for is stored, and a leader looks every few seconds anyway.
        with suppress(StoreError):
            self._store.notify(_CHANNEL, sound.decode())
        if _dismisses(sound):
            ring_fifo(self._state_dir, sound)


def _dismisses(sounds: bytes) -> bool:
    return STOP in sounds or DRAIN in sounds


class _Post:
    def __init__(self, store: PostgresStore, state_dir: Path) -> None:
        self._store = store
        self._listener: Listener | None = None
        self._fifo: Fifo | None = None
        with suppress(OSError):  # not every shared file system has them
            self._fifo = Fifo(state_dir)

    def is_dismissed(self, wait_s: float) -> bool:
        if self._fifo and _dismisses(sounds := self._fifo.hear()):
            # The command may be the one that is cut off, and a leader's loop hears only NOTIFY.
            if self._listener:
                with suppress(StoreError):
                    self._store.notify(_CHANNEL, (STOP if STOP in sounds else DRAIN).decode())
            return True
        was_listening = self._listener is not None
        try:
            return self._listen(wait_s)
        except StoreError:
            self._hang_up()
            if not was_listening:
                raise
        # A successor ends its predecessor's sessions, and that is no fault of the server's.
        return self.is_dismissed(0)

    def _listen(self, wait_s: float) -> bool:
        if self._listener is None:
            self._listener = self._store.listen(_CHANNEL)
            self._listener.hold(lease.SCHEDULERS)
        deadline_s = time.monotonic() + wait_s
        while True:
            select.select([self._listener], [], [], max(0, deadline_s - time.monotonic()))
            if _dismisses(self._listener.hear()):
                return True
            if time.monotonic() >= deadline_s:
                return False

    def close(self) -> None:
        self._hang_up()
        if self._fifo:
            self._fifo.close()

    def _hang_up(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None


class _Lead:
    def __init__(self, store: PostgresStore, epoch: int, asked_at_s: float) -> None:
        self.store: Store = store.fenced(epoch)
        # From before the asking, so that it ends no later here than on the server.
        self.certain_until_s = asked_at_s + LEASE_S
        self._server = store
        self._epoch = epoch
        self._is_over = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, name="lease", daemon=True)
        self._renewer.start()

    def bell(self) -> Bell:
        return self._server.listen(_CHANNEL)

    def check(self) -> None:
        if time.monotonic() > self.certain_until_s:
            self._renew()  # after a freeze, the renewer knows no more than the loop
        if self._is_over.is_set():
            raise StoreError("another scheduler has taken the lead.")

    def release(self) -> None:
        self._is_over.set()
        self._renewer.join()
        with suppress(StoreError):  # it runs out by itself
            lease.release(self._server, self._epoch)

    def _keep_renewing(self) -> None:
        while not self._is_over.wait(RENEWAL_INTERVAL_S):
            with suppress(StoreError):  # the loop finds that out for itself
                self._renew()

    def _renew(self) -> None:
        asked_at_s = time.monotonic()
        if lease.renew(self._server, self._epoch, LEASE_S):
            self.certain_until_s = asked_at_s + LEASE_S
        else:
            self._is_over.set()
