"""Running checks in a child process, which keeps DuckDB, drivers and hangs out of the scheduler."""

import os
import select
import time
from collections.abc import Mapping, Sequence
from threading import Event

import msgspec

from scheduler.catalog.checks import processes
from scheduler.catalog.checks.parsing import parse_rule
from scheduler.catalog.checks.protocol import Batch, Begun, Done, Message, Position
from scheduler.catalog.checks.rules import References
from scheduler.core.checks import CheckResult, Inspection, Ruling
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions
from scheduler.core.inheritance import inherited
from scheduler.core.units import format_duration

_STARTUP_S = 120.0
_CANCEL_CHECK_S = 0.05
_CHUNK_BYTES = 64 * 1024
_decode = msgspec.json.Decoder(Message).decode


class _StoppedError(Exception):
    """Why the checks that were under way have no ruling."""


def run_checks(
    inspections: Sequence[Inspection],
    definitions: Definitions,
    root: str,
    *,
    staged: Mapping[str, str] | None = None,
    cancel: Event | None = None,
) -> list[CheckResult]:
    """One result for each check, in their order, whatever happens. It blocks.

    `staged` maps the real paths of files and folders that await publishing to where they lie now.
    The data is checked as it will be afterwards.
    """
    kept = list(inherited(os.environ, definitions))
    settings = _settings_for(inspections, definitions)
    shared = (definitions.connections, settings, root, dict(staged or {}), kept)
    progress = _Progress(inspections, cancel or Event())
    # A check that hangs or crashes its process must not take the others with it.
    while progress.pending:
        progress.follow(Batch(list(inspections), list(progress.results), *shared))
    return [progress.results[position] for position in sorted(progress.results)]


def _settings_for(
    inspections: Sequence[Inspection], definitions: Definitions
) -> dict[str, DatasetSettings]:
    """Or each batch would grow with the workspace. A rule may name a second dataset."""
    names = {each.dataset for each in inspections}
    rules = (parse_rule(check.rule) for each in inspections for check in each.checks)
    names |= {rule.dataset for rule in rules if isinstance(rule, References)}
    return {name: definitions.datasets[name] for name in names if name in definitions.datasets}


class _Progress:
    def __init__(self, inspections: Sequence[Inspection], cancel: Event) -> None:
        self._inspections = inspections
        self._cancel = cancel
        self.pending = {
            (i, j): check
            for i, inspection in enumerate(inspections)
            for j, check in enumerate(inspection.checks)
        }
        self.results: dict[Position, CheckResult] = {}
        self._under_way: list[Position] = []
        self._begun_at = self._deadline = self._limit_s = 0.0

    def follow(self, batch: Batch) -> None:
        """Ends at least one check."""
        self._begin([])
        try:
            with processes.carrying_out(batch) as process:
                self._listen(process.messages)
        except (_StoppedError, OSError) as error:
            stopped = [position for position in self._under_way if position in self.pending]
            for position in (
                stopped if stopped and not self._cancel.is_set() else list(self.pending)
            ):
                self._end(position, Ruling("error", str(error)))

    def _listen(self, messages: int) -> None:
        """Until it has let go of the data, since a writer may need the lock on a database file."""
        pipe, unread = select.poll(), b""
        pipe.register(messages, select.POLLIN)
        while True:
            if self._cancel.is_set():
                raise _StoppedError("it was cancelled")
            if time.monotonic() > self._deadline:
                limit = format_duration(self._limit_s)
                raise _StoppedError(f"it was stopped after {limit}. Give it a longer --timeout")
            if not pipe.poll(_CANCEL_CHECK_S * 1000):
                continue
            if not (chunk := os.read(messages, _CHUNK_BYTES)):
                raise _StoppedError("its process ended without a result. It may lack memory")
            *lines, unread = (unread + chunk).split(b"\n")
            for message in map(_decode, lines):
                if isinstance(message, Done):
                    return
                if isinstance(message, Begun):
                    self._begin(message.positions)
                else:
                    self._end(message.position, message.ruling)

    def _begin(self, positions: list[Position]) -> None:
        self._under_way = positions
        self._limit_s = max((self.pending[p].timeout_s for p in positions), default=_STARTUP_S)
        self._begun_at, self._deadline = time.time(), time.monotonic() + self._limit_s

    def _end(self, position: Position, ruling: Ruling) -> None:
        check, partition = self.pending.pop(position), self._inspections[position[0]].partition
        self.results[position] = CheckResult(check, partition, ruling, self._begun_at, time.time())
