"""Runs of external jobs, and cursors over the events."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_TEXTS = ("key", "job", "form", "state", "nominal", "shapes", "firing")


def upgrade() -> None:
    op.create_table(
        "external_runs",
        sa.Column("id", ID, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in _TEXTS),
        sa.Column("parent", sa.Text),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("heard_at", sa.Double, nullable=False),
        sa.Column("has_start", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("one_external_run_per_key", "external_runs", ["key"], unique=True)
    op.create_index("external_runs_by_end", "external_runs", ["job", "ended_at"])
    op.create_index(
        "actions_by_parent", "external_runs", ["parent"], sqlite_where=sa.text("parent IS NOT NULL")
    )
    op.create_table(
        "external_shapes",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("shape", sa.Text, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
    )
    op.create_table(
        "cursors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("event_id", ID, nullable=False),
    )
