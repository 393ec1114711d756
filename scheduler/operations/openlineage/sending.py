"""Sending each run's start and end to an OpenLineage receiver."""

import os
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from scheduler.core.records import Leader
from scheduler.execution.local import has_begun
from scheduler.operations.openlineage.relay import Relay, UndeliveredError
from scheduler.operations.workspace import Workspace
from scheduler.store import cursors, history
from scheduler.store.cursors import Backlog
from scheduler.store.history import Event, RunRecord

if TYPE_CHECKING:
    from scheduler.operations.openlineage.client import Receiver

NAME = "openlineage"
KEY_VARIABLE = "SCHED_OPENLINEAGE_API_KEY"

_KINDS = ("run.started", "run.succeeded", "run.failed", "run.cancelled", "run.lost")
_OFF, _ON = f"{NAME}.stopped", f"{NAME}.restarted"
_SWITCHES = {
    _OFF: "openlineage_url is not set, so new runs are not sent. What is still unsent is kept.",
    _ON: "openlineage_url is set again. The runs in between are not sent.",
}
_LOOK_INTERVAL_S = 0.02


def start(workspace: Workspace, leader: Leader) -> Relay | None:
    """Call it before anything runs. Only a scheduler that is up can turn sending off."""
    url = workspace.settings.openlineage_url
    if url and leader.mode != "brief":
        sender = _Sender(workspace, url, _switch(workspace, _ON))
        return Relay(workspace, NAME, _KINDS, sender.deliver)
    if not url and leader.mode == "up":
        _switch(workspace, _OFF)
    return None


def unsent(connection: Connection) -> list[Backlog]:
    """What pruning has to spare. The switches say which runs are not to be sent."""
    if (done := cursors.position(connection, NAME)) is None:
        return []
    switches = history.events(connection, kinds=_SWITCHES)
    begins = [done, *(max(done, each.id) for each in switches if each.kind == _ON)]
    ends = [each.id for each in switches if each.kind == _OFF]
    return [Backlog(_SWITCHES), *(Backlog(_KINDS, *span) for span in zip_longest(begins, ends))]


def _switch(workspace: Workspace, kind: str) -> list[Event]:
    """Returns every event that has turned sending off or on."""
    with workspace.store.write() as tx:
        if cursors.position(tx.connection, NAME) is None:
            return []
        switches = history.events(tx.connection, kinds=_SWITCHES)
        if kind == (switches[-1].kind if switches else _ON):
            return switches
        tx.event(kind, _SWITCHES[kind])
    with workspace.store.read() as connection:
        return history.events(connection, kinds=_SWITCHES)


class _Sender:
    def __init__(self, workspace: Workspace, url: str, switches: Sequence[Event]) -> None:
        self._workspace = workspace
        self._url = url
        self._gaps = [(off, on) for off, on in pairwise(switches) if off.kind == _OFF]

    def deliver(self, event: Event) -> bool:
        receiver = self._receiver
        run = self._once_begun(event.run or 0)
        if not run or self._lies_in_gap(event, run):
            return False
        receiver.tell(run, has_ended=event.kind != "run.started")
        return True

    def _lies_in_gap(self, event: Event, run: RunRecord) -> bool:
        """The end of a run that began before the gap is told, or it would run for ever there."""
        return any(off.id < event.id < on.id and off.at <= run.started_at for off, on in self._gaps)

    def _once_begun(self, run_id: int) -> RunRecord | None:
        """A run that is recorded may yet be taken back, and a START cannot be."""
        while True:
            with self._workspace.store.read() as connection:
                run = history.run(connection, run_id)
            if (
                not run
                or run.ended_at
                or run.worker
                or has_begun(self._workspace.state_dir, run_id)
            ):
                return run
            time.sleep(_LOOK_INTERVAL_S)

    @cached_property
    def _receiver(self) -> "Receiver":
        try:
            from scheduler.operations.openlineage.client import Receiver
        except ModuleNotFoundError:
            raise UndeliveredError(
                "its client is not installed. Run: pip install 'sched-workflows[openlineage]'"
            ) from None
        return Receiver(self._workspace, self._url, os.environ.get(KEY_VARIABLE, "").strip())
