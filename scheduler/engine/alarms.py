"""An alarm clock in memory, on APScheduler. Each alarm is handed to the loop."""

from collections.abc import Callable, Set
from datetime import UTC, datetime
from typing import Any

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from scheduler.engine.background import Background
from scheduler.engine.cron_trigger import CronTrigger

Call = Callable[[], None]


class Alarms:
    def __init__(self, background: Background) -> None:
        self._post = background.post
        self._clock = BackgroundScheduler(
            timezone=UTC,
            # It calls in the clock's own thread, which is all that posting to the loop needs.
            executors={"default": DebugExecutor()},
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )
        self._crons: dict[tuple[str, str], Any] = {}
        self._clock.start()

    def every(self, seconds: float, call: Call) -> None:
        self._clock.add_job(self._post, "interval", [call], seconds=seconds)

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
        self._clock.shutdown()
