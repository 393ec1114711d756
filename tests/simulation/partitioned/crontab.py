"""Which cron times are owed. Every simulated job with a cron runs daily at 02:00 in its zone."""

from collections import defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from scheduler.core.records import TaskKey
from tests.simulation.partitioned.shapes import keys_of

NIGHTLY = "0 2 * * *"
_ON_TIME_S = 60


def next_night(job, after):
    now = datetime.fromtimestamp(after, ZoneInfo(job.timezone or "UTC"))
    tonight = now.replace(hour=2, minute=0, second=0, microsecond=0)
    return tonight if tonight > now else tonight + timedelta(days=1)


class Crontab:
    def __init__(self, truth):
        self._truth = truth
        #: By task: how many runs it owes.
        self.owed = defaultdict(int)
        #: The times that `--catchup none` may have dropped, as it is unclear if they were blocked.
        self.optional = set()
        self._next = {}

    def register(self, definition, now):
        if definition.job.cron:
            self._next.setdefault(definition.job_id, next_night(definition.job, now))

    def hear(self, now):
        """A scheduler is up, and has committed what it knows at this moment."""
        for job_id, night in self._next.items():
            nights = []
            while night.timestamp() <= now:
                nights.append(night)
                night = self._next[job_id] = night + timedelta(days=1)
            if nights:
                self._owe(self._truth.jobs[job_id], nights, now)

    def spend(self, key):
        """False if the task owed nothing."""
        self.owed[key] -= 1
        return self.owed[key] >= 0

    def _owe(self, definition, nights, now):
        job, is_daily = definition.job, keys_of(definition.job).grain
        catchup = job.catchup or ("all" if is_daily else "latest")
        if catchup == "none" and (definition.paused or now - nights[-1].timestamp() > _ON_TIME_S):
            return
        if catchup != "all":
            nights = nights[-1:]
            self.owed |= {key: 0 for key in self.owed if key.job_id == definition.job_id}
        for night in nights:
            day = str(night.date() - timedelta(days=1)) if is_daily else ""
            key = TaskKey(definition.job_id, day)
            if day < (job.since or "") or (catchup == "none" and self._truth.is_blocked(key)):
                continue
            self.owed[key] += 1
            is_unclear = catchup == "none" and self._truth.may_be_blocked(key)
            (self.optional.add if is_unclear else self.optional.discard)(key)
