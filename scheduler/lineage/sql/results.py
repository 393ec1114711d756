"""What reading SQL gives."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

_DATABASES_OWN = re.compile(
    r"(^|\.)(information_schema\.|pg_catalog\.|sqlite_(\w*master|\w*schema|sequence|stat\d)$)"
    r"|^pg_(stat_\w+|class|tables|views|indexes|namespace|attribute|type|matviews)$",
    re.IGNORECASE,
)


class Relation(NamedTuple):
    """A table under its dotted name as the SQL qualifies it, or files under their path or URI."""

    name: str
    is_location: bool = False

    @property
    def is_data(self) -> bool:
        """Unlike a device, or a table in which a database describes itself."""
        if self.is_location:
            return not self.name.startswith("/dev/")
        return not _DATABASES_OWN.search(self.name)


class Column(NamedTuple):
    relation: Relation
    #: "*" stands for those that could not be listed, for want of a schema.
    name: str


class Flow(NamedTuple):
    """Data moves from the sources into the target. Temporary tables are seen through."""

    target: Relation
    sources: tuple[Relation, ...]


class Problem(NamedTuple):
    line: int
    error: str


class Script(Struct):
    """Each list is in the order of first appearance, without repeats."""

    inputs: list[Relation] = []
    outputs: list[Relation] = []
    flows: list[Flow] = []
    #: For each column that is written, those that its values are made from.
    columns: dict[Column, list[Column]] = {}
    #: The columns of the lasting tables that it creates, where all are known.
    schemas: dict[Relation, list[str]] = {}
    #: The statements that were not understood, and so gave nothing, or only their tables.
    problems: list[Problem] = []
    #: The inputs and outputs whose names hold a placeholder that the script gives no value.
    unresolved: list[Relation] = []


#: A table's columns in order, if they are known.
Schemas = Callable[[Relation], Sequence[str] | None]
