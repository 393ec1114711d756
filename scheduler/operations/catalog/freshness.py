"""Which datasets are late. It follows from their versions and the time, with no scheduler up."""

import time
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from scheduler.core.definitions import Catalog, DatasetSettings
from scheduler.core.freshness import Expectation
from scheduler.core.graph import Graph
from scheduler.core.tasks import Dataset
from scheduler.core.units import format_duration
from scheduler.engine.loading import polled_as, sensor_of, tables_to_poll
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
    (catalog, graph), now, found = workspace.definitions(), time.time(), []
    for dataset in present_datasets.datasets(workspace, sorted(expected)):
        name = dataset.name.text
        owner = next(iter(owners_of(name, catalog, graph)), None)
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


def notes_on(name: str, catalog: Catalog, graph: Graph, root: str) -> Iterator[str]:
    """Why a dataset that lives elsewhere may be late although it changes."""
    from scheduler.datasets.sensors import advice_for  # slow to import

    settings = catalog.datasets.get(name, DatasetSettings())
    if graph.writers[name] and name not in tables_to_poll(catalog, graph):
        return
    if advice := advice_for(polled_as(name, graph), settings, catalog.connections):
        yield f"{advice} Otherwise it only becomes late."
    elif sensor := sensor_of(name, catalog, graph, root):
        interval_s = settings.poll_s or sensor.interval_s
        if interval_s >= (settings.fresh_within_s or 0):
            every = format_duration(interval_s)
            yield f"It is polled every {every}, so it is late between polls. Set a shorter --poll."


def _expectations(workspace: Workspace) -> dict[str, Expectation]:
    with workspace.store.read() as connection:
        return {w.name: w.expectation for w in freshness.watched(connection) if w.expectation}
