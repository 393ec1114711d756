"""What passes between whoever wants checks run and the process that runs them, a line each."""

from msgspec import Struct

from scheduler.core.checks import Inspection, Ruling
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection

#: A check, by the positions of its inspection in the order and of itself in that.
Place = tuple[int, int]


class Order(Struct, frozen=True):
    inspections: list[Inspection]
    #: Those that an earlier process has seen to.
    done: list[Place]
    connections: dict[str, Connection]
    settings: dict[str, DatasetSettings]
    root: str
    staged: dict[str, str]
    #: The names of the variables that a shell check inherits.
    inherited: list[str]


class Begun(Struct, frozen=True, tag=True):
    """If the process now hangs or dies, it is these that could not run."""

    places: list[Place]


class Ended(Struct, frozen=True, tag=True):
    place: Place
    ruling: Ruling


class Done(Struct, frozen=True, tag=True):
    """All that the order opened is closed, and the process can take another."""


Message = Begun | Ended | Done
