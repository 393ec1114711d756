"""Taking in OpenLineage events, as they happen or from files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from time import time

from msgspec import Struct
from msgspec.structs import replace

from scheduler.core.errors import RefusedError
from scheduler.core.external import ExternalRun
from scheduler.core.units import counted
from scheduler.lineage.inputs import Group, Input, Problem, Problems, text_of
from scheduler.lineage.json_files import head_of, records
from scheduler.lineage.openlineage import events, identity, reading
from scheduler.lineage.openlineage.events import MAX_EVENT_BYTES, OpenLineageEvent
from scheduler.lineage.openlineage.reading import Report
from scheduler.operations.access import needs
from scheduler.operations.lineage.findings import record_in
from scheduler.operations.openlineage import links
from scheduler.operations.openlineage.firing import Firing
from scheduler.operations.workspace import Workspace
from scheduler.store import external_runs
from scheduler.store.database import Transaction

#: A file's events are stored so many at a time, so that the scheduler is never held up for long.
_BATCH = 100
_MOST_AT_ONCE = 5000
_HEAD_LINES = 3


class Received(Struct):
    events: int = 0
    #: Those that were not known before.
    runs: int = 0
    edges: int = 0
    column_edges: int = 0
    #: The declared datasets and partitions that the scheduler is told to look at.
    notified: list[str] = []


class Imported(Received):
    problem_count: int = 0
    #: The first of them, and all of them by kind.
    problems: list[Problem] = []
    problem_groups: list[Group] = []


@needs("reporter")
def receive(workspace: Workspace, content: bytes) -> Received:
    """All or none. It does not wait for the jobs that it starts."""
    received = Received()
    reports = list(islice(_reports(workspace, content, is_live=True), _MOST_AT_ONCE + 1))
    if len(reports) > _MOST_AT_ONCE:
        raise RefusedError(f"that is over {_MOST_AT_ONCE:,} events. Send fewer at a time.")
    _store(workspace, reports, received)
    if received.notified:
        workspace.ring()
    return received


@needs("admin")
def import_events(workspace: Workspace, sources: Iterable[Input]) -> Imported:
    """They start no job."""
    taken, problems, batch = Imported(), Problems(), list[Report]()
    for source in sources:
        for line, text in _texts(source, problems):
            with problems.noted(source.name, line):
                batch += list(_reports(workspace, text.encode(), is_live=False))
            if len(batch) >= _BATCH:
                _store(workspace, batch, taken)
                batch = []
    _store(workspace, batch, taken)
    return replace(
        taken, problem_count=problems.count, problems=problems.first, problem_groups=problems.groups
    )


def _texts(source: Input, problems: Problems) -> Iterator[tuple[int, str]]:
    with problems.noted(source.name), text_of(source) as stream:
        head = head_of(stream, _HEAD_LINES, MAX_EVENT_BYTES)
        yield from records(head, stream, MAX_EVENT_BYTES, partial(problems.add, source.name))


def _reports(workspace: Workspace, content: bytes, *, is_live: bool) -> Iterator[Report]:
    for event in events.decode(content):
        is_ours = identity.is_from_sched(event.producer)
        if is_ours and _is_about_own_run(workspace, event):
            continue
        report = reading.read(event, str(workspace.root), time())
        if report.run and is_live and not is_ours and event.event_type == "COMPLETE":
            report.run.firing = "due"
        yield report


def _is_about_own_run(workspace: Workspace, event: OpenLineageEvent) -> bool:
    if not (event.run and event.run.facets and (facet := event.run.facets.sched_run)):
        return False
    with workspace.store.read() as connection:
        queued_at = external_runs.queued_at(connection, facet.run)
    return queued_at is not None and identity.run_uuid(facet.run, queued_at) == event.run.run_id


def _store(workspace: Workspace, reports: Sequence[Report], received: Received) -> None:
    (definitions, graph), root = workspace.definitions_and_graph(), str(workspace.root)
    as_declared = cache(partial(links.as_declared, graph, root))
    for report in reports:
        report.rename(as_declared)
    firing, changed, has_other_past = Firing(definitions, graph, root), [], False
    with workspace.store.write(workspace.author) as tx:
        added = [record_in(tx, (links.of_dataset(r) for r in reports if not r.run))]
        for told in _by_run(reports):
            old, run = _merged(tx, told)
            received.runs += old is None and run.form == "run"
            received.notified += firing.fire(tx, run)
            external_runs.save(tx, run)
            finding, moved = links.of_run(tx, run, told, is_news=run != old)
            added.append(record_in(tx, [finding]))
            has_other_past |= moved
            if run.form != "description" and (not old or _as_drawn(old) != _as_drawn(run)):
                changed.append(run)
        if has_other_past:
            tx.lineage_event("lineage.changed", "openlineage: edges have ended or moved in time")
        if changed:
            one = f"{changed[0].job}: {changed[0].state}"
            tx.event("external.reported", counted(len(changed), "run") if changed[1:] else one)
    received.events += len(reports)
    received.edges += sum(each.edges for each in added)
    received.column_edges += sum(each.column_edges for each in added)


def _by_run(reports: Sequence[Report]) -> list[list[Report]]:
    """Each in the order of time, and the runs by their last."""
    found: dict[str, list[Report]] = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.at):
        if report.run:
            found[report.run.key].append(report)
    return sorted(found.values(), key=lambda told: told[-1].at)


def _merged(tx: Transaction, told: Sequence[Report]) -> tuple[ExternalRun | None, ExternalRun]:
    """A run as it was stored, and with what these reports add."""
    parts = [
        replace(report.run, shapes=(external_runs.save_shape(tx, report.shape),))
        for report in told
        if report.run
    ]
    old = external_runs.find(tx.connection, parts[0].key)
    run = replace(old or parts[0])
    for part in parts:
        run.add(part)
    return old, run


def _as_drawn(run: ExternalRun) -> tuple[str, float, float | None]:
    return run.state, run.started_at, run.ended_at
