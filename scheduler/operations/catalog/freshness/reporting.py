"""Which datasets are late. It follows from their versions and the time, with no scheduler up."""

import time
from datetime import datetime

from msgspec import Struct

from scheduler.core.freshness import Expectation
from scheduler.core.tasks import Dataset
from scheduler.core.units import format_duration
from scheduler.lineage.owners import owners_of
from scheduler.operations.access import needs
from scheduler.operations.naming import Filter
from scheduler.operations.reports import present_datasets
from scheduler.operations.workspace import Workspace
from scheduler.store import freshness
from scheduler.store.history import moment


class Freshness(Struct, frozen=True):
    dataset: str
    owner: str | None
    fresh_within: str
    #: Once this has passed, it is late.
    fresh_until: datetime
    late: bool


@needs("viewer")
def standings(workspace: Workspace, only: Filter) -> list[Freshness]:
    """Of each dataset with `fresh_within`, by name."""
    if not (expected := workspace.derived(_expectations)):
        return []
    (definitions, graph), now, found = workspace.definitions_and_graph(), time.time(), []
    for dataset in present_datasets.datasets(workspace, sorted(expected)):
        name = dataset.name.text
        owner = next(iter(owners_of(name, definitions, graph)), None)
        if only.admits(name, owner, dataset.settings.tags):
            until = expected[name].fresh_until(dataset.memory.version)
            within = format_duration(expected[name].within_s)
            found.append(Freshness(name, owner, within, moment(until), until <= now))
    return found


def fresh_until(workspace: Workspace, dataset: Dataset) -> datetime | None:
    if dataset.settings.fresh_within_s is None:
        return None
    expected = workspace.derived(_expectations).get(dataset.name.text)
    return moment(expected.fresh_until(dataset.memory.version)) if expected else None


def _expectations(workspace: Workspace) -> dict[str, Expectation]:
    with workspace.store.read() as connection:
        return {w.name: w.expectation for w in freshness.watched(connection) if w.expectation}
