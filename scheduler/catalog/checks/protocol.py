"""What passes between whoever wants checks run and the process that runs them, a line each."""

from msgspec import Struct

from scheduler.core.checks import Inspection, Ruling
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection

#: A check, by the indexes of its inspection in the batch and of itself in that.
Position = tuple[int, int]


class Batch(Struct, frozen=True):
    inspections: list[Inspection]
    #: Those that an earlier process has seen to.
    done: list[Position]
    connections: dict[str, Connection]
    settings: dict[str, DatasetSettings]
    root: str
    staged: dict[str, str]
    #: The names of the variables that a shell check inherits.
    inherited: list[str]


class Begun(Struct, frozen=True, tag=True):
    """If the process now hangs or dies, it is these that could not run."""

    positions: list[Position]


class Ended(Struct, frozen=True, tag=True):
    position: Position
    ruling: Ruling


class Done(Struct, frozen=True, tag=True):
    """All that the batch opened is closed, and the process can take another."""


Message = Begun | Ended | Done
