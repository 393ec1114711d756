"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "connections",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "datasets",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("one_dataset_per_name", "datasets", ["name"], unique=True)
    op.create_table(
        "events",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=True),
        sa.Column("job_id", ID, nullable=True),
        sa.Column("dataset_id", ID, nullable=True),
        sa.Column("partition", sa.Text, nullable=True),
        sa.Column("run_id", ID, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("local_env", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=True),
        sa.Column("scheduled_at", sa.Double, nullable=False),
        sa.Column("paused_partitions", sa.Text, nullable=False),
        sa.Column("removed_at", sa.Double, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "one_job_per_name",
        "jobs",
        ["name"],
        unique=True,
        sqlite_where=sa.text("removed_at IS NULL"),
    )
    op.create_table(
        "pools",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("slots", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "requests",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=True),
        sa.Column("answered_at", sa.Double, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "open_requests", "requests", ["id"], unique=False, sqlite_where=sa.text("answer IS NULL")
    )
    op.create_table(
        "workspace",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("last_event", ID, nullable=False),
        sa.Column("last_run", ID, nullable=False),
        sa.Column("last_definition_event", ID, nullable=False),
        sa.Column("leader", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "dataset_states",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=True),
        sa.Column("present", sa.Boolean, nullable=False),
        sa.Column("last_original", ID, nullable=False),
        sa.Column("file", sa.Text, nullable=True),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["datasets.id"],
        ),
        sa.PrimaryKeyConstraint("dataset_id", "partition"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "definitions",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("job_id", ID, nullable=False),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("until_event", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["jobs.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("definitions_by_job", "definitions", ["job_id"], unique=False)
    op.create_index(
        "one_current_definition",
        "definitions",
        ["job_id"],
        unique=True,
        sqlite_where=sa.text("until_event IS NULL"),
    )
    op.create_table(
        "job_states",
        sa.Column("job_id", ID, autoincrement=False, nullable=False),
        sa.Column("memory", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["jobs.id"],
        ),
        sa.PrimaryKeyConstraint("job_id"),
    )
    op.create_table(
        "members",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("path", sa.LargeBinary, nullable=False),
        sa.Column("since", ID, nullable=False),
        sa.Column("until", ID, nullable=True),
        sa.Column("member", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["datasets.id"],
        ),
        sa.PrimaryKeyConstraint("dataset_id", "partition", "path", "since"),
    )
    op.create_index(
        "current_members",
        "members",
        ["dataset_id", "partition", "path"],
        unique=True,
        sqlite_where=sa.text("until IS NULL"),
    )
    op.create_table(
        "tasks",
        sa.Column("job_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
        sa.Column("memory", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["jobs.id"],
        ),
        sa.PrimaryKeyConstraint("job_id", "partition"),
    )
    op.create_index(
        "partitions_by_standing",
        "tasks",
        ["job_id", "standing", "partition"],
        unique=False,
        sqlite_where=sa.text("partition != ''"),
    )
    op.create_table(
        "versions",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("number", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("event_id", ID, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("size_bytes", sa.BigInteger, nullable=True),
        sa.Column("run_id", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["datasets.id"],
        ),
        sa.PrimaryKeyConstraint("dataset_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("job_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("definition_id", ID, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("mixed", sa.Boolean, nullable=False),
        sa.Column("replay", sa.Boolean, nullable=False),
        sa.Column("unasked", sa.Boolean, nullable=False),
        sa.Column("cron_time", sa.Double, nullable=True),
        sa.Column("queued_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=True),
        sa.Column("exit_code", sa.Integer, nullable=True),
        sa.Column("error", sa.Text, nullable=True),
        sa.Column("figures", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["definition_id"],
            ["definitions.id"],
        ),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["jobs.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "one_live_run_per_task",
        "runs",
        ["job_id", "partition"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
    )
    op.create_index("runs_by_job", "runs", ["job_id", "id"], unique=False)
    op.create_table(
        "run_versions",
        sa.Column("run_id", ID, nullable=False),
        sa.Column("written", sa.Boolean, nullable=False),
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("number", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"],
            ["datasets.id"],
        ),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["runs.id"],
        ),
        sa.PrimaryKeyConstraint("run_id", "written", "dataset_id", "partition"),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO workspace (id, last_event, last_run, last_definition_event) "
        "VALUES (1, 0, 0, 0)"
    )
