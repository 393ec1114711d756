"""The timeline's lanes: each job's runs and marks within a window of time."""

import time
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from statistics import median_low
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core import cron
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError
from scheduler.core.layout import Layout
from scheduler.core.partitions import family_of
from scheduler.operations.access import needs
from scheduler.operations.naming import Filter, find_job
from scheduler.operations.openlineage import external_jobs
from scheduler.operations.openlineage.external_jobs import ExternalJob
from scheduler.operations.reports.overview import lane_order
from scheduler.operations.workspace import Workspace
from scheduler.store import check_history, external_lanes, history, lanes, retention
from scheduler.store.history import moment
from scheduler.store.lanes import Bar, Mark, Reach, Window

_DEFAULT_STEPS = 500
_MOST_STEPS = 2000
_MOST_CRON_TIMES = 100
#: A window that is left open shows about so many runs of a typical lane.
_RECENT_RUNS = 4
#: It reaches to the present, unless nothing has run for this long and for longer than it is.
_SHORT_QUIET_S = 30.0
_EMPTY_WINDOW_S = 3600.0
_SHORTEST_WINDOW_S = 0.01


class Asked(NamedTuple):
    """Whatever is None is chosen from the runs."""

    start: datetime | None
    end: datetime | None
    resolution_s: float | None


class Lane(Struct, frozen=True):
    job: str
    reads: list[str]
    writes: list[str]
    bars: list[Bar]
    marks: list[Mark]
    #: Another scheduler runs it, and its bars' ids are those of external runs.
    external: bool = False


class Timeline(Struct, frozen=True, rename={"start": "from", "end": "to"}):
    start: datetime
    end: datetime
    resolution_s: float
    #: When the first run of these lanes started and the last ended, inside the window or not.
    first_at: datetime | None
    last_at: datetime | None
    #: Before this, most runs and marks have been pruned.
    pruned_before: datetime | None
    #: Events after this one are not reflected here.
    last_event: int
    lanes: list[Lane]
    #: The cursor of the next lanes, if there are more.
    next_cursor: int | None


@needs("viewer")
def timeline(
    workspace: Workspace, names: Sequence[str], only: Filter, asked: Asked, page: slice
) -> Timeline:
    """Of the named jobs, or else of all, in the order of the overview. External ones come last."""
    jobs, now = _jobs(workspace, names, only), time.time()
    shown = [job for job in jobs[page] if isinstance(job, Definition)]
    external = {job.reported_as: job.name for job in jobs[page] if isinstance(job, ExternalJob)}
    with workspace.store.read() as connection:
        reaches = lanes.reaches(connection, [job.job_id for job in shown], _RECENT_RUNS)
        reaches += external_lanes.reaches(connection, external, _RECENT_RUNS, now)
        window = _window(asked, reaches, now)
        bars = external_lanes.bars(connection, external, window, now)
        others = [Lane(name, [], [], bars[job], [], True) for job, name in external.items()]
        whole_from = retention.load(connection).history_from
        return Timeline(
            start=moment(window.start),
            end=moment(window.end),
            resolution_s=window.step,
            first_at=moment(min(reach.first_start for reach in reaches)) if reaches else None,
            last_at=moment(_last_end(reaches, now)) if reaches else None,
            pruned_before=moment(whole_from) if whole_from else None,
            last_event=history.last_event_id(connection),
            lanes=_lanes(connection, shown, window, now) + others,
            next_cursor=page.stop if page.stop < len(jobs) else None,
        )


def _jobs(
    workspace: Workspace, names: Sequence[str], only: Filter
) -> list[Definition | ExternalJob]:
    definitions = workspace.definitions()
    are_all_own = names and all(name in definitions.jobs for name in names)
    external = {} if are_all_own else {job.name: job for job in external_jobs.jobs(workspace)}
    named = {n if n in external else find_job(definitions, n).name for n in names} or {
        *definitions.jobs,
        *external,
    }
    # The order is read after the definitions, and may have a job that is newer.
    jobs = (definitions.jobs[name] for name in lane_order(workspace) if name in named)
    return [
        *(job for job in jobs if not only or only.admits_job(job)),
        *(job for n, job in external.items() if n in named and only.admits(n, job.owner, ())),
    ]


def _last_end(reaches: Sequence[Reach], now: float) -> float:
    return max(reach.last_end or now for reach in reaches)


def _window(asked: Asked, reaches: Sequence[Reach], now: float) -> Window:
    start, end = _recent(reaches, now)
    length_s = max(end - start, _SHORTEST_WINDOW_S)
    if asked.end or asked.start:
        end = asked.end.timestamp() if asked.end else now
    start = asked.start.timestamp() if asked.start else end - length_s
    if start >= end:
        raise RefusedError("from has to be before to, which is now unless it is given.")
    step_s = asked.resolution_s or (end - start) / _DEFAULT_STEPS
    return Window(start, end, max(step_s, (end - start) / _MOST_STEPS))


def _recent(reaches: Sequence[Reach], now: float) -> tuple[float, float]:
    """The median heeds neither a job that runs each minute nor one that ran once, long ago."""
    if not reaches:
        return now - _EMPTY_WINDOW_S, now
    start, end = median_low(reach.recent_start for reach in reaches), _last_end(reaches, now)
    # It is worth up to twice the length to leave fewer lanes empty.
    start = min(r.recent_start for r in reaches if r.recent_start >= start - abs(end - start))
    return start, max(now, end) if now - end < max(end - start, _SHORT_QUIET_S) else end


def _lanes(
    connection: Connection, jobs: Sequence[Definition], window: Window, now: float
) -> list[Lane]:
    found = {d.job_id: _empty_lane(d) for d in jobs}
    partitioned = [d.job_id for d in jobs if Layout(d.job).is_partitioned]
    for job_id, bars in lanes.bars(connection, found, partitioned, window).items():
        found[job_id].bars.extend(bars)
    for job_id, mark in lanes.job_changes(connection, found, window):
        found[job_id].marks.append(mark)
    datasets = {name for lane in found.values() for name in (*lane.reads, *lane.writes)}
    outside = lanes.outside_changes(connection, datasets, window)
    for run_of, mark in check_history.marks(connection, found, datasets, window):
        (found[run_of].marks if run_of else outside[mark.dataset or ""]).append(mark)
    coming = cache(partial(_cron_times, window, now))
    for definition, lane in zip(jobs, found.values(), strict=True):
        for name in {*lane.reads, *lane.writes}:
            lane.marks.extend(outside[name])
        if definition.job.cron and not definition.paused:
            lane.marks.extend(coming(definition.job.cron, definition.job.timezone or "UTC"))
        lane.marks.sort(key=lambda mark: mark.at.timestamp())
    return list(found.values())


def _empty_lane(definition: Definition) -> Lane:
    job = definition.job
    reads, writes = (sorted({*map(family_of, names)}) for names in (job.reads, job.outputs))
    return Lane(definition.name, reads, writes, [], [])


def _cron_times(window: Window, now: float, expression: str, zone: str) -> list[Mark]:
    """Where there are too many, a sample that is spread over the window."""
    after = max(now, window.start)
    gap_s = max(window.step, (window.end - after) / _MOST_CRON_TIMES)
    marks = []
    while after < window.end:
        at = next(cron.times_after(expression, zone, after), None)
        if at is None or at > window.end:
            break
        marks.append(Mark("cron", moment(at), expression))
        after = at + gap_s
    return marks
