"""What the doctor is given, and what it says."""

import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import psutil
from msgspec import Struct

from scheduler.core.definitions import Definitions
from scheduler.core.records import Leader
from scheduler.datasets.impatient_pool import ImpatientPool
from scheduler.operations.workspace import Workspace

#: For each server, and for the store's write lock.
PATIENCE_S = 5.0


class Finding(Struct, frozen=True):
    subject: str
    state: Literal["ok", "warning", "problem"]
    text: str
    remedy: str | None = None


def fine(subject: str, text: str) -> Finding:
    return Finding(subject, "ok", text)


def warning(subject: str, text: str, remedy: str) -> Finding:
    return Finding(subject, "warning", text, remedy)


def problem(subject: str, text: str, remedy: str) -> Finding:
    return Finding(subject, "problem", text, remedy)


@dataclass
class Context:
    workspace: Workspace
    #: For what may hang, since not every driver has a timeout.
    pool: ImpatientPool
    #: Whether the store can be read as it is. If not, there are no definitions and no leader.
    has_store: bool = False
    definitions: Definitions = field(default_factory=Definitions)
    #: The `sched up` that leads now.
    leader: Leader | None = None

    @cached_property
    def scheduler(self) -> psutil.Process | None:
        """Its process, if it is on this machine and may be looked into."""
        if self.leader and self.leader.host == socket.gethostname():
            with suppress(psutil.Error):
                process = psutil.Process(self.leader.pid)
                # In another container, the same number is some other process.
                if "up" in process.cmdline() and process.environ():
                    return process
        return None

    @cached_property
    def environ(self) -> Mapping[str, str]:
        """The scheduler's, which under systemd is not that of the caller's shell."""
        with suppress(psutil.Error):
            return self.scheduler.environ() if self.scheduler else os.environ
        return os.environ
