"""The duty to read a dataset's columns again when it has a new version."""

from collections.abc import Sequence
from dataclasses import dataclass

from scheduler.catalog.data.source import can_read, format_of
from scheduler.operations.catalog.schemas.readings import being_changed, read_round, settings_digest
from scheduler.operations.upkeep import LOOK_INTERVAL_S, Workload
from scheduler.operations.workspace import Workspace
from scheduler.store import dataset_reads, schemas

IS_LIGHT = False

#: The rest after a round doubles for as long as there is more to read when it ends.
SHORTEST_REST_S, LONGEST_REST_S = 2.0, 20.0
BUSY_RUNS_PER_S = 5.0
#: A busy scheduler puts a round off for no longer than this.
PATIENCE_S = 120.0


@dataclass
class _Pace:
    looked_at: float
    last_run: int
    resting_until: float
    rest_s: float = 0.0
    busy_since: float | None = None

    def holds_back(self, now: float, last_run: int) -> bool:
        elapsed_s = min(max(now - self.looked_at, LOOK_INTERVAL_S), SHORTEST_REST_S)
        is_busy = last_run - self.last_run >= BUSY_RUNS_PER_S * elapsed_s
        self.looked_at, self.last_run = now, last_run
        self.busy_since = (self.busy_since or now) if is_busy else None
        if self.busy_since and now - self.busy_since >= PATIENCE_S:
            self.busy_since = None
        # A longer rest was timed by a clock that has been put back.
        return self.busy_since is not None or 0 < self.resting_until - now <= LONGEST_REST_S

    def begin_round(self, now: float) -> None:
        follows_closely = now < self.resting_until + LONGEST_REST_S / 4
        doubled_s = min(2 * self.rest_s, LONGEST_REST_S) if follows_closely else 0.0
        self.rest_s = max(doubled_s, SHORTEST_REST_S)
        self.resting_until = now + self.rest_s


def workload(workspace: Workspace, now: float) -> Workload:
    last_run = workspace.store.counters().last_run
    # It takes a second look to tell whether a scheduler has started into a build.
    pace = workspace.memo.get(_Pace, None, lambda: _Pace(now, last_run, now + LOOK_INTERVAL_S))
    if pace.holds_back(now, last_run):
        return Workload(next_at=now)
    if due := _due(workspace):
        pace.begin_round(now)
    return Workload(due)


def carry_out(workspace: Workspace, due: Sequence[str]) -> None:
    read_round(workspace, due)


def _due(workspace: Workspace) -> list[str]:
    """Those that were read longest ago come first, so that none waits for ever."""
    if not (readable := workspace.derived(_readable)):
        return []
    with workspace.store.read() as connection:
        memories = dataset_reads.memories(connection, readable)
        readings = schemas.readings(connection, readable)
        in_flux = being_changed(workspace, connection)
    read_at: dict[str, float] = {}
    for name, settings in readable.items():
        memory, last = memories.get(name), readings.get(name)
        if not (memory and memory.version and memory.present) or name in in_flux:
            continue
        if not last or (last.data_version, last.settings) != (memory.version.number, settings):
            read_at[name] = last.at if last else 0.0
    return sorted(read_at, key=read_at.__getitem__)


def _readable(workspace: Workspace) -> dict[str, str]:
    """Each with the digest of its settings. A file with no ending is not taken for data."""
    definitions, graph = workspace.definitions_and_graph()
    found = {}
    for text, name in graph.names.items():
        settings = definitions.datasets.get(text)
        has_format = format_of(text) or (settings and settings.format)
        may_be_data = has_format or text.endswith(("/", "*")) or not name.is_local
        if may_be_data and can_read(text, definitions.connections, settings):
            found[text] = settings_digest(workspace.root, definitions, text)
    return found
