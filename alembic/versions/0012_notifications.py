"""Notifications."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "mailboxes",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("delivered_at", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("retry_at", sa.Double, nullable=False),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("streaks", sa.Text, nullable=False),
    )
    op.create_table(
        "letters",
        sa.Column("id", ID, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("mailbox", "receiver", "message")),
        sa.Column("at", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("letters_by_mailbox", "letters", ["mailbox", "id"])
    op.create_table(
        "alarms",
        sa.Column("job_id", ID, primary_key=True),
        sa.Column("partition", sa.Text, primary_key=True),
        sa.Column("is_stream", sa.Boolean, nullable=False),
    )
    op.create_table(
        "announcements",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("dataset", "text", "author")),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "views",
        sa.Column("dataset", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
