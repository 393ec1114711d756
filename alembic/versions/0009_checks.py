"""Checks."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    texts = ("dataset", "name", "partition", "definition", "severity", "outcome", "ruling")
    op.create_table(
        "check_results",
        sa.Column("id", _ID, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("run_id", _ID),
        sa.Column("version", _ID),
        sa.Column("accepted_by", sa.Text),
    )
    op.create_index("check_results_by_check", "check_results", ["dataset", "name", "id"])
    op.create_index("check_results_by_end", "check_results", ["ended_at"])
    has_run = sa.text("run_id IS NOT NULL")
    op.create_index("check_results_by_run", "check_results", ["run_id"], sqlite_where=has_run)
    op.create_table(
        "check_states",
        *(sa.Column(name, sa.Text, primary_key=True) for name in texts[:3]),
        sa.Column("result_id", _ID),
        sa.Column("outcome", sa.Text),
        sa.Column("baseline", sa.Text),
        sa.Column("baseline_at", sa.Double),
    )
