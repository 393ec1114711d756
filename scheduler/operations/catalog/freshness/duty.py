"""The duty that makes one `dataset.late` event for each spell, and a `dataset.fresh` at its end."""

import time
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from scheduler.core.records import split_version_key
from scheduler.core.units import format_duration
from scheduler.datasets.files import survey
from scheduler.execution.local import has_ended
from scheduler.operations.upkeep import LOOK_INTERVAL_S, Workload
from scheduler.operations.workspace import Workspace
from scheduler.store import freshness, memory
from scheduler.store.database import counters_in
from scheduler.store.freshness import Watched
from scheduler.store.history import moment

IS_LIGHT = True


def workload(workspace: Workspace, now: float) -> Workload:
    with workspace.store.read() as connection:
        watched = freshness.watched(connection)
        if not watched or not _has_looked(connection):
            return Workload()
        limits = [w.expectation.fresh_until(w.version) for w in watched if w.expectation]
        due = []
        for each in watched:
            news = [is_late for is_late, _ in _news(each, now)]
            if any(news) and (until := _grace_until(workspace, connection, each, now)) > now:
                limits.append(until)
            elif news:
                due.append(each.name)
    return Workload(due, min((limit for limit in limits if limit > now), default=None))


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    """It looks again under the lock, since a change may have come in between."""
    with workspace.store.write() as tx:
        watched, wanted = freshness.watched(tx.connection), set(due)
        for each in watched if _has_looked(tx.connection) else ():
            for is_late, text in _news(each, tx.now) if each.name in wanted else ():
                freshness.report(tx, each.id, text, is_late=is_late)
    workspace.ring()


def _has_looked(connection: Connection) -> bool:
    """Until it has, the versions may be those from before it started, or before the setting."""
    leader, counters = memory.leader(connection), counters_in(connection)
    return leader is not None and leader.looked_as_of == counters.last_definition_event


def _grace_until(workspace: Workspace, connection: Connection, each: Watched, now: float) -> float:
    """Until when a change that is not a version yet keeps it from being late."""
    definitions, graph = workspace.definitions_and_graph()
    writers = {definitions.jobs[name].job_id for name in graph.writers.get(each.name, ())}
    live = memory.live_run_ids(connection) if writers else {}
    runs = (run_id for task, run_id in live.items() if task.job_id in writers)
    if any(has_ended(workspace.state_dir, run_id) for run_id in runs):
        return now + LOOK_INTERVAL_S  # what it wrote is being checked or fingerprinted
    leader, name = memory.leader(connection), graph.names.get(each.name)
    settling = (split_version_key(key)[0] for key in (leader.unsettled if leader else ()))
    if not (each.expectation and name and name.is_local and each.name in settling):
        return now
    try:
        times = [status.st_mtime for status in survey(name, {}).suspects.values()]
    except OSError:
        return now
    # A time that is yet to come proves nothing.
    return max((at for at in times if at <= time.time()), default=0) + each.expectation.within_s


def _news(each: Watched, now: float) -> Iterator[tuple[bool, str]]:
    """Each event that is owed: whether it says late, and its text."""
    expected, version = each.expectation, each.version
    if expected is None:
        yield False, "it is no longer late, since fresh_within was removed"
        return
    until, within = expected.fresh_until(version), format_duration(expected.within_s)
    changed_at = version.changed_at if version else None
    last = f"it last changed at {_clock(changed_at)}" if changed_at else "no change has been seen"
    # It may have changed, and become late again, with no scheduler up to say so.
    is_over = each.reported_at and (until > now or (changed_at or 0) > each.reported_at)
    if is_over:
        yield False, f"it is no longer late: it should change within {within}, and {last}"
    if until <= now and (is_over or not each.reported_at):
        yield True, f"it is late: it should change within {within}, and {last}"


def _clock(at: float) -> str:
    return moment(at).strftime("%Y-%m-%d %H:%M:%S %Z")
