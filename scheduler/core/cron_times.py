"""Cron times, turned into runs that tasks owe. A stored cursor says how far that has been done."""

from collections.abc import Iterator
from itertools import islice

from scheduler.core import cron, periods, summons
from scheduler.core.board import Board
from scheduler.core.partitions import WHOLE, Partition
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Task

#: With `--catchup none`, a time that is noticed later than this was missed.
ON_TIME_S = 60
#: The most runs that one plain job can owe.
MOST_OWED = 1000
#: As in cron, a clock that is set back by more was wrong, and the times since then come again.
CORRECTION_S = 3 * 3600


def strike(board: Board, now: float) -> None:
    """Take in every cron time up to now, for all jobs at once, so that they run in order."""
    for roster in board.wiring.rosters.values():
        if roster.definition.job.cron:
            _strike(board, roster, now)


def _strike(board: Board, roster: Roster, now: float) -> None:
    job, layout = roster.definition.job, roster.layout
    assert job.cron
    if roster.memory.cron_cursor > now + CORRECTION_S:
        roster.memory.cron_cursor = now
        board.journal.rosters[roster] = None
    after = max(roster.memory.cron_cursor, roster.definition.scheduled_at)
    latest = cron.last_time(job.cron, job.timezone or "UTC", after, now)
    if latest is None:
        return
    roster.memory.cron_cursor = latest
    board.journal.rosters[roster] = None
    catchup = job.catchup or ("all" if layout.grain else "latest")
    if catchup == "none" and (now - latest > ON_TIME_S or roster.definition.paused):
        return
    if catchup != "all":
        for task in roster.tasks.values():
            if task.memory.owed:
                task.memory.owed = ()
                board.touch(task)
    board.advance(now)
    for at in _times(roster, after, latest) if catchup == "all" else [latest]:
        for task in _tasks_at(board, roster, at):
            if catchup != "none" or not task.is_blocked:
                earlier = () if layout.grain else task.memory.owed[1 - MOST_OWED :]
                task.memory.owed = (*earlier, at)
                board.agenda.gate.struck(task)
                board.touch(task)


def _times(roster: Roster, after: float, latest: float) -> Iterator[float]:
    """The times up to the latest; with partitions, only the first for each."""
    job, layout = roster.definition.job, roster.layout
    assert job.cron
    zone = job.timezone or "UTC"
    if not layout.grain:
        times = islice(cron.times_after(job.cron, zone, after), MOST_OWED)
        yield from (at for at in times if at <= latest)
        return
    while (at := next(cron.times_after(job.cron, zone, after))) <= latest:
        yield at
        under_way = periods.just_ended(at, layout.grain, layout.zone).shifted(1, layout.zone)
        after = max(at, under_way.end.replace(tzinfo=layout.zone).timestamp() - 1)


def _tasks_at(board: Board, roster: Roster, at: float) -> list[Task]:
    layout = roster.layout
    keys = Partition(periods.just_ended(at, layout.grain, layout.zone)) if layout.grain else WHOLE
    if layout.fits(keys):
        partitions = [keys] if layout.takes(keys) else []
    else:
        partitions = summons.possible(board.wiring, roster, keys)
    return [board.wiring.task(roster, partition) for partition in partitions]
