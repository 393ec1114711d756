"""An alarm clock in memory, on APScheduler. Each alarm is handed to the loop."""

import time
from collections.abc import Callable, Set
from datetime import UTC, datetime
from typing import Any

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from scheduler.engine.background import Background
from scheduler.engine.observing.cron_trigger import CronTrigger

Call = Callable[[], None]


class _AtOnce(DebugExecutor):  # type: ignore[misc]  # APScheduler has no types
    """Calls in the clock's own thread, which is all that posting to the loop needs."""

    def submit_job(self, job: Any, run_times: object) -> None:
        # The base class would keep a count for every alarm that has ever rung.
        job.func(*job.args)


class Alarms:
    def __init__(self, background: Background) -> None:
        self._post = background.post
        self._clock = BackgroundScheduler(
            timezone=UTC,
            executors={"default": _AtOnce()},
        )
        self._crons: dict[tuple[str, str], Any] = {}
        self._clock.start()

    def every(self, seconds: float, call: Call) -> None:
        # An interval trigger would list every time that a jump of the clock has passed over.
        def ring() -> None:
            self.every(seconds, call)
            call()

        self.at(time.time() + seconds, ring)

    def at(self, moment: float, call: Call) -> None:
        self._clock.add_job(
            self._post, "date", [call], run_date=datetime.fromtimestamp(moment, UTC)
        )

    def on_cron(self, schedules: Set[tuple[str, str]], call: Call) -> None:
        """Call at the times of these expressions, each with its zone, and no longer of others."""
        for gone in self._crons.keys() - schedules:
            self._crons.pop(gone).remove()
        for new in schedules - self._crons.keys():
            self._crons[new] = self._clock.add_job(self._post, CronTrigger(*new), [call])

    def wake(self) -> None:
        """Ring those that are overdue. It sleeps by a clock that is never set."""
        self._clock.wakeup()

    def close(self) -> None:
        # This waits for those that are ringing, which a stopped clock would fail to remove.
        self._clock.remove_all_jobs()
        self._clock.shutdown()
