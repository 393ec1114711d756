"""The duty of running checks at their cron times. Those that were missed are owed, as one."""

from collections.abc import Sequence
from math import inf

from scheduler.operations.catalog.cron_times import believable_until, next_time
from scheduler.operations.catalog.writers import writer_of
from scheduler.operations.upkeep import Workload
from scheduler.operations.workspace import Workspace
from scheduler.store import check_history, items

IS_LIGHT = False


def workload(workspace: Workspace, now: float) -> Workload:
    """One whose data is being written waits. The end of that run prompts another look."""
    if not (changed_at := workspace.derived(_changed_at)):
        return Workload()
    from scheduler.operations.catalog.checks.running import inspections  # slow to import

    checks = [check for key, check in workspace.definitions().checks.items() if key in changed_at]
    with workspace.store.read() as connection:
        datasets = {check.dataset for check in checks}
        ran_at = check_history.last_times(connection, datasets, believable_until(now))
    times = {}
    for check in checks:
        assert check.cron
        last_at = ran_at.get((check.dataset, check.name), 0)
        times[check] = next_time(check.cron, now, changed_at[check.key], last_at)
    planned = inspections(workspace, (check for check, at in times.items() if at <= now))
    busy = {each.dataset for each in planned if writer_of(workspace, each, now)}
    due = {check.key: None for each in planned if each.dataset not in busy for check in each.checks}
    return Workload(list(due), min((at for at in times.values() if now < at < inf), default=None))


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    from scheduler.operations.catalog.checks.running import inspect, inspections

    checks = filter(None, map(workspace.definitions().checks.get, due))
    inspect(workspace, inspections(workspace, checks), "cron")


def _changed_at(workspace: Workspace) -> dict[str, float]:
    """Of those with cron times. None is owed from before."""
    timed = [key for key, check in workspace.definitions().checks.items() if check.cron]
    with workspace.store.read() as connection:
        stamps = items.stamps(connection, "check") if timed else {}
    return {key: stamps[key].changed_at.timestamp() for key in timed if key in stamps}
