"""What was found, in SQL, imports and events."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Index,
    PrimaryKeyConstraint,
    Table,
    Text,
)

from scheduler.core.external import Shape
from scheduler.store.tables.base import Id, Json, metadata, partial_index

#: Lineage that was found, under the names that it was found by. A link's times are those of what
#: it describes, such as a query of years ago, so they are not events.
links = Table(
    "links",
    metadata,
    Column("id", Id, primary_key=True),
    Column("source", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("from_kind", Text, nullable=False),
    Column("from_name", Text, nullable=False),
    # Empty for a link between wholes.
    Column("from_column", Text, nullable=False),
    Column("to_kind", Text, nullable=False),
    Column("to_name", Text, nullable=False),
    Column("to_column", Text, nullable=False),
    Column("since", Double, nullable=False),
    Column("until", Double),
    Index("links_by_origin", "source", "origin"),
    Index("links_by_column", "from_column"),
)

#: The jobs and datasets that found lineage names.
sighted = Table(
    "sighted",
    metadata,
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("owner", Text),
    Column("since", Double, nullable=False),
    Column("description", Text, nullable=False, server_default=""),
    PrimaryKeyConstraint("name", "kind"),
)

#: Who has read a dataset without writing any, by the query log of the connection `origin`.
queried = Table(
    "queried",
    metadata,
    Column("origin", Text, nullable=False),
    Column("dataset", Text, nullable=False),
    Column("person", Text, nullable=False),
    Column("since", Double, nullable=False),
    Column("last_at", Double, nullable=False),
    PrimaryKeyConstraint("origin", "dataset", "person"),
)

#: What imports have found in each connection's database. `schema` and `name` are as it spells them.
inventory = Table(
    "inventory",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("connection", Text, nullable=False),
    Column("schema", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("gone_at", Double),
)

#: Runs that OpenLineage events tell of.
external_runs = Table(
    "external_runs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False),
    Column("job", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("parent", Text),
    Column("state", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("error", Text),
    Column("heard_at", Double, nullable=False),
    Column("has_start", Boolean, nullable=False),
    Column("nominal", Json(tuple[str, ...]), nullable=False),
    Column("shapes", Json(tuple[str, ...]), nullable=False),
    Column("firing", Text, nullable=False),
    Index("one_external_run_per_key", "key", unique=True),
    Index("external_runs_by_end", "job", "ended_at"),
    partial_index("actions_by_parent", "parent", where="parent IS NOT NULL"),
    sqlite_autoincrement=True,
)

external_shapes = Table(
    "external_shapes",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("shape", Json(Shape), nullable=False),
    # When an event last had it.
    Column("used_at", Double, nullable=False),
)
