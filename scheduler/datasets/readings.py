"""What polling a dataset that lives elsewhere gives."""

from typing import NamedTuple, Protocol


class Entry(NamedTuple):
    #: Any text that changes when the data does.
    token: str
    size_bytes: int = 0
    modified_at: float | None = None


#: By member: "" for the dataset as a whole, a file's path below the name's base, or a
#: partition as the probe spells it. Empty if the dataset does not exist.
Reading = dict[str, Entry]


class SensorError(Exception):
    """A poll failed. The text is one line for users, and holds no password."""


class BusyError(SensorError):
    """A writer is at work, and there is no earlier reading to stand in. Try again soon."""


class Sensor(Protocol):
    #: The time between polls, unless the dataset's settings give one.
    interval_s: float

    def read(self) -> Reading:
        """Blocks for a bounded time, and is called from one thread at a time."""
