"""Leading a shared store."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "retention",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("state", sa.Text, nullable=False),
    )
    op.add_column("workspace", sa.Column("epoch", ID, nullable=False, server_default="0"))
    op.add_column("workspace", sa.Column("identity", sa.Text))
    op.add_column("workspace", sa.Column("restored", sa.Text))
    lease = op.create_table(
        "lease",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("epoch", ID, nullable=False),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.bulk_insert(lease, [{"id": 1, "epoch": 0, "holder": "", "expires_at": 0}])
    op.add_column("runs", sa.Column("worker", sa.Text))
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("queues", sa.Text, nullable=False),
        sa.Column("slots", sa.Integer, nullable=False),
        sa.Column("timeout_s", sa.Double, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("shares_files", sa.Boolean),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
    op.create_table(
        "claims",
        sa.Column("run_id", ID, primary_key=True, autoincrement=False),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("takes_slot", sa.Boolean, nullable=False),
        sa.Column("as_of", ID, nullable=False),
        sa.Column("assignment", sa.Text, nullable=False),
        sa.Column("worker", sa.Text),
        sa.Column("is_cancelled", sa.Boolean, nullable=False),
        sa.Column("result", sa.Text),
        sa.Column("reported_at", sa.Double),
    )
