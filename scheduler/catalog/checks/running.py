"""Running checks in a child process, which keeps DuckDB, drivers and hangs out of the scheduler."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from threading import Event

import msgspec

from scheduler.catalog.checks.protocol import Begun, Ended, Order, Place
from scheduler.core.checks import CheckResult, Inspection, Ruling
from scheduler.core.definitions import Catalog
from scheduler.core.inheritance import inherited
from scheduler.core.units import format_duration

# -P: a module in the user's folder must not stand in for one of ours.
_CHILD = (sys.executable, "-P", "-m", "scheduler.catalog.checks.child")
_STARTUP_S = 120.0
_CANCEL_CHECK_S = 0.05
_CHUNK_BYTES = 64 * 1024
_decode = msgspec.json.Decoder(Begun | Ended).decode


class _StoppedError(Exception):
    """Why the checks that were under way have no ruling."""


def run_checks(
    inspections: Sequence[Inspection],
    catalog: Catalog,
    root: str,
    *,
    staged: Mapping[str, str] | None = None,
    cancel: Event | None = None,
) -> list[CheckResult]:
    """One result for each check, in their order, whatever happens. It blocks.

    `staged` maps the real paths of files and folders that await publishing to where they lie now.
    The data is checked as it will be afterwards.
    """
    kept = list(inherited(os.environ, catalog))
    shared = (catalog.connections, catalog.datasets, root, dict(staged or {}), kept)
    progress = _Progress(inspections, cancel or Event())
    # A check that hangs or crashes its process must not take the others with it.
    while progress.pending:
        progress.follow(Order(list(inspections), list(progress.results), *shared))
    return [progress.results[place] for place in sorted(progress.results)]


class _Progress:
    def __init__(self, inspections: Sequence[Inspection], cancel: Event) -> None:
        self._inspections = inspections
        self._cancel = cancel
        self.pending = {
            (i, j): check
            for i, inspection in enumerate(inspections)
            for j, check in enumerate(inspection.checks)
        }
        self.results: dict[Place, CheckResult] = {}
        self._under_way: list[Place] = []
        self._begun_at = self._deadline = self._limit_s = 0.0

    def follow(self, order: Order) -> None:
        """Ends at least one check."""
        self._begin([])
        try:
            with _child(order) as child:
                self._listen(child)
        except (_StoppedError, OSError) as error:
            stopped = [place for place in self._under_way if place in self.pending]
            for place in stopped if stopped and not self._cancel.is_set() else list(self.pending):
                self._end(place, Ruling("error", str(error)))

    def _listen(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        pipe, unread = select.poll(), b""
        pipe.register(child.stdout, select.POLLIN)
        while self.pending:
            if self._cancel.is_set():
                raise _StoppedError("it was cancelled")
            if time.monotonic() > self._deadline:
                limit = format_duration(self._limit_s)
                raise _StoppedError(f"it was stopped after {limit}. Give it a longer --timeout")
            if not pipe.poll(_CANCEL_CHECK_S * 1000):
                continue
            if not (chunk := os.read(child.stdout.fileno(), _CHUNK_BYTES)):
                raise _StoppedError("its process ended without a result. It may lack memory")
            *lines, unread = (unread + chunk).split(b"\n")
            for message in map(_decode, lines):
                if isinstance(message, Begun):
                    self._begin(message.places)
                else:
                    self._end(message.place, message.ruling)

    def _begin(self, places: list[Place]) -> None:
        self._under_way = places
        self._limit_s = max((self.pending[p].timeout_s for p in places), default=_STARTUP_S)
        self._begun_at, self._deadline = time.time(), time.monotonic() + self._limit_s

    def _end(self, place: Place, ruling: Ruling) -> None:
        check, partition = self.pending.pop(place), self._inspections[place[0]].partition
        self.results[place] = CheckResult(check, partition, ruling, self._begun_at, time.time())


@contextmanager
def _child(order: Order) -> Iterator[subprocess.Popen[bytes]]:
    """Its standard input stays open: when that closes, the child knows that we have died."""
    pipe = subprocess.PIPE
    with (
        TemporaryDirectory(prefix="sched-check-", ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            _CHILD,
            cwd=order.root,
            env=os.environ | {"TMPDIR": scratch},
            stdin=pipe,
            stdout=pipe,
            start_new_session=True,
        ) as child,
    ):
        assert child.stdin
        try:
            child.stdin.write(msgspec.json.encode(order) + b"\n")
            child.stdin.flush()
            yield child
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
