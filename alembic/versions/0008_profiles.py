"""Profiles."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "profiles",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("dataset_id", ID, sa.ForeignKey("datasets.id"), nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("duration_s", sa.Double, nullable=False),
        sa.Column("rows", sa.BigInteger),
        sa.Column("notes", sa.Text, nullable=False),
        sa.Column("error", sa.Text),
    )
    op.create_index("profiles_by_dataset", "profiles", ["dataset_id", "author", "at"])
    op.create_table(
        "profile_columns",
        sa.Column("profile_id", ID, sa.ForeignKey("profiles.id"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("measures", sa.Text, nullable=False),
    )
