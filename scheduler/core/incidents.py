"""What scheduling needs to know of an open incident that holds."""

from msgspec import Struct


class HoldingIncident(Struct, frozen=True):
    id: int
    dataset: str
    #: None of them stands for the whole dataset.
    partitions: tuple[str, ...]
    message: str
    #: The datasets below it to which only imported lineage or a stream leads.
    reaches: tuple[str, ...] = ()
