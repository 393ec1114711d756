"""What checks have found."""

from sqlalchemy import Column, Double, Index, Table, Text

from scheduler.core.checks import Baseline, Check, Ruling
from scheduler.store.tables.base import Id, Json, metadata, partial_index

check_results = Table(
    "check_results",
    metadata,
    Column("id", Id, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("partition", Text, nullable=False),
    Column("definition", Json(Check), nullable=False),
    Column("severity", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("ruling", Json(Ruling), nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double, nullable=False),
    Column("cause", Text, nullable=False),
    # The run whose writing was checked, or else the version, where that is known.
    Column("run_id", Id),
    Column("version", Id),
    Column("accepted_by", Text),
    Index("check_results_by_check", "dataset", "name", "id"),
    Index("check_results_by_end", "ended_at"),
    partial_index("check_results_by_run", "run_id", where="run_id IS NOT NULL"),
)

#: The present of each check on each partition.
check_states = Table(
    "check_states",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("partition", Text, primary_key=True),
    Column("result_id", Id),
    Column("outcome", Text),
    # What it measured of the last data that passed or was accepted, and when.
    Column("baseline", Json(Baseline)),
    Column("baseline_at", Double),
)
