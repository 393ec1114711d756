"""Lineage that was found, in SQL, plans, events or workbooks, and not declared.

It may have cycles, and it schedules nothing.
"""

from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, get_args

from msgspec import Struct

Imported = Literal["query log", "spark plan", "openlineage", "workbook", "database", "proto"]
IMPORTED: tuple[Imported, ...] = get_args(Imported)
#: "sql" is that of a registered job, and goes with the job. "schema from" goes with that setting.
Source = Literal["sql", "schema from", Imported]
SCHEMA_FROM: Final = "schema from"
Form = Literal["table", "view", "materialized view"]
#: The column that stands for all those that could not be listed.
EVERY_COLUMN = "*"


class End(NamedTuple):
    """One end of a link. A job here is anything that reads or writes, such as a workbook."""

    kind: Literal["job", "dataset"]
    name: str
    column: str = ""

    @property
    def whole(self) -> "End":
        return End(self.kind, self.name)


class SchemaField(Struct, frozen=True, omit_defaults=True):
    path: str
    type: str = ""
    description: str = ""


#: "data" is a table or file that states its own types. "inferred" ones were told from values.
SchemaSource = Literal["data", "inferred", Source]
#: What each source last said of one dataset's columns, in its own spelling.
Accounts = dict[SchemaSource, list[SchemaField]]


class Link(NamedTuple):
    start: End
    end: End
    source: Source
    since: float
    until: float | None


class Sighted(NamedTuple):
    """A job or dataset that a finding named."""

    node: End
    source: Source
    owner: str | None
    since: float
    description: str = ""
    #: These two are known only from the import of a database.
    form: Form | None = None
    gone_at: float | None = None


class Queried(NamedTuple):
    """A user's queries that read a dataset and wrote nothing."""

    dataset: str
    user: str
    since: float
    last_at: float


@dataclass
class Finding:
    """What one thing shows. Links between columns come on top of those between their wholes."""

    source: Source
    #: Which thing: a workbook, a job, or the connection of a query log.
    origin: str
    #: It is all that its origin shows now, so links that it no longer has are over.
    is_whole: bool = False
    #: Or it is all that leads into these datasets, and says nothing of the others.
    settled: set[str] = field(default_factory=set)
    #: Each with when it was first seen. None is now.
    links: dict[tuple[End, End], float | None] = field(default_factory=dict)
    #: An owner counts only where there is none yet. The ends of links need not be listed.
    owners: dict[End, str | None] = field(default_factory=dict)
    #: What its source says of each. A person's description is kept apart, and goes first.
    descriptions: dict[End, str] = field(default_factory=dict)
    schemas: dict[str, list[SchemaField]] = field(default_factory=dict)
    #: From readers, who may list only the columns that they use.
    columns_used: dict[str, list[SchemaField]] = field(default_factory=dict)
    #: By dataset and user, when the first and the last such query ran. None is now.
    queried: dict[tuple[str, str], tuple[float, float] | None] = field(default_factory=dict)

    def link(self, start: End, end: End, at: float | None = None) -> None:
        known = self.links.setdefault((start, end), at)
        if at is not None and (known is None or at < known):
            self.links[start, end] = at
