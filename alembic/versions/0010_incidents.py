"""Incidents, and how each version has fared with its checks."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "incidents",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        sa.Column("dataset_id", _ID, sa.ForeignKey("datasets.id"), nullable=False),
        sa.Column("partitions", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("hold", sa.Boolean, nullable=False),
        sa.Column("reaches", sa.Text, nullable=False),
        sa.Column("opened_at", sa.Double, nullable=False),
        sa.Column("opened_by", sa.Text, nullable=False),
        sa.Column("resolved_at", sa.Double),
        sa.Column("resolved_by", sa.Text),
        sa.Column("note", sa.Text),
    )
    is_open, is_flawed = sa.text("resolved_at IS NULL"), sa.text("flawed IS NOT NULL")
    op.create_index("open_incidents", "incidents", ["id"], sqlite_where=is_open)
    op.add_column("dataset_states", sa.Column("clearance", sa.Text))
    op.add_column("dataset_states", sa.Column("flawed", sa.Boolean))
    op.create_index("flawed_datasets", "dataset_states", ["dataset_id"], sqlite_where=is_flawed)
