"""The schema registry."""

from sqlalchemy import (
    Column,
    Double,
    Integer,
    Table,
    Text,
)

from scheduler.core.findings import SchemaField
from scheduler.store.tables.base import Json, metadata

schemas = Table(
    "schemas",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("fields", Json(list[SchemaField]), nullable=False),
    Column("source", Text, nullable=False),
    Column("at", Double, nullable=False),
)
