"""One pass over the store, and the fate of each table."""

from collections.abc import Sequence

from scheduler.store import retention
from scheduler.store import tables as t
from scheduler.store.cursors import Backlog
from scheduler.store.pruning import catalog, events, lineage, versions
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import Pruner
from scheduler.store.pruning.runs import RunSweep, removed_jobs

#: A test requires every table to be in one of these two.
PRUNED = (
    *(t.runs, t.run_versions, t.versions, t.members, t.events, t.requests, t.tasks, t.job_states),
    *(t.check_results, t.profiles, t.profile_columns, t.schemas),
    *(t.incidents, t.announcements, t.views, t.external_runs, t.external_shapes, t.links),
)
KEPT = {
    "one row, or one for each reader": (t.workspace, t.lease, t.retention, t.cursors),
    "what users have declared": (
        t.jobs,
        t.definitions,
        t.datasets,
        t.mentions,
        t.pools,
        t.connections,
        t.items,
    ),
    "the present of each dataset": (t.dataset_states, t.schema_heads, t.schema_readings),
    "the present of each check and receiver": (t.check_states, t.mailboxes, t.alarms),
    "what imports have found, until they are forgotten": (t.sighted, t.inventory, t.queried),
    "rows go by themselves, once delivered or expired": (t.letters, t.credentials),
    "rows go with their run or worker": (t.claims, t.workers),
}


def sweep(pruner: Pruner, cut: Cut, backlogs: Sequence[Backlog]) -> int:
    """Returns how many old runs stay because their events have yet to be passed on."""
    if not pruner.is_dry:
        # First, so that no reader takes a half-pruned past for a whole one.
        with pruner.writing() as tx, retention.changing(tx) as state:
            state.history_from = max(state.history_from, cut.at)
            state.last_run = max(state.last_run, cut.last_run)
    undelivered = events.runs_in(pruner, cut, backlogs)
    runs = RunSweep(pruner, cut, undelivered | events.sweep_requests(pruner, cut))
    runs.sweep()
    for (job_id,) in pruner.rows(removed_jobs(cut)):
        for table in (t.tasks, t.job_states):
            pruner.sweep(table, table.c.job_id == job_id)
    versions.sweep(pruner, cut, runs.kept)
    catalog.sweep(pruner, cut, runs.kept)
    lineage.sweep(pruner, cut)
    # Last, since the next pass finds its cut by them.
    events.sweep(pruner, cut, backlogs, undelivered, runs.kept)
    return len(undelivered)
