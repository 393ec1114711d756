"""Running commands on this machine, through a keeper."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scheduler.execution.adoption import POLL_INTERVAL_S, AdoptedRun
from scheduler.execution.keeper_process import KEEPER_LOG, KeeperProcess
from scheduler.execution.live import LiveFolder
from scheduler.execution.protocol import Exit, Launch, Lease, UnlaunchableError
from scheduler.execution.start_records import keeper_is_alive, was_started

if TYPE_CHECKING:
    from scheduler.execution.assignments import Assignment
    from scheduler.execution.environment import Environment
    from scheduler.store.database import Transaction

BACKLOG_INTERVAL_S = 0.002
KEEPERS_PER_LAUNCH = 3


class _Request(NamedTuple):
    """All that it takes to repeat a launch, should its keeper die before claiming it."""

    launch: Launch
    base_env: dict[str, str]
    keepers_tried: int = 0


class LocalExecutor:
    """Starts, follows and cancels runs, without ever waiting.

    Call `poll` whenever `fileno` is readable or `poll_interval_s` has passed. Any call may change
    both, so ask for them again before each wait.
    """

    staffing = None
    has_to_record = False

    def __init__(self, state_dir: Path, log_limit_bytes: int) -> None:
        # Resolved, since a run's processes are recognised by a path below it.
        self._state_dir = os.path.realpath(state_dir)
        self._log_limit_bytes = log_limit_bytes
        self._live = LiveFolder(self._state_dir)
        self._base_env: dict[str, str] = {}
        self._keeper: KeeperProcess | None = None
        self._own: dict[int, _Request] = {}
        self._adopted: dict[int, AdoptedRun] = {}
        self._exits: list[Exit] = []

    def set_environment(self, env: dict[str, str]) -> None:
        """Set the base environment of later launches."""
        self._base_env = dict(env)

    def follow_definitions(self, environment: "Environment") -> None:
        self._environment = environment
        self.set_environment(environment.inherited())

    def warm_up(self) -> None:
        """Start the keeper ahead of the first launch, which will report any failure to."""
        with suppress(OSError):
            self._running_keeper()

    def record(
        self, tx: "Transaction", starting: Sequence["Assignment"], ended: Sequence[int]
    ) -> None:
        """Its records are files."""

    def start(
        self,
        assignment: "Assignment",
        slots: int | None,
        not_after_s: float | None,
        lease: Lease | None = None,
    ) -> None:
        try:
            launch = self._environment.launch_for(assignment)
        except UnlaunchableError as error:
            self._exits.append(Exit.without_status(assignment.run_id, "unstarted", str(error)))
        else:
            self.launch(launch._replace(slots=slots, not_after_s=not_after_s, lease=lease))

    def renew(self, run_ids: Sequence[int], lease: Lease) -> None:
        if self._keeper and run_ids:
            self._keeper.outbox.send("renew", [run_ids, lease])

    def vacancies(self) -> None:
        return None

    def launch(self, launch: Launch) -> None:
        self._send(_Request(launch, self._base_env))

    def adopt(self, run_id: int) -> bool:
        """Follow an earlier scheduler's run. False if no keeper claimed it: launch it again."""
        if not self._live.is_claimed(run_id):
            return False
        self._own.pop(run_id, None)
        if run_id not in self._adopted:
            self._adopted[run_id] = AdoptedRun(self._live, run_id)
        return True

    def cancel(self, run_id: int) -> None:
        """Have the run stopped, or never started. It ends through `poll` like any other."""
        self._live.mark_cancelled(run_id)

    def fileno(self) -> int | None:
        return self._keeper.inbox.fd if self._keeper else None

    @property
    def poll_interval_s(self) -> float | None:
        """How soon `poll` is needed even if `fileno` stays quiet."""
        if self._exits:
            return 0.0
        if self._keeper and self._keeper.outbox.has_backlog:
            # The list of a large folder fills the pipe hundreds of times.
            return BACKLOG_INTERVAL_S / 20 if self._keeper.outbox.is_moving else BACKLOG_INTERVAL_S
        return POLL_INTERVAL_S if self._adopted else None

    @property
    def busy(self) -> bool:
        """Whether a dead keeper's processes are being killed, with "lost" exits to follow."""
        return any(run.is_orphaned for run in self._adopted.values())

    @property
    def can_launch_ahead(self) -> bool:
        """The keeper can count only its own commands."""
        return not self._adopted

    def poll(self) -> list[Exit]:
        """The runs that have ended since the last call."""
        if self._keeper:
            self._exchange_messages(self._keeper)
        for run_id, run in list(self._adopted.items()):
            if result := run.poll():
                del self._adopted[run_id]
                self._exits.append(result)
        exits, self._exits = self._exits, []
        return exits

    def forget(self, run_id: int) -> None:
        """Remove all but the log of a run whose result is safely stored."""
        self._live.remove(run_id)

    def sweep(self, is_over: Callable[[int], bool]) -> None:
        """Forget the runs that an earlier scheduler saw to their end."""
        self._live.sweep(is_over)

    def close(self) -> None:
        """Leave. Commands keep running, for a successor to adopt."""
        if self._keeper:
            self._keeper.close()
            self._keeper = None

    def _running_keeper(self) -> KeeperProcess:
        if self._keeper is None:
            self._keeper = KeeperProcess(self._state_dir, self._log_limit_bytes)
        return self._keeper

    def _send(self, request: _Request) -> None:
        launch, base_env, keepers_tried = request
        try:
            keeper = self._running_keeper()
        except OSError as error:
            self._give_up(launch.run_id, f"the keeper process did not start: {error}")
            return
        self._own[launch.run_id] = _Request(launch, base_env, keepers_tried + 1)
        keeper.launch(launch, base_env)

    def _exchange_messages(self, keeper: KeeperProcess) -> None:
        keeper.outbox.flush()
        for kind, body in keeper.inbox.receive():
            if kind == "taken":
                self._follow_rival(body)
            elif self._own.pop((result := Exit._make(body)).run_id, None):
                self._exits.append(result)
        if keeper.inbox.is_closed:
            self._replace_dead_keeper()

    def _follow_rival(self, run_id: int) -> None:
        if self._own.pop(run_id, None):
            self._adopted[run_id] = AdoptedRun(self._live, run_id)

    def _replace_dead_keeper(self) -> None:
        self.close()
        requests, self._own = self._own, {}
        for run_id, request in requests.items():
            if self.adopt(run_id):
                continue
            if request.keepers_tried < KEEPERS_PER_LAUNCH:
                self._send(request)
            else:
                crash_log = f"{self._state_dir}/{KEEPER_LOG}"
                self._give_up(run_id, f"the keeper process keeps dying; see {crash_log}")

    def _give_up(self, run_id: int, reason: str) -> None:
        self._exits.append(Exit.without_status(run_id, "unstarted", f"cannot start: {reason}"))


def has_ended(state_dir: Path, run_id: int) -> bool:
    """Whether adopting the run would end it: its result is waiting, or its keeper is dead."""
    live = LiveFolder(os.fspath(state_dir))
    if live.has(run_id, "exit"):
        return True
    return live.has(run_id, "start") and not keeper_is_alive(live, run_id)


def has_begun(state_dir: Path, run_id: int) -> bool:
    """Whether a live run's command has been started, so that it will not be taken back."""
    return was_started(LiveFolder(os.fspath(state_dir)), run_id)
