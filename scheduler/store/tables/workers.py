"""Workers, and the live runs that are theirs to start. Times are by the database's clock."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from scheduler.store.tables.base import Id, Json, metadata

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("queues", Json(tuple[str, ...]), nullable=False),
    Column("slots", Integer, nullable=False),
    Column("timeout_s", Double, nullable=False),
    # What it says of itself.
    Column("state", Text, nullable=False),
    # What the leader says, once it has looked.
    Column("shares_files", Boolean),
    Column("joined_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False),
)

#: A row is written with its run's start, and deleted with its end. A worker that is draining
#: outlasts an upgrade, so these two tables may only be added to.
claims = Table(
    "claims",
    metadata,
    Column("run_id", Id, primary_key=True, autoincrement=False),
    Column("queue", Text, nullable=False),
    Column("takes_slot", Boolean, nullable=False),
    # It can be claimed only while this is the last definition event.
    Column("as_of", Id, nullable=False),
    Column("assignment", Text, nullable=False),
    Column("worker", Text),
    Column("is_cancelled", Boolean, nullable=False),
    Column("result", Text),
    Column("reported_at", Double),
)
