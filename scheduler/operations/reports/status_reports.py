"""All that `sched status` and `sched why` show, in one answer."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from scheduler.core.reasons import State
from scheduler.operations.access import needs
from scheduler.operations.catalog.freshness.reporting import Freshness, standings
from scheduler.operations.naming import Filter
from scheduler.operations.reports import states
from scheduler.operations.reports.states import RootFailure, TaskStatus
from scheduler.operations.steering.holding import RootHold
from scheduler.operations.workspace import Workspace


class Status(Struct, frozen=True):
    tasks: list[TaskStatus]
    failures: list[RootFailure]
    holds: list[RootHold]
    #: By state, how many partitions at rest were counted rather than listed.
    unlisted: dict[State, int]
    late: list[Freshness]
    #: `sched up` is leading.
    watched: bool


@needs("viewer")
def status(
    workspace: Workspace, names: Sequence[str], only: Filter, partitions: Sequence[str]
) -> Status:
    """Late datasets are left out where jobs are chosen by name or by state."""
    report = states.status(workspace, names, only, partitions, list_all=bool(names))
    expected = [] if names or only.states else standings(workspace, only)
    return _summed(report, [each for each in expected if each.late])


@needs("viewer")
def why(workspace: Workspace, name: str, partitions: Sequence[str]) -> Status:
    return _summed(states.why(workspace, name, partitions), [])


def _summed(report: states.Report, late: list[Freshness]) -> Status:
    unlisted: Counter[State] = Counter()
    for (_, state), count in report.unlisted.items():
        unlisted[state] += count
    return Status(report.tasks, report.failures, report.holds, unlisted, late, report.is_watched)
