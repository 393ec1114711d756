"""The latest schema of each dataset, and when its data was last read for one."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column(
        "schemas", sa.Column("breaking", sa.Boolean, nullable=False, server_default=sa.false())
    )
    heads = op.create_table(
        "schema_heads",
        sa.Column("dataset", sa.Text, primary_key=True),
        sa.Column("stem", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("accounts", sa.Text, nullable=False),
        sa.Column("planned", sa.Text),
        sa.Column("changed_in", ID, nullable=False, server_default="0"),
    )
    op.create_index("schema_heads_by_stem", "schema_heads", ["stem"])
    op.create_table(
        "schema_readings",
        sa.Column("dataset", sa.Text, primary_key=True),
        sa.Column("data_version", ID, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("files", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("plain_error", sa.Text),
    )
    latest = sa.text("SELECT dataset, max(version) FROM schemas GROUP BY dataset")
    rows = [
        {"dataset": name, "stem": _stem(name), "version": version, "accounts": "{}"}
        for name, version in op.get_bind().execute(latest)
    ]
    op.bulk_insert(heads, rows)


def _stem(name: str) -> str:
    return re.split(r"[./]", name.rstrip("/"))[-1].casefold() if "://" in name else name
