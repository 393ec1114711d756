"""Profiles. A column has a row of its own, so that plotting one reads no others."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
)

from scheduler.core.profiles import ColumnProfile, Note
from scheduler.store.tables.base import Id, Json, metadata

#: A profile's id is the event that told of it.
profiles = Table(
    "profiles",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("dataset_id", Id, ForeignKey("datasets.id"), nullable=False),
    Column("partition", Text, nullable=False),
    Column("at", Double, nullable=False),
    # Null for one that its cron times started.
    Column("author", Text),
    Column("duration_s", Double, nullable=False),
    Column("rows", BigInteger),
    Column("notes", Json(list[Note]), nullable=False),
    Column("error", Json(Note)),
    Index("profiles_by_dataset", "dataset_id", "author", "at"),
)

profile_columns = Table(
    "profile_columns",
    metadata,
    Column("profile_id", Id, ForeignKey("profiles.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("measures", Json(ColumnProfile), nullable=False),
)
