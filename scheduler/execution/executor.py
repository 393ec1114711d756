"""What the loop asks of whatever runs its commands. No call waits for a command or a broker."""

from collections.abc import Callable, Sequence
from typing import Protocol

from scheduler.core.workers import Staffing, Vacancies
from scheduler.execution.assignments import Assignment
from scheduler.execution.environment import Environment
from scheduler.execution.protocol import Exit
from scheduler.store.database import Transaction


class Executor(Protocol):
    """Call `poll` whenever `fileno` is readable or `poll_interval_s` has passed."""

    def warm_up(self) -> None: ...

    def adopt(self, run_id: int) -> bool:
        """Follow an earlier leader's run. False if it has yet to be started."""

    def sweep(self, is_over: Callable[[int], bool]) -> None:
        """Forget the runs that an earlier leader saw to their end."""

    def follow_definitions(self, environment: Environment) -> None: ...

    def record(self, tx: Transaction, starting: Sequence[Assignment], ended: Sequence[int]) -> None:
        """Write what has to commit together with these starts and ends."""

    def start(self, assignment: Assignment, slots: int | None, not_after_s: float | None) -> None:
        """After that commit. `Launch` says what the limits mean."""

    def cancel(self, run_id: int) -> None:
        """Have the run stopped, or never started. It ends through `poll` like any other."""

    def poll(self) -> list[Exit]:
        """The runs that have ended since the last call."""

    def forget(self, run_id: int) -> None:
        """Remove all but the log of a run whose result is safely stored."""

    def close(self) -> None:
        """Leave. Commands keep running, for a successor to adopt."""

    def fileno(self) -> int | None: ...

    def vacancies(self) -> Vacancies | None:
        """As of the last poll. None where the scheduler's own slots are the limit."""

    @property
    def staffing(self) -> Staffing | None: ...

    @property
    def poll_interval_s(self) -> float | None: ...

    @property
    def has_to_record(self) -> bool:
        """Whether `record` has something to write, even if no run starts or ends."""

    @property
    def can_launch_ahead(self) -> bool:
        """Whether it holds commands back until they have a slot."""

    @property
    def busy(self) -> bool:
        """Whether a dead keeper's processes are being killed, with "lost" exits to follow."""
