"""Which old results of checks, profiles, schemas, incidents and announcements go."""

from collections.abc import Collection

from sqlalchemy import delete, exists, select

from scheduler.store import tables as t
from scheduler.store.portable import among
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import Pruner, batches, not_last

#: Each has a row for every column.
_PROFILES_AT_ONCE = 5


def sweep(pruner: Pruner, cut: Cut, kept_runs: Collection[int]) -> None:
    _sweep_results(pruner, cut, kept_runs)
    _sweep_profiles(pruner, cut)
    schema, later = t.schemas.c, t.schemas.alias().c
    # The one that held at the cut stays, and so does the one that its changes are measured from.
    is_next_but_one = (later.dataset == schema.dataset) & (later.version == schema.version + 2)
    pruner.sweep(t.schemas, exists().where(is_next_but_one, later.at < cut.at))
    pruner.sweep(t.incidents, t.incidents.c.resolved_at < cut.at, not_last(t.incidents))
    pruner.sweep(t.announcements, t.announcements.c.at < cut.at)
    pruner.sweep(t.views, t.views.c.at < cut.at)


def _sweep_results(pruner: Pruner, cut: Cut, kept_runs: Collection[int]) -> None:
    """Accepting a failed run takes its results for baselines, so they stay with it."""
    result, state = t.check_results.c, t.check_states.c
    is_own = (state[name] == result[name] for name in ("dataset", "name", "partition"))
    is_latest = exists().where(*is_own, state.result_id == result.id).label("is_latest")
    query = select(*result["ended_at", "id", "run_id"], is_latest)
    query = query.where(result.ended_at < cut.at, not_last(t.check_results))
    for page in pruner.pages(query, result.ended_at, result.id):
        past = (row for row in page if not row.is_latest and row.run_id not in kept_runs)
        pruner.remove(t.check_results, [row for row in past if (row.run_id or 0) <= cut.last_run])


def _sweep_profiles(pruner: Pruner, cut: Cut) -> None:
    """A dataset's last stays, its last that succeeded, and the last that its cron times started."""
    profile, later = t.profiles.c, t.profiles.alias().c
    is_replaced = exists().where(
        later.dataset_id == profile.dataset_id,
        later.id > profile.id,
        later.error.is_(None) | profile.error.is_not(None),
        later.author.is_(None) | profile.author.is_not(None),
    )
    query = select(profile.id).where(profile.id <= cut.last_event, profile.at < cut.at, is_replaced)
    for page in pruner.pages(query, profile.id):
        for ids in batches([row.id for row in page], _PROFILES_AT_ONCE):
            count = len(ids)
            if not pruner.is_dry:
                columns = delete(t.profile_columns).where(
                    among(t.profile_columns.c.profile_id, ids)
                )
                with pruner.writing() as tx:
                    tx.connection.execute(columns)
                    deleting = delete(t.profiles).where(among(profile.id, ids))
                    count = tx.connection.execute(deleting).rowcount
            pruner.removed[t.profiles.name] += count
