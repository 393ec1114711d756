"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "alarms",
        sa.Column("job_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("is_stream", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("job_id", "partition"),
    )
    op.create_table(
        "announcements",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "check_results",
        sa.Column("id", ID, nullable=False),
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("definition", sa.Text, nullable=False),
        sa.Column("severity", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("ruling", sa.Text, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("run_id", ID),
        sa.Column("version", ID),
        sa.Column("accepted_by", sa.Text),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("check_results_by_check", "check_results", ["dataset", "name", "id"])
    op.create_index("check_results_by_end", "check_results", ["ended_at"])
    op.create_index(
        "check_results_by_run",
        "check_results",
        ["run_id"],
        sqlite_where=sa.text("run_id IS NOT NULL"),
    )
    op.create_table(
        "check_states",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("result_id", ID),
        sa.Column("outcome", sa.Text),
        sa.Column("baseline", sa.Text),
        sa.Column("baseline_at", sa.Double),
        sa.PrimaryKeyConstraint("dataset", "name", "partition"),
    )
    op.create_table(
        "claims",
        sa.Column("run_id", ID, autoincrement=False, nullable=False),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("takes_slot", sa.Boolean, nullable=False),
        sa.Column("as_of", ID, nullable=False),
        sa.Column("assignment", sa.Text, nullable=False),
        sa.Column("worker", sa.Text),
        sa.Column("is_cancelled", sa.Boolean, nullable=False),
        sa.Column("result", sa.Text),
        sa.Column("reported_at", sa.Double),
        sa.PrimaryKeyConstraint("run_id"),
    )
    op.create_table(
        "connections",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.Column("parent", sa.Text),
        sa.ForeignKeyConstraint(["parent"], ["credentials.digest"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index(
        "one_token_per_name",
        "credentials",
        ["name"],
        unique=True,
        sqlite_where=sa.text("kind = 'token'"),
    )
    op.create_table(
        "cursors",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("event_id", ID, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "datasets",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("settings", sa.Text),
        sa.Column("created_at", sa.Double),
        sa.Column("created_by", sa.Text),
        sa.Column("changed_at", sa.Double),
        sa.Column("changed_by", sa.Text),
        sa.Column("expected_since", sa.Double),
        sa.Column("reported_late_at", sa.Double),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("one_dataset_per_name", "datasets", ["name"], unique=True)
    op.create_index("datasets_by_place", "datasets", ["place"])
    op.create_table(
        "events",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("job_id", ID),
        sa.Column("dataset_id", ID),
        sa.Column("partition", sa.Text),
        sa.Column("run_id", ID),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "events_by_job", "events", ["job_id", "id"], sqlite_where=sa.text("job_id IS NOT NULL")
    )
    op.create_index(
        "naming_events",
        "events",
        ["kind"],
        sqlite_where=sa.text("kind IN ('job.renamed', 'job.unregistered', 'dataset.set')"),
    )
    op.create_index(
        "steering_events",
        "events",
        ["at"],
        sqlite_where=sa.text("kind IN ('job.paused', 'job.resumed', 'run.accepted')"),
    )
    op.create_table(
        "external_runs",
        sa.Column("id", ID, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("heard_at", sa.Double, nullable=False),
        sa.Column("has_start", sa.Boolean, nullable=False),
        sa.Column("nominal", sa.Text, nullable=False),
        sa.Column("shapes", sa.Text, nullable=False),
        sa.Column("firing", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "actions_by_parent", "external_runs", ["parent"], sqlite_where=sa.text("parent IS NOT NULL")
    )
    op.create_index("external_runs_by_end", "external_runs", ["job", "ended_at"])
    op.create_index("one_external_run_per_key", "external_runs", ["key"], unique=True)
    op.create_table(
        "external_shapes",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("shape", sa.Text, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "inventory",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("connection", sa.Text, nullable=False),
        sa.Column("schema", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("gone_at", sa.Double),
        sa.PrimaryKeyConstraint("dataset"),
    )
    op.create_table(
        "items",
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("fields", sa.Text, nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("created_by", sa.Text, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("changed_by", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("kind", "name"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("local_env", sa.Text, nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("scheduled_at", sa.Double, nullable=False),
        sa.Column("paused_partitions", sa.Text, nullable=False),
        sa.Column("removed_at", sa.Double),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_name", "jobs", ["name"])
    op.create_index(
        "one_job_per_name",
        "jobs",
        ["name"],
        unique=True,
        sqlite_where=sa.text("removed_at IS NULL"),
    )
    op.create_table(
        "lease",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("epoch", ID, nullable=False),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "letters",
        sa.Column("id", ID, nullable=False),
        sa.Column("mailbox", sa.Text, nullable=False),
        sa.Column("receiver", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("letters_by_mailbox", "letters", ["mailbox", "id"])
    op.create_table(
        "links",
        sa.Column("id", ID, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("from_kind", sa.Text, nullable=False),
        sa.Column("from_name", sa.Text, nullable=False),
        sa.Column("from_column", sa.Text, nullable=False),
        sa.Column("to_kind", sa.Text, nullable=False),
        sa.Column("to_name", sa.Text, nullable=False),
        sa.Column("to_column", sa.Text, nullable=False),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("until", sa.Double),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("links_by_column", "links", ["from_column"])
    op.create_index("links_by_origin", "links", ["source", "origin"])
    op.create_table(
        "mailboxes",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("delivered_at", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("retry_at", sa.Double, nullable=False),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("streaks", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "pools",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("slots", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "queried",
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("last_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("origin", "dataset", "person"),
    )
    op.create_table(
        "requests",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("answered_at", sa.Double),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("open_requests", "requests", ["id"], sqlite_where=sa.text("answer IS NULL"))
    op.create_table(
        "retention",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "schema_heads",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("stem", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("accounts", sa.Text, nullable=False),
        sa.Column("planned", sa.Text),
        sa.Column("changed_in", ID, server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("dataset"),
    )
    op.create_index("schema_heads_by_stem", "schema_heads", ["stem"])
    op.create_table(
        "schema_readings",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("data_version", ID, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("files", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("plain_error", sa.Text),
        sa.PrimaryKeyConstraint("dataset"),
    )
    op.create_table(
        "schemas",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("fields", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("breaking", sa.Boolean, server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("dataset", "version"),
    )
    op.create_table(
        "sighted",
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("owner", sa.Text),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("description", sa.Text, server_default="", nullable=False),
        sa.PrimaryKeyConstraint("name", "kind"),
    )
    op.create_table(
        "views",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("dataset", "person"),
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("queues", sa.Text, nullable=False),
        sa.Column("slots", sa.Integer, nullable=False),
        sa.Column("timeout_s", sa.Double, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("shares_files", sa.Boolean),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "workspace",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("last_event", ID, nullable=False),
        sa.Column("last_run", ID, nullable=False),
        sa.Column("last_definition_event", ID, nullable=False),
        sa.Column("leader", sa.Text),
        sa.Column("commits", ID, server_default="0", nullable=False),
        sa.Column("last_lineage_event", ID, server_default="0", nullable=False),
        sa.Column("last_schema_event", ID, server_default="0", nullable=False),
        sa.Column("epoch", ID, server_default="0", nullable=False),
        sa.Column("identity", sa.Text),
        sa.Column("restored", sa.Text),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "dataset_states",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("version", sa.Text),
        sa.Column("present", sa.Boolean, nullable=False),
        sa.Column("last_original", ID, nullable=False),
        sa.Column("file", sa.Text),
        sa.Column("changed_in", ID, server_default="0", nullable=False),
        sa.Column("clearance", sa.Text),
        sa.Column("flawed", sa.Boolean),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.PrimaryKeyConstraint("dataset_id", "partition"),
        sqlite_with_rowid=False,
    )
    op.create_index("dataset_states_by_commit", "dataset_states", ["changed_in"])
    op.create_index(
        "flawed_datasets",
        "dataset_states",
        ["dataset_id"],
        sqlite_where=sa.text("flawed IS NOT NULL"),
    )
    op.create_table(
        "mentions",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("is_output", sa.Boolean, nullable=False),
        sa.Column("job_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("dataset_id", "is_output", "job_id"),
    )
    op.create_index("mentions_by_job", "mentions", ["job_id"])
    op.create_table(
        "definitions",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("job_id", ID, nullable=False),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("until_event", ID),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("definitions_by_job", "definitions", ["job_id"])
    op.create_index(
        "one_current_definition",
        "definitions",
        ["job_id"],
        unique=True,
        sqlite_where=sa.text("until_event IS NULL"),
    )
    op.create_table(
        "incidents",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partitions", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("hold", sa.Boolean, nullable=False),
        sa.Column("reaches", sa.Text, nullable=False),
        sa.Column("opened_at", sa.Double, nullable=False),
        sa.Column("opened_by", sa.Text, nullable=False),
        sa.Column("resolved_at", sa.Double),
        sa.Column("resolved_by", sa.Text),
        sa.Column("note", sa.Text),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "open_incidents", "incidents", ["id"], sqlite_where=sa.text("resolved_at IS NULL")
    )
    op.create_table(
        "job_states",
        sa.Column("job_id", ID, autoincrement=False, nullable=False),
        sa.Column("memory", sa.Text, nullable=False),
        sa.Column("changed_in", ID, server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id"),
    )
    op.create_table(
        "members",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("path", sa.LargeBinary, nullable=False),
        sa.Column("since", ID, nullable=False),
        sa.Column("until", ID),
        sa.Column("member", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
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
        "profiles",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("duration_s", sa.Double, nullable=False),
        sa.Column("rows", sa.BigInteger),
        sa.Column("notes", sa.Text, nullable=False),
        sa.Column("error", sa.Text),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("profiles_by_dataset", "profiles", ["dataset_id", "author", "at"])
    op.create_table(
        "tasks",
        sa.Column("job_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
        sa.Column("memory", sa.Text, nullable=False),
        sa.Column("changed_in", ID, server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id", "partition"),
    )
    op.create_index(
        "partitions_by_standing",
        "tasks",
        ["job_id", "standing", "partition"],
        sqlite_where=sa.text("partition != ''"),
    )
    op.create_index("tasks_by_commit", "tasks", ["changed_in"])
    op.create_table(
        "versions",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("number", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("event_id", ID, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("size_bytes", sa.BigInteger),
        sa.Column("run_id", ID),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.PrimaryKeyConstraint("dataset_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "outside_changes", "versions", ["dataset_id", "at"], sqlite_where=sa.text("run_id IS NULL")
    )
    op.create_table(
        "profile_columns",
        sa.Column("profile_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("measures", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["profile_id"], ["profiles.id"]),
        sa.PrimaryKeyConstraint("profile_id", "name"),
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
        sa.Column("cron_time", sa.Double),
        sa.Column("queued_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("exit_code", sa.Integer),
        sa.Column("error", sa.Text),
        sa.Column("figures", sa.Text, nullable=False),
        sa.Column("worker", sa.Text),
        sa.Column("retry_at", sa.Double),
        sa.ForeignKeyConstraint(["definition_id"], ["definitions.id"]),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "one_live_run_per_task",
        "runs",
        ["job_id", "partition"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
    )
    op.create_index(
        "runs_by_end",
        "runs",
        ["job_id", "ended_at", "started_at", "state"],
        sqlite_where=sa.text("ended_at IS NOT NULL"),
    )
    op.create_index("runs_by_job", "runs", ["job_id", "id"])
    op.create_index(
        "unsuccessful_runs_by_id",
        "runs",
        ["id", "state", "job_id"],
        sqlite_where=sa.text("state IN ('failed', 'cancelled', 'lost')"),
    )
    op.create_index(
        "unsuccessful_runs",
        "runs",
        ["ended_at"],
        sqlite_where=sa.text("state IN ('failed', 'cancelled', 'lost')"),
    )
    op.create_table(
        "run_versions",
        sa.Column("run_id", ID, nullable=False),
        sa.Column("written", sa.Boolean, nullable=False),
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("partition", sa.Text, nullable=False),
        sa.Column("number", ID, nullable=False),
        sa.Column("is_cause", sa.Boolean, server_default=sa.false(), nullable=False),
        sa.Column("cause_run", ID),
        sa.ForeignKeyConstraint(["dataset_id"], ["datasets.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"]),
        sa.PrimaryKeyConstraint("run_id", "written", "dataset_id", "partition"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "runs_by_cause",
        "run_versions",
        ["cause_run"],
        sqlite_where=sa.text("cause_run IS NOT NULL"),
    )
    op.execute(
        "INSERT INTO workspace (id, last_event, last_run, last_definition_event) "
        "VALUES (1, 0, 0, 0)"
    )
    op.execute("INSERT INTO lease (id, epoch, holder, expires_at) VALUES (1, 0, '', 0)")
