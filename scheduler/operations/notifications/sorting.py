"""Reading events from a stored cursor, and putting their messages into the receivers' mailboxes.

The cursor moves in the transaction that backlogs the letters, so nothing is lost or posted twice.
"""

import time
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from scheduler.core.records import TaskKey
from scheduler.notifications.pacing import LONGEST_GAP_S
from scheduler.operations.notifications.composing import Composer
from scheduler.operations.notifications.kinds import FIRST_CONTACT
from scheduler.operations.notifications.news import KINDS, News, news_in
from scheduler.operations.notifications.receivers import Receiver, receivers
from scheduler.operations.workspace import Workspace
from scheduler.store import alarms, cursors, history, mailboxes
from scheduler.store.cursors import Backlog
from scheduler.store.history import Event, moment
from scheduler.store.mailboxes import Letter

CURSOR = "notifications"
#: A stream that has crashed has recovered once it has run for so long.
STEADY_S = 600.0

#: So many events are read at a time, and the cursor falls no further behind.
_WINDOW = 20_000
#: After these, letters may have to be redirected.
_RECEIVER_CHANGES = ("subscription.set", "subscription.removed", "owner.set", "owner.removed")


def has_news(connection: Connection) -> bool:
    done = cursors.position(connection, CURSOR) or 0
    return (
        history.last_event_id(connection) - done >= _WINDOW
        or alarms.any_news(connection, done, [*KINDS, *_RECEIVER_CHANGES])
        or bool(alarms.steady_streams(connection, time.time() - STEADY_S))
    )


def due_times(connection: Connection, *, with_holds: bool) -> dict[str, float]:
    """By mailbox. A wait that is longer than any was timed by a clock that has been put back."""
    due = mailboxes.due_times(connection, with_holds=with_holds)
    latest = time.time() + LONGEST_GAP_S
    return {key: at if at <= latest else 0.0 for key, at in due.items()}


def unsorted(connection: Connection) -> list[Backlog]:
    """What pruning has to spare. With no news, or nobody to tell, the cursor rests."""
    if not (mailboxes.has_receivers(connection) and has_news(connection)):
        return []
    return [
        Backlog(
            [*KINDS, *alarms.ENDS, *_RECEIVER_CHANGES], cursors.position(connection, CURSOR) or 0
        )
    ]


def sort(workspace: Workspace) -> None:
    """All that there is. The first time, that is the whole history, for the alarms in it."""
    while _sort_some(workspace):
        pass


def redirect(workspace: Workspace) -> None:
    """Letters follow a receiver to its new URL, and go with one that is removed."""
    everyone = sorted(receivers(workspace), key=lambda r: r.stamps.created_at, reverse=True)
    by_mailbox = {receiver.mailbox: receiver for receiver in everyone}
    by_name = {receiver.name: receiver for receiver in everyone}
    with workspace.store.write() as tx:
        for key, name in mailboxes.addressees(tx.connection):
            heir = by_mailbox.get(key) or by_name.get(name)
            began_at = heir.stamps.created_at.timestamp() if heir else float("inf")
            if not (heir and began_at > tx.now):  # or the clock has been put back since
                mailboxes.discard(tx, key, name, up_to=began_at)
            if heir and heir.mailbox != key:
                mailboxes.forward(tx, key, name, heir.mailbox)
        mailboxes.close(tx, mailboxes.every(tx.connection).keys() - by_mailbox.keys())


def _sort_some(workspace: Workspace) -> bool:
    with workspace.store.read() as connection:
        done = cursors.position(connection, CURSOR) or 0
        end = min(last := history.last_event_id(connection), done + _WINDOW)
        before = alarms.raised(connection)
        events = _events(connection, done, end, {key.job_id for key in before})
        changes = history.events(
            connection, after_id=done, kinds=[*_RECEIVER_CHANGES, FIRST_CONTACT]
        )
        retried = alarms.retried_runs(connection, done, end)
        steady = list(_steady_streams(connection, end)) if end == last else []
    streams = {d.job_id for d in workspace.definitions().jobs.values() if d.job.streaming}
    after = dict(before)
    news = list(news_in(events, after, streams, retried))
    news += [News(event) for event in steady if after.pop(TaskKey(event.job_id or 0), False)]
    letters = list(_letters(workspace, news, changes))
    with workspace.store.write() as tx:
        mailboxes.post(tx, letters)
        alarms.change(tx, before, after)
        cursors.start(tx, CURSOR)
        cursors.move(tx, CURSOR, end)
    return end < last


def _events(connection: Connection, after: int, up_to: int, alarmed: set[int]) -> list[Event]:
    """Of the many successes, only those of jobs that have failed."""
    found = history.events(connection, after_id=after, before_id=up_to + 1, kinds=KINDS)
    failed = {each.job_id for each in found if each.job_id and each.kind.startswith("run.")}
    if job_ids := alarmed | failed:
        found += history.events(
            connection, after_id=after, before_id=up_to + 1, kinds=alarms.ENDS, job_ids=job_ids
        )
    return sorted(found, key=lambda event: event.id)


def _steady_streams(connection: Connection, last_event: int) -> Iterator[Event]:
    """Time passing leaves no event, so here is a success for each."""
    now = time.time()
    for run_id, job_id, name in alarms.steady_streams(connection, now - STEADY_S):
        yield Event(
            last_event, moment(now), "run.succeeded", name, None, None, run_id, "", None, job_id
        )


def _letters(
    workspace: Workspace, every: Iterable[News], changes: Sequence[Event]
) -> Iterator[Letter]:
    """`changes` are those to receivers, of which none hears of what came before it."""
    last_change = max((each.id for each in changes), default=0)
    # An owner may be older than their first contact.
    first_contact = {each.text: each.id for each in changes if each.kind == FIRST_CONTACT}

    def was_there(receiver: Receiver, event: Event) -> bool:
        created_at = receiver.stamps.created_at
        if event.id < first_contact.get(receiver.owner or "", 0):
            return False
        # A later event has an earlier time if the clock has been put back in between.
        return event.at > created_at or (event.at < created_at and event.id > last_change)

    composer = Composer(workspace)
    # Of several with one URL, the one that asks for most decides.
    everyone: list[Receiver] = sorted(
        receivers(workspace), key=lambda r: not r.subscription.details
    )
    for news in every:
        served = set()
        for receiver in everyone:
            if receiver.mailbox in served or not was_there(receiver, news.event):
                continue
            if message := composer.message(news, receiver):
                served.add(receiver.mailbox)
                yield Letter(receiver.mailbox, receiver.name, message)
