"""The duty to profile each dataset at its `profile_cron` times."""

from collections.abc import Sequence
from math import inf

from scheduler.catalog.data.source import source_of
from scheduler.operations.catalog.cron_times import believable_until, next_time
from scheduler.operations.catalog.writers import being_written, is_being_written
from scheduler.operations.upkeep import Workload
from scheduler.operations.workspace import Workspace
from scheduler.store import profiles

IS_LIGHT = False


def workload(workspace: Workspace, now: float) -> Workload:
    """However many times were missed, one profile is owed. It waits for a writer to finish."""
    if not (crons := workspace.derived(_crons)):
        return Workload()
    with workspace.store.read() as connection:
        marks = profiles.cron_marks(connection, list(crons), believable_until(now))
        times = {name: next_time(crons[name], now, mark) for name, mark in marks.items()}
        due = sorted((name for name, at in times.items() if at <= now), key=times.__getitem__)
        busy = being_written(connection, workspace.graph()) if due else ()
    later = min((at for at in times.values() if now < at < inf), default=None)
    return Workload([name for name in due if name not in busy], later)


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    from scheduler.catalog.profiles.taking import take
    from scheduler.operations.catalog.profiles.profiling import keep

    for name in due:
        if is_being_written(workspace, name):
            continue
        source = source_of(name, workspace.definitions(), str(workspace.root))
        taken = take(source, source.settings.profile_columns)
        if not is_being_written(workspace, name):
            keep(workspace, name, source, taken, None)


def _crons(workspace: Workspace) -> dict[str, str]:
    declared = workspace.definitions().datasets.items()
    return {name: each.profile_cron for name, each in declared if each.profile_cron}
