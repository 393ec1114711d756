"""What has changed since someone last looked."""

import time

from msgspec import Struct

from scheduler.operations import redaction, service
from scheduler.operations.access import needs
from scheduler.operations.reports.overview import JobSummary, overview
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from scheduler.store.history import Event, RunSpan

MOST_EVENTS = 2000
#: Time passing, an edited script and a scheduler's death change summaries and commit nothing. They
#: are looked for every second, or as often as takes this share of a core.
_QUIET_SHARE = 0.003
_QUIET_RANGE_S = (1.0, 10.0)


class NewEvents(Struct, frozen=True):
    events: list[Event]
    #: The runs that those are about, as they are now.
    runs: list[RunSpan]
    #: There were too many, and only the last are here.
    skipped: bool


class NewJobs(Struct, frozen=True):
    jobs: list[JobSummary]
    #: These are all the jobs, in order. Otherwise they are those whose summary has changed.
    whole: bool
    scheduler: service.Condition


@needs("viewer")
class EventNews:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._seen = workspace.store.counters().last_event

    def read(self) -> NewEvents | None:
        store, seen = self._workspace.store, self._seen
        if store.counters().last_event == seen:
            return None
        with store.read() as connection:
            events = history.events(connection, after_id=seen, last=MOST_EVENTS)
            runs = history.spans(connection, {event.run for event in events if event.run})
        self._seen = events[-1].id
        shown = [redaction.event_for(self._workspace.caller, event) for event in events]
        return NewEvents(shown, runs, skipped=events[0].id > seen + 1)


class JobNews:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._now = self._look()

    def everything(self) -> NewJobs:
        return self._now

    def read(self) -> NewJobs | None:
        is_quiet = self._workspace.store.counters().commits == self._commits
        if is_quiet and time.monotonic() < self._next_look_at:
            return None
        before, self._now = self._now, self._look()
        now = self._now
        if [job.name for job in before.jobs] != [job.name for job in now.jobs]:
            return now
        changed = [new for old, new in zip(before.jobs, now.jobs, strict=True) if old != new]
        is_news = changed or now.scheduler != before.scheduler
        return NewJobs(changed, False, now.scheduler) if is_news else None

    def _look(self) -> NewJobs:
        self._commits, began_s = self._workspace.store.counters().commits, time.thread_time()
        found = NewJobs(overview(self._workspace), True, service.condition(self._workspace))
        least_s, most_s = _QUIET_RANGE_S
        rest_s = (time.thread_time() - began_s) / _QUIET_SHARE
        self._next_look_at = time.monotonic() + min(max(rest_s, least_s), most_s)
        return found
