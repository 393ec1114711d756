"""How far pruning has come."""

from sqlalchemy import Column, Integer, Table

from scheduler.core.retention import Retention
from scheduler.store.tables.base import Json, metadata

#: One row, once there is anything to say.
retention = Table(
    "retention",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("state", Json(Retention), nullable=False),
)
