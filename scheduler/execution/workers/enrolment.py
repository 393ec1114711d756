"""A worker's place on the roll, and the lease on its runs that each renewal of it gives.

The leader gives a worker up after its timeout. The keeper begins to stop its commands after two
thirds of that, and has killed them by five sixths.
"""

import os
import re
import secrets
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from scheduler.core.errors import RefusedError
from scheduler.core.workers import WorkerState
from scheduler.execution.process_tree import GRACE_S
from scheduler.execution.protocol import Lease
from scheduler.execution.workers.crew import badge
from scheduler.store import workers
from scheduler.store.postgres import PostgresStore
from scheduler.store.tables import REVISION


class Terms(NamedTuple):
    queues: tuple[str, ...]
    slots: int
    timeout_s: float


class Enrolment:
    def __init__(self, store: PostgresStore, state_dir: Path, terms: Terms) -> None:
        #: Another each time that it joins, so that no claim outlives its being given up.
        self.name = ""
        self.said: WorkerState | None = None
        self.shares_files: bool | None = None
        #: Why it must not go on.
        self.refusal: str | None = None
        self.lease = Lease(0, min(GRACE_S, terms.timeout_s / 6))
        self._store = store
        self._state_dir = state_dir
        self._terms = terms
        self._was_ever_accepted = False

    @property
    def has_lapsed(self) -> bool:
        return time.monotonic() > self.lease.until_s

    def renew(self, connection: Connection, state: WorkerState) -> bool:
        """False if it was not on the roll, and has joined it."""
        # From before the asking, so that it ends earlier here than at the leader.
        asked_at_s = time.monotonic()
        if not (renewed := workers.renew(connection, self.name, state)):
            self._join(connection)
            return False
        self.lease = self.lease._replace(until_s=asked_at_s + self._terms.timeout_s * 2 / 3)
        if state != self.said:
            self._store.notify_through(connection, workers.LEADER_CHANNEL, workers.ROLL)
        self.said, self.shares_files = state, renewed.shares_files
        self._was_ever_accepted |= bool(self.shares_files)
        if renewed.revision != REVISION:
            self.refusal = (
                "the store has been upgraded. Upgrade sched here too, and start it again."
            )
        elif self.shares_files is False and not self._was_ever_accepted:
            self.refusal = (
                f"{self._state_dir.parent}: the scheduler does not see the files written here. "
                "Mount its workspace on this machine, at any path, and start the worker in it."
            )
        elif self.shares_files is False:
            self._show_badge()  # someone may only have cleared the folder
        return True

    def leave(self, connection: Connection) -> None:
        workers.leave(connection, self.name)
        self._store.notify_through(connection, workers.LEADER_CHANNEL, workers.ROLL)
        with suppress(OSError):
            badge(self._state_dir, self.name).unlink()

    def _join(self, connection: Connection) -> None:
        host = socket.gethostname()
        stem = re.sub(r"[^\w-]", "-", host.partition(".")[0])
        self.name, self.said, self.shares_files = f"{stem}-{secrets.token_hex(3)}", None, None
        self._show_badge()
        workers.enrol(
            connection, name=self.name, host=host, pid=os.getpid(), **self._terms._asdict()
        )

    def _show_badge(self) -> None:
        path = badge(self._state_dir, self.name)
        try:
            path.parent.mkdir(exist_ok=True)
            path.touch()
        except OSError as error:
            raise RefusedError(
                f"{path.parent}: {error.strerror}. A worker has to write there: "
                "run it as the scheduler's user."
            ) from None
