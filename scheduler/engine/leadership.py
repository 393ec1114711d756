"""One scheduler leads a workspace, and a bell tells it that the store has something new."""

from contextlib import AbstractContextManager
from typing import Protocol

from scheduler.store.database import Store

LOOK = b"!"
#: These two bypass the store, so that `sched down` works on a store that awaits an upgrade.
STOP = b"s"
DRAIN = b"d"


class Bell(Protocol):
    """The listening end."""

    def fileno(self) -> int: ...

    def hear(self) -> bytes: ...

    def close(self) -> None: ...


class Lead(Protocol):
    """One term of one leader."""

    #: It takes writes only while the term lasts.
    store: Store

    @property
    def certain_until_s(self) -> float | None:
        """On the monotonic clock: no other can lead before then. None is until it is released."""

    def bell(self) -> Bell: ...

    def check(self) -> None:
        """Raise if the term is over."""

    def release(self) -> None: ...


class Post(Protocol):
    """The place of a `sched up`, from its start to its end, whether it leads or waits to."""

    def is_dismissed(self, wait_s: float) -> bool:
        """Wait for a moment, and say whether `sched down` has been heard meanwhile."""


class Leadership(Protocol):
    #: Whether a command may lead, and so run jobs, while no scheduler does.
    is_open_to_commands: bool

    def take(self) -> Lead | None:
        """None if another process leads."""

    def post(self) -> AbstractContextManager[Post]:
        """Raises `TakenError` if there is room for no more schedulers."""

    def is_led(self) -> bool: ...

    def is_served(self) -> bool:
        """Whether any `sched up` is there, perhaps only waiting to lead."""

    def ring(self, sound: bytes = LOOK) -> None: ...


class TakenError(Exception):
    pass


class TermOverError(Exception):
    """The leader has to begin afresh from the store. The text says why."""
