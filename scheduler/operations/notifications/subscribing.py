"""Listing the receivers with the state of each, and trying one out."""

import time
from datetime import datetime
from typing import Literal

from msgspec import Struct

from scheduler.core.errors import NotFoundError, nearest
from scheduler.core.notifications import Message
from scheduler.notifications import addresses
from scheduler.operations.access import needs
from scheduler.operations.notifications.receivers import Receiver, receivers
from scheduler.operations.workspace import Workspace
from scheduler.store import mailboxes
from scheduler.store.history import moment
from scheduler.store.items import Stamps
from scheduler.store.mailboxes import Mailbox


class Listing(Struct, frozen=True):
    #: For a contact, `owner:NAME`.
    name: str
    state: Literal["ok", "waiting", "failed"]
    #: One of the two, without its secrets.
    url: str | None
    command: str | None
    on: tuple[str, ...]
    #: By field, such as "jobs", the filters that it has.
    only: dict[str, tuple[str, ...]]
    delivered_at: datetime | None
    waiting: int
    error: str | None
    retry_at: datetime | None
    stamps: Stamps


class Trial(Struct, frozen=True):
    name: str
    to: str
    error: str | None


@needs("admin")
def listing(workspace: Workspace) -> list[Listing]:
    with workspace.store.read() as connection:
        boxes, counts = mailboxes.every(connection), mailboxes.counts(connection)
    return [
        _listing(each, boxes.get(each.mailbox, Mailbox("")), counts.get(each.mailbox, 0))
        for each in receivers(workspace)
    ]


@needs("admin")
def try_out(workspace: Workspace, name: str) -> list[Trial]:
    """Sends a message now, past the queue. An owner may have several contacts."""
    from scheduler.operations.notifications.courier import attempt

    everyone = receivers(workspace)
    if not (named := [receiver for receiver in everyone if receiver.name == name]):
        remedy = nearest(name, (r.name for r in everyone), "`sched subscription list` has them.")
        raise NotFoundError(f'there is no subscription "{name}". {remedy}')
    reason = f"{workspace.author} asked for it, to see that {name} is reached."
    message = Message(0, "test", moment(time.time()), "A test from sched", reason)
    trials = []
    for receiver in named:
        error, to = attempt(workspace, receiver, message), receiver.subscription
        _record(workspace, receiver, error)
        trials.append(Trial(name, addresses.masked(to.url or to.command or ""), error))
    return trials


def _record(workspace: Workspace, receiver: Receiver, error: str | None) -> None:
    with workspace.store.write(workspace.author) as tx:
        mailboxes.open_all(tx, [receiver.mailbox])
        # What waits for a retry may go at once.
        taken = {} if error else {"delivered_at": tx.now, "retry_at": 0}
        mailboxes.note(tx, receiver.mailbox, error=error, **taken)
        tx.event("notification.tested", f"{receiver.name} {'failed' if error else 'was reached'}")


def _listing(receiver: Receiver, box: Mailbox, waiting: int) -> Listing:
    its = receiver.subscription
    filters = ("jobs", "datasets", "owners", "tags", "namespaces")
    return Listing(
        name=receiver.name,
        state="failed" if box.error else "waiting" if waiting else "ok",
        url=its.url and addresses.masked(its.url),
        command=its.command and addresses.masked(its.command),
        on=its.on,
        only={key: values for key in filters if (values := getattr(its, key))},
        delivered_at=moment(box.delivered_at) if box.delivered_at else None,
        waiting=waiting,
        error=box.error,
        retry_at=moment(box.retry_at) if waiting and box.retry_at else None,
        stamps=receiver.stamps,
    )
