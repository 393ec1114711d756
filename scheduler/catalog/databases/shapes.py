"""What a database's own catalog can be asked, whichever kind it is."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from scheduler.core.findings import Form, SchemaField


class TableName(NamedTuple):
    """A table or view, as its database spells it. The schema is empty where there are none."""

    schema: str
    name: str

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name

    @property
    def key(self) -> str:
        """As datasets go, which take no notice of letter case."""
        return str(self).casefold()


class Contents(NamedTuple):
    comment: str
    fields: list[SchemaField]


class Reader(Protocol):
    """Any method may raise what its driver does."""

    #: SQLAlchemy's name for the kind of database.
    backend: str
    default_schema: str

    def attempt(self) -> AbstractContextManager[object]:
        """What fails inside does not spoil what follows."""

    def is_lost(self) -> bool:
        """Whether the connection has broken."""

    def schemas(self) -> list[str]:
        """Less the system's."""

    def tables(self, schema: str) -> dict[str, Form]: ...

    def contents(self, schema: str, names: Sequence[str]) -> dict[str, Contents]:
        """Of several, it may leave out one that cannot be read. Asked alone, that one raises."""

    def definition(self, view: TableName) -> str | None:
        """A query or a whole CREATE VIEW. None if the dialect has no way to ask."""

    def is_dropped(self, unlisted: TableName, *, has_neighbours: bool) -> bool:
        """False if it may only be hidden. Its neighbours are the tables that its schema shows."""
