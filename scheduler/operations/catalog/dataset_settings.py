"""Refusing a dataset's catalog settings that could have no effect, and noting doubtful ones."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from scheduler.catalog.data.source import obstacle
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Definitions
from scheduler.core.errors import RefusedError
from scheduler.core.graph import Graph
from scheduler.core.names import is_uri
from scheduler.core.units import format_duration
from scheduler.engine.loading import graph_of, polled_as, sensor_of, tables_to_poll
from scheduler.operations.catalog.protobuf.links import unmet_links
from scheduler.operations.definitions.drafts import Change, Plan
from scheduler.operations.workspace import Workspace

_FOR_FILES = (
    "format",
    "encoding",
    "delimiter",
    "header_line",
    "decimal",
    "date_order",
    "null_text",
)


def check_reading(
    name: str, settings: DatasetSettings, connections: Mapping[str, Connection]
) -> None:
    given = [key for key in _FOR_FILES if getattr(settings, key) not in (None, ())]
    if given and name.startswith("db://"):
        raise RefusedError(f"{given[0]} says how files are read, and this is a table. Drop it.")
    if settings.profile_cron and (reason := obstacle(name, connections, settings)):
        raise RefusedError(f"it cannot be profiled: {reason}")


def with_notes(workspace: Workspace, plan: Plan, changes: Sequence[Change]) -> list[Change]:
    """For the changes to datasets, once all else in the draft has been read."""
    before, after, root = plan.before.datasets, plan.after.datasets, str(workspace.root)
    new = {c.name: after[c.name] for c in changes if after[c.name] != before.get(c.name)}
    notes = {name: [note] for name, note in unmet_links(workspace, new).items()}
    if remote := [name for name, each in new.items() if each.fresh_within_s and is_uri(name)]:
        graph = graph_of(plan.after, root)
        for name in remote:
            notes.setdefault(name, []).extend(_notes_on_freshness(name, plan.after, graph, root))
    return [replace(c, notes=[*c.notes, *notes.get(c.name, ())]) for c in changes]


def _notes_on_freshness(
    name: str, definitions: Definitions, graph: Graph, root: str
) -> Iterator[str]:
    """Why a dataset that lives elsewhere may be late although it changes."""
    from scheduler.datasets.sensors import advice_for  # slow to import

    settings = definitions.datasets[name]
    if graph.writers[name] and name not in tables_to_poll(definitions, graph):
        return
    if advice := advice_for(polled_as(name, graph), settings, definitions.connections):
        yield f"{advice} Otherwise it only becomes late."
    elif sensor := sensor_of(name, definitions, graph, root):
        interval_s = settings.poll_s or sensor.interval_s
        if interval_s >= (settings.fresh_within_s or 0):
            every = format_duration(interval_s)
            yield f"It is polled every {every}, so it is late between polls. Set a shorter --poll."
