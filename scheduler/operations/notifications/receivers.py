"""Who listens: the subscriptions, and each contact of an owner as if it were one."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scheduler.core.subscriptions import Subscription
from scheduler.operations.naming import Filter
from scheduler.operations.notifications.kinds import OWNER_PREFIX
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, items
from scheduler.store.items import Stamps


class Subject(NamedTuple):
    """A job or dataset that news is about."""

    kind: str
    name: str
    owners: Sequence[str]
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Receiver:
    name: str
    subscription: Subscription
    stamps: Stamps
    #: Whose contact it is.
    owner: str | None = None

    @cached_property
    def mailbox(self) -> str:
        """The same for all that have one URL, which therefore hears everything once."""
        address = self.subscription.url or f"$ {self.subscription.command}"
        return hashlib.sha256(address.encode()).hexdigest()[:32]

    def takes(self, events: Collection[str]) -> bool:
        return any(event in events for event in self.subscription.on)

    def is_about(self, subjects: Sequence[Subject], below: Collection[str] = ()) -> bool:
        """`below` are the owners downstream, of news that concerns them too."""
        wanted = self.subscription
        named = {("job", name) for name in wanted.jobs}
        named |= {("dataset", name) for name in wanted.datasets}
        owners = {*below, *(owner for subject in subjects for owner in subject.owners)}
        only = Filter(tags=wanted.tags, namespaces=wanted.namespaces)
        return (
            (not named or any(subject[:2] in named for subject in subjects))
            and (not wanted.owners or not owners.isdisjoint(wanted.owners))
            and (not only or any(only.admits(s.name, None, s.tags) for s in subjects))
        )


def receivers(workspace: Workspace) -> list[Receiver]:
    return workspace.derived(_receivers)


def _receivers(workspace: Workspace) -> list[Receiver]:
    with workspace.store.read() as connection:
        current = declared.load(connection)
        subscribed, known = (items.stamps(connection, kind) for kind in ("subscription", "owner"))
    contacts = [
        Receiver(OWNER_PREFIX + name, Subscription(url, owners=(name,)), known[name], name)
        for name, owner in current.owners.items()
        for url in owner.contacts
    ]
    return [Receiver(n, s, subscribed[n]) for n, s in current.subscriptions.items()] + contacts
