"""The schema registry."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text, false

from scheduler.core.findings import Accounts, SchemaField
from scheduler.store.tables.base import Id, Json, changed_in, metadata

#: A dataset's versions are kept under the spelling of its name that came first.
schemas = Table(
    "schemas",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("fields", Json(list[SchemaField]), nullable=False),
    Column("source", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("breaking", Boolean, nullable=False, server_default=false()),
)

#: Which version is each dataset's latest.
schema_heads = Table(
    "schema_heads",
    metadata,
    Column("dataset", Text, primary_key=True),
    # The part of a name that all its spellings share.
    Column("stem", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("accounts", Json(Accounts), nullable=False),
    # The columns that a job's SQL is about to give it, while the table still has others.
    Column("planned", Json(list[SchemaField])),
    changed_in(),
    Index("schema_heads_by_stem", "stem"),
)

#: The last attempt to read each dataset's columns from its data.
schema_readings = Table(
    "schema_readings",
    metadata,
    Column("dataset", Text, primary_key=True),
    # The number of the data's version, or 0 if it had none.
    Column("data_version", Id, nullable=False),
    # Digests: of how the dataset was declared, and of its local files' sizes and times.
    Column("settings", Text, nullable=False),
    Column("files", Text),
    Column("at", Double, nullable=False),
    Column("error", Text),
    # The same, without any data value.
    Column("plain_error", Text),
)
