"""The duty that makes one `dataset.late` event for each spell, and a `dataset.fresh` at its end."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from scheduler.core.units import format_duration
from scheduler.operations.steward import Agenda
from scheduler.operations.workspace import Workspace
from scheduler.store import freshness, memory
from scheduler.store.database import counters_in
from scheduler.store.freshness import Watched
from scheduler.store.history import moment

IS_LIGHT = True


def agenda(workspace: Workspace, now: float) -> Agenda:
    with workspace.store.read() as connection:
        watched = freshness.watched(connection)
        if not watched or not _has_looked(connection):
            return Agenda()
    limits = (w.expectation.fresh_until(w.version) for w in watched if w.expectation)
    due = [each.name for each in watched if any(_news(each, now))]
    return Agenda(due, min((limit for limit in limits if limit > now), default=None))


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    """It looks again under the lock, since a change may have come in between."""
    with workspace.store.write() as tx:
        for each in freshness.watched(tx.connection) if _has_looked(tx.connection) else ():
            for is_late, text in _news(each, tx.now):
                freshness.report(tx, each.id, text, is_late=is_late)
    workspace.ring()


def _has_looked(connection: Connection) -> bool:
    """Until it has, the versions may be those from before it started, or before the setting."""
    leader, counters = memory.leader(connection), counters_in(connection)
    return leader is not None and leader.looked_as_of == counters.last_definition_event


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
    has_ended = each.reported_at and (until > now or (changed_at or 0) > each.reported_at)
    if has_ended:
        yield False, f"it is no longer late: it should change within {within}, and {last}"
    if until <= now and (has_ended or not each.reported_at):
        yield True, f"it is late: it should change within {within}, and {last}"


def _clock(at: float) -> str:
    return moment(at).strftime("%Y-%m-%d %H:%M:%S %Z")
