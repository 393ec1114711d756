"""Incidents, open and resolved."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Table, Text

from scheduler.store.tables.base import Id, Json, metadata, partial_index

incidents = Table(
    "incidents",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("dataset_id", Id, ForeignKey("datasets.id"), nullable=False),
    Column("partitions", Json(tuple[str, ...]), nullable=False),
    Column("message", Text, nullable=False),
    Column("hold", Boolean, nullable=False),
    Column("reaches", Json(tuple[str, ...]), nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("opened_by", Text, nullable=False),
    Column("resolved_at", Double),
    Column("resolved_by", Text),
    Column("note", Text),
    partial_index("open_incidents", "id", where="resolved_at IS NULL"),
)
