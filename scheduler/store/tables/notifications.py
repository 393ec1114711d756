"""Messages on their way, and what only notifications need to remember."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text

from scheduler.core.notifications import Message, Streak
from scheduler.store.tables.base import Id, Json, metadata

#: One for each URL or command, however many subscriptions and owners name it.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("delivered_at", Double),
    Column("error", Text),
    Column("failures", Integer, nullable=False),
    Column("retry_at", Double, nullable=False),
    Column("held_until", Double, nullable=False),
    Column("streaks", Json(dict[str, Streak]), nullable=False),
)

#: A row goes once it has been delivered.
letters = Table(
    "letters",
    metadata,
    Column("id", Id, primary_key=True),
    Column("mailbox", Text, nullable=False),
    # The subscription or owner, whom it follows to a new URL.
    Column("receiver", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("message", Json(Message), nullable=False),
    Index("letters_by_mailbox", "mailbox", "id"),
    sqlite_autoincrement=True,
)

#: The tasks that have failed for good, and whose recovery is therefore news.
alarms = Table(
    "alarms",
    metadata,
    Column("job_id", Id, primary_key=True),
    Column("partition", Text, primary_key=True),
    Column("is_stream", Boolean, nullable=False),
)

#: An announcement's id is the event that made it.
announcements = Table(
    "announcements",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("dataset", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Double, nullable=False),
)

#: When each person's look at a dataset was last told of.
views = Table(
    "views",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("person", Text, primary_key=True),
    Column("at", Double, nullable=False),
)
