"""The catalog."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_STAMPS = {
    "created_at": sa.Double,
    "created_by": sa.Text,
    "changed_at": sa.Double,
    "changed_by": sa.Text,
}


def upgrade() -> None:
    op.create_table(
        "items",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("fields", sa.Text, nullable=False),
        sa.Column("origin", sa.Text),
        *(sa.Column(name, kind, nullable=False) for name, kind in _STAMPS.items()),
    )
    for name, kind in _STAMPS.items():
        op.add_column("datasets", sa.Column(name, kind))
    op.add_column("datasets", sa.Column("expected_since", sa.Double))
    op.add_column("datasets", sa.Column("reported_late_at", sa.Double))
    op.add_column("sighted", sa.Column("description", sa.Text, nullable=False, server_default=""))
