"""The keeper: a detached process that runs one scheduler's commands, and outlives it.

It reads launches on its standard input and answers on its standard output. Each result is also
left in a file, for a successor. It exits when its input is closed and it has nothing left to do.

It has one thread, and imports only the standard library and those of its siblings that do too.
"""

import math
import os
import select
import signal
import time
from collections import deque
from contextlib import suppress

from scheduler.execution.command import Capture, Command
from scheduler.execution.errand_sockets import ErrandSockets
from scheduler.execution.live import LiveFolder
from scheduler.execution.logs.files import LogFiles
from scheduler.execution.logs.writer import LogWriter
from scheduler.execution.masking import Masker
from scheduler.execution.process_table import living_processes
from scheduler.execution.protocol import PIPE_READ_BYTES, Exit, Inbox, Launch, Lease, Outbox
from scheduler.execution.spawning import SIGNALS_TO_RESTORE, Spawner, StartError
from scheduler.execution.start_records import StartRecords, remove_stale_locks

PATROL_INTERVAL_S = 0.1
LONGEST_WAIT_FOR_SLOT_S = 0.3


class Keeper:
    def __init__(self, state_dir: str, log_limit_bytes: int) -> None:
        self._state_dir = state_dir
        self._log_limit_bytes = log_limit_bytes
        self._live = LiveFolder(state_dir)
        self._start_records = StartRecords(self._live)
        self._spawner = Spawner(self._live)
        self._inbox = Inbox(0)
        self._outbox = Outbox(1)
        self._signal_fd = _set_up_signals()
        self._unreaped: dict[int, Command] = {}  # By pid.
        self._commands: dict[int, Command] = {}  # By run id.
        self._captures: dict[int, Capture] = {}  # By file descriptor.
        self._in_slots: set[int] = set()  # Run ids.
        self._waiting: deque[tuple[Launch, float]] = deque()  # Each with its deadline.
        self._unwritten: list[Exit] = []
        self._patrol_at_s = 0.0
        self._poller = select.poll()
        self._poller.register(self._inbox.fd, select.POLLIN)
        self._poller.register(self._signal_fd, select.POLLIN)
        self._errand_sockets = ErrandSockets(self._live, self._poller)

    def serve(self) -> None:
        remove_stale_locks(self._live)
        while self._has_work or not self._inbox.is_closed:
            for fd in self._wait():
                if fd == self._signal_fd:
                    self._reap()
                elif fd == self._inbox.fd:
                    self._receive()
                elif fd == self._outbox.fd:
                    self._outbox.flush()
                elif capture := self._captures.get(fd):
                    capture.copy_chunk()
                    self._close_if_at_end(capture)
                else:
                    self._errand_sockets.admit(fd)
            if time.monotonic() >= self._patrol_at_s:
                self._patrol()
            self._launch_waiting()
            self._live.prepare_draft()
        self._start_records.close()

    @property
    def _has_work(self) -> bool:
        return bool(self._commands or self._unwritten)

    def _wait(self) -> list[int]:
        """Sleep until something is ready, or the next patrol. An idle keeper never wakes."""
        timeout_ms = max(0, self._patrol_at_s - time.monotonic()) * 1000 if self._has_work else None
        has_backlog = self._outbox.has_backlog
        if has_backlog:
            self._poller.register(self._outbox.fd, select.POLLOUT)
        events = self._poller.poll(timeout_ms)
        if has_backlog:
            self._poller.unregister(self._outbox.fd)
        return [fd for fd, _ in events]

    def _receive(self) -> None:
        for kind, body in self._inbox.receive():
            if kind == "environment":
                self._spawner.base_env = body
            elif kind == "renew":
                run_ids, lease = body
                for command in filter(None, map(self._commands.get, run_ids)):
                    command.lease = Lease(*lease)
            else:
                self._waiting.append(
                    (Launch._make(body), time.monotonic() + LONGEST_WAIT_FOR_SLOT_S)
                )
                self._launch_waiting()
        if self._inbox.is_closed:
            self._poller.unregister(self._inbox.fd)

    def _launch_waiting(self) -> None:
        while self._waiting:
            launch, deadline_s = self._waiting[0]
            has_slot = launch.slots is None or len(self._in_slots) < launch.slots
            if not has_slot and launch.slots and time.monotonic() < deadline_s:
                return
            self._waiting.popleft()
            self._launch(launch, has_slot)

    def _launch(self, launch: Launch, has_slot: bool) -> None:
        run_id = launch.run_id
        try:
            if not self._start_records.claim(run_id):
                self._outbox.send("taken", run_id)
            elif self._live.has(run_id, "cancel"):
                self._publish(Exit.without_status(run_id, "cancelled"))
            elif has_slot and self._is_still_wanted(launch):
                self._start(launch)
            else:
                self._publish(Exit.without_status(run_id, "deferred"))
        except (StartError, OSError, ValueError) as error:  # ValueError: a NUL in a string.
            self._publish(Exit.without_status(run_id, "unstarted", f"cannot start: {error}"))

    def _is_still_wanted(self, launch: Launch) -> bool:
        """Asked after the claim. A successor that found none may have taken the run back."""
        return self._inbox.has_writer and time.monotonic() < (launch.not_after_s or math.inf)

    def _start(self, launch: Launch) -> None:
        masker = Masker(launch.secrets)
        log = LogWriter(LogFiles(self._state_dir, launch.run_id), self._log_limit_bytes)
        started_at = time.time()
        pid, output_fd = self._spawner.spawn(self._errand_sockets.open(launch))
        command = Command(launch, pid, started_at, Capture(output_fd, masker, log), self._live)
        self._start_records.note_leader(launch.run_id, command.leader)
        self._commands[launch.run_id] = self._unreaped[pid] = command
        if launch.takes_slot:
            self._in_slots.add(launch.run_id)
        self._captures[output_fd] = command.capture
        self._poller.register(output_fd, select.POLLIN)

    def _reap(self) -> None:
        os.read(self._signal_fd, PIPE_READ_BYTES)
        while self._unreaped:
            pid, status, usage = os.wait4(-1, os.WNOHANG)
            if pid == 0:
                return
            if command := self._unreaped.pop(pid, None):
                command.note_exit(status, usage)
                self._finish_if_ended(command)

    def _patrol(self) -> None:
        """Act on cancel markers and deadlines, and press on with the trees being stopped."""
        commands = list(self._commands.values())
        for command in commands:
            command.stop_if_due()
            command.capture.share()
        if trees := [command.stopping for command in commands if command.stopping]:
            with suppress(OSError):  # Out of processes or files: the next patrol tries again.
                table = living_processes()
                for tree in trees:
                    tree.stop(table)
        for command in commands:
            self._finish_if_ended(command)
        unwritten, self._unwritten = self._unwritten, []
        for result in unwritten:
            if self._live.has(result.run_id, "start"):  # Or else the store has it.
                self._write_result(result)
        self._patrol_at_s = time.monotonic() + PATROL_INTERVAL_S

    def _finish_if_ended(self, command: Command) -> None:
        if result := command.result():
            command.capture.drain()  # Whoever learns of the result must find the log complete.
            self._close_if_at_end(command.capture)
            self._publish(result)
            self._start_records.release(command.run_id)
            del self._commands[command.run_id]
            self._in_slots.discard(command.run_id)

    def _close_if_at_end(self, capture: Capture) -> None:
        # A capture that closed earlier may have passed its descriptor's number on to another.
        if capture.at_end and self._captures.get(capture.fd) is capture:
            del self._captures[capture.fd]
            self._poller.unregister(capture.fd)
            capture.close()

    def _publish(self, result: Exit) -> None:
        self._errand_sockets.close(result.run_id)
        # The file comes first, or it could appear after the scheduler had tidied the run away.
        self._write_result(result)
        self._outbox.send("exit", result)

    def _write_result(self, result: Exit) -> None:
        try:
            self._live.write_result(result)
        except OSError:
            # The pipe still delivers, but on a full disk the scheduler cannot store it either.
            self._unwritten.append(result)


def _set_up_signals() -> int:
    """Return a pipe that becomes readable when a child exits."""
    # Whatever the scheduler ignored or blocked, as under nohup, commands must not inherit.
    for signum in signal.valid_signals().difference(SIGNALS_TO_RESTORE):
        if signal.getsignal(signum) == signal.SIG_IGN:
            signal.signal(signum, signal.SIG_DFL)
    # Unlike SIG_IGN, a handler that does nothing is not passed on by exec.
    for signum in (signal.SIGCHLD, signal.SIGHUP, signal.SIGINT):
        signal.signal(signum, lambda _signum, _frame: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])

    read_fd, write_fd = os.pipe()
    os.set_blocking(write_fd, False)
    signal.set_wakeup_fd(write_fd, warn_on_full_buffer=False)
    return read_fd


def main(state_dir: str, log_limit_bytes: str) -> None:
    Keeper(state_dir, int(log_limit_bytes)).serve()
