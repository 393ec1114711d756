"""The present and the past of runs and versions."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from scheduler.core.definitions import Restored
from scheduler.core.records import (
    Clearance,
    Figures,
    JobMemory,
    Leader,
    Member,
    Recipe,
    TaskMemory,
    Version,
)
from scheduler.core.requests import Answer, Request
from scheduler.store.tables.base import FileName, Id, Json, changed_in, metadata, partial_index

#: A query has to spell this out to be served by the index on it.
PARTITIONED = "partition != ''"
#: Likewise: the events that change what a job's runs alone would say of its state.
STEERING = "kind IN ('job.paused', 'job.resumed', 'run.accepted')"
#: Likewise: the events that say what became of a job's name, and since when a dataset is declared.
NAMING = "kind IN ('job.renamed', 'job.unregistered', 'dataset.set')"
#: Likewise: the runs that ended badly.
UNSUCCESSFUL = "state IN ('failed', 'cancelled', 'lost')"
#: Likewise: the datasets that are present and have not passed some check.
FLAWED = "flawed IS NOT NULL"

#: One row, which every writing transaction locks.
workspace = Table(
    "workspace",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("last_event", Id, nullable=False),
    Column("last_run", Id, nullable=False),
    Column("last_definition_event", Id, nullable=False),
    Column("leader", Json(Leader)),
    # Not every change makes an event. Whoever keeps a copy of the present compares this.
    Column("commits", Id, nullable=False, server_default="0"),
    Column("last_lineage_event", Id, nullable=False, server_default="0"),
    Column("last_schema_event", Id, nullable=False, server_default="0"),
    # That of the latest leader. No earlier one may write.
    Column("epoch", Id, nullable=False, server_default="0"),
    # Of a shared store, by which its `.sched/` knows it.
    Column("identity", Text),
    # Set from a restore until the workspace is resumed.
    Column("restored", Json(Restored)),
)

#: One row, used only where the store is shared. It is apart so that no writer holds up a renewal.
lease = Table(
    "lease",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("epoch", Id, nullable=False),
    Column("holder", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("author", Text),
    Column("job_id", Id),
    Column("dataset_id", Id),
    Column("partition", Text),
    Column("run_id", Id),
    partial_index("events_by_job", "job_id", "id", where="job_id IS NOT NULL"),
    partial_index("naming_events", "kind", where=NAMING),
    partial_index("steering_events", "at", where=STEERING),
)

#: A request's id is the event that made it.
requests = Table(
    "requests",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("request", Json(Request), nullable=False),
    Column("answer", Json(Answer)),
    Column("answered_at", Double),
    partial_index("open_requests", "id", where="answer IS NULL"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("job_id", Id, ForeignKey("jobs.id"), primary_key=True),
    Column("partition", Text, primary_key=True),
    Column("standing", Text, nullable=False),
    Column("memory", Json(TaskMemory), nullable=False),
    changed_in(),
    Index("tasks_by_commit", "changed_in"),
    partial_index("partitions_by_standing", "job_id", "standing", "partition", where=PARTITIONED),
)

job_states = Table(
    "job_states",
    metadata,
    Column("job_id", Id, ForeignKey("jobs.id"), primary_key=True, autoincrement=False),
    Column("memory", Json(JobMemory), nullable=False),
    changed_in(),
)

dataset_states = Table(
    "dataset_states",
    metadata,
    Column("dataset_id", Id, ForeignKey("datasets.id"), primary_key=True),
    # Empty for a dataset without partitions, and for the newest version of one with.
    Column("partition", Text, primary_key=True),
    Column("version", Json(Version)),
    Column("present", Boolean, nullable=False),
    Column("last_original", Id, nullable=False),
    # A single file is its own only member, and needs no rows in `members`.
    Column("file", Json(Member)),
    changed_in(),
    Column("clearance", Json(Clearance)),
    Column("flawed", Boolean),
    partial_index("flawed_datasets", "dataset_id", where=FLAWED),
    Index("dataset_states_by_commit", "changed_in"),
    sqlite_with_rowid=False,
)

#: A version held from its event until that of the next.
versions = Table(
    "versions",
    metadata,
    Column("dataset_id", Id, ForeignKey("datasets.id"), primary_key=True),
    Column("number", Id, primary_key=True),
    Column("partition", Text, nullable=False),
    Column("event_id", Id, nullable=False),
    Column("at", Double, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("size_bytes", BigInteger),
    Column("run_id", Id),
    partial_index("outside_changes", "dataset_id", "at", where="run_id IS NULL"),
    sqlite_with_rowid=False,
)

#: The files of folders and globs, each with the versions between which it held.
members = Table(
    "members",
    metadata,
    Column("dataset_id", Id, ForeignKey("datasets.id"), primary_key=True),
    Column("partition", Text, primary_key=True),
    Column("path", FileName, primary_key=True),
    Column("since", Id, primary_key=True),
    Column("until", Id),
    Column("member", Json(Member), nullable=False),
    partial_index(
        "current_members", "dataset_id", "partition", "path", where="until IS NULL", unique=True
    ),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("job_id", Id, ForeignKey("jobs.id"), nullable=False),
    Column("partition", Text, nullable=False),
    Column("definition_id", Id, ForeignKey("definitions.id"), nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("recipe", Json(Recipe), nullable=False),
    Column("mixed", Boolean, nullable=False),
    Column("replay", Boolean, nullable=False),
    Column("unasked", Boolean, nullable=False),
    Column("cron_time", Double),
    Column("queued_at", Double, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("exit_code", Integer),
    Column("error", Text),
    Column("figures", Json(Figures), nullable=False),
    # Written at its end. Until then, its claim says.
    Column("worker", Text),
    # When the next attempt was due, if it ended with one to come.
    Column("retry_at", Double),
    Index("runs_by_job", "job_id", "id"),
    partial_index(
        "runs_by_end", "job_id", "ended_at", "started_at", "state", where="ended_at IS NOT NULL"
    ),
    partial_index("unsuccessful_runs_by_id", "id", "state", "job_id", where=UNSUCCESSFUL),
    partial_index("unsuccessful_runs", "ended_at", where=UNSUCCESSFUL),
    partial_index(
        "one_live_run_per_task", "job_id", "partition", where="ended_at IS NULL", unique=True
    ),
)

#: The versions that each run read and wrote.
run_versions = Table(
    "run_versions",
    metadata,
    Column("run_id", Id, ForeignKey("runs.id"), primary_key=True),
    Column("written", Boolean, primary_key=True),
    Column("dataset_id", Id, ForeignKey("datasets.id"), primary_key=True),
    # A gather is one row, with the newest version among its partitions.
    Column("partition", Text, primary_key=True),
    Column("number", Id, nullable=False),
    # Whether this version is why the run started, and if so which run made it, if any did.
    Column("is_cause", Boolean, nullable=False, server_default=false()),
    Column("cause_run", Id),
    partial_index("runs_by_cause", "cause_run", where="cause_run IS NOT NULL"),
    sqlite_with_rowid=False,
)

#: How far each reader that passes events on to the outside has come.
cursors = Table(
    "cursors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("event_id", Id, nullable=False),
)
