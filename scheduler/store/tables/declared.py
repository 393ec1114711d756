"""What users declare, and who may."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
)

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Job
from scheduler.store.tables.base import (
    Id,
    Json,
    metadata,
    partial_index,
    stamps,
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("local_env", Json(dict[str, str], repeats=True), nullable=False),
    Column("origin", Text),
    Column("scheduled_at", Double, nullable=False),
    Column("paused_partitions", Json(tuple[str, ...]), nullable=False),
    Column("removed_at", Double),
    Index("jobs_by_name", "name"),
    partial_index("one_job_per_name", "name", where="removed_at IS NULL", unique=True),
    sqlite_autoincrement=True,
)

#: A definition's id is the event from which it held.
definitions = Table(
    "definitions",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("job_id", Id, ForeignKey("jobs.id"), nullable=False),
    Column("job", Json(Job), nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("until_event", Id),
    Index("definitions_by_job", "job_id"),
    partial_index("one_current_definition", "job_id", where="until_event IS NULL", unique=True),
)

datasets = Table(
    "datasets",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    # See `core/places.py`.
    Column("place", Text, nullable=False),
    # Null unless it was declared by itself.
    Column("settings", Json(DatasetSettings)),
    *stamps(nullable=True),
    # Since when it has had `fresh_within`, and when it was said to be late, while it still is.
    Column("expected_since", Double),
    Column("reported_late_at", Double),
    Index("one_dataset_per_name", "name", unique=True),
    Index("datasets_by_place", "place"),
    sqlite_autoincrement=True,
)

#: The datasets that each job's current definition names.
mentions = Table(
    "mentions",
    metadata,
    Column("dataset_id", Id, ForeignKey("datasets.id"), primary_key=True),
    Column("is_output", Boolean, primary_key=True),
    Column("job_id", Id, ForeignKey("jobs.id"), primary_key=True),
    Index("mentions_by_job", "job_id"),
)

pools = Table(
    "pools",
    metadata,
    Column("name", Text, primary_key=True),
    Column("slots", Integer, nullable=False),
)

connections = Table(
    "connections",
    metadata,
    Column("name", Text, primary_key=True),
    Column("settings", Json(Connection), nullable=False),
)

#: Owners, namespaces, terms, checks and subscriptions. Their history is in the events.
items = Table(
    "items",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("fields", Json(dict[str, Any]), nullable=False),
    Column("origin", Text),
    *stamps(),
)

#: What callers of the server prove themselves with. Only a hash of each secret is kept.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("expires_at", Double),
    # A session that was opened with a token ends with it.
    Column("parent", Text, ForeignKey("credentials.digest", ondelete="CASCADE")),
    partial_index("one_token_per_name", "name", where="kind = 'token'", unique=True),
)
