"""Stopping every process of a run, and no other."""

import os
import signal
import time
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from scheduler.execution.process_table import Process

GRACE_S = 5.0


class SessionLeader(NamedTuple):
    """A run's first process, whose pid is also the id of its session."""

    pid: int
    started_by_s: float  # A process with this pid that started any later is a stranger.


class ProcessTree:
    """The sessions and descendants of a run, and whatever inherited its $SCHED_REPORT."""

    def __init__(
        self, report_path: str, leader: SessionLeader | None, grace_s: float = GRACE_S
    ) -> None:
        self._report_path = report_path
        self._leader = leader
        self._grace_s = grace_s
        # Remembered between looks, since a child is no descendant once its parent has died.
        self._started_by_s: dict[int, float] = {leader.pid: leader.started_by_s} if leader else {}
        self._sessions: set[int] = set()
        self._kill_at_s: float | None = None
        self._empty_looks = 0

    @property
    def is_gone(self) -> bool:
        # One look can miss a process that forks and exits while the table is being read.
        return self._empty_looks >= 2

    def stop(self, table: list[Process]) -> None:
        """Send TERM, and KILL after the grace. Call it with fresh tables until the tree is gone."""
        members = self._find_members(table)
        self._empty_looks = 0 if members else self._empty_looks + 1
        if not members:
            return
        if self._kill_at_s is None:
            self._kill_at_s = time.monotonic() + self._grace_s
            self._send(signal.SIGTERM, members)
            self._send(signal.SIGCONT, members)  # A stopped process cannot act on TERM.
        elif time.monotonic() >= self._kill_at_s:
            self._send(signal.SIGKILL, members)

    def _find_members(self, table: list[Process]) -> list[Process]:
        children: defaultdict[int, list[Process]] = defaultdict(list)
        sessions: defaultdict[int, list[Process]] = defaultdict(list)
        for process in table:
            children[process.parent].append(process)
            sessions[process.session].append(process)

        members: dict[int, Process] = {}
        pending = [process for process in table if self._is_known(process)]
        # An empty session's id is free for a stranger to take.
        self._sessions &= sessions.keys()
        while pending:
            process = pending.pop()
            if process.pid in members or process.pid == os.getpid():
                continue
            members[process.pid] = process
            pending += children[process.pid]
            if process.session not in self._sessions and self._vouches_for_session(process):
                self._sessions.add(process.session)
                pending += sessions[process.session]
        self._started_by_s = {pid: process.started_s for pid, process in members.items()}
        return list(members.values())

    def _is_known(self, process: Process) -> bool:
        return (
            process.report_path == self._report_path
            or process.session in self._sessions
            or process.started_s <= self._started_by_s.get(process.pid, -1.0)
        )

    def _vouches_for_session(self, member: Process) -> bool:
        """Whether all of a member's session is the run's. A recorded id alone may be reused."""
        in_first_session = self._leader is not None and member.session == self._leader.pid
        return in_first_session or member.session == member.pid

    def _send(self, signum: signal.Signals, members: list[Process]) -> None:
        # A signal to a whole group also reaches the children forked since the table was read.
        groups = {member.group for member in members if member.session in self._sessions}
        groups.discard(os.getpgrp())
        singles = [member.pid for member in members if member.group not in groups]
        for send, targets in ((os.killpg, groups), (os.kill, singles)):
            for target in targets:
                with suppress(ProcessLookupError, PermissionError):
                    send(target, signum)
