"""Running checks outside the loop: when someone asks, and at their cron times."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC

from msgspec.structs import replace

from scheduler.catalog.checks.running import run_checks
from scheduler.core.checks import Check, CheckResult, Inspection, Ruling
from scheduler.core.errors import RefusedError, at
from scheduler.core.names import parse
from scheduler.core.partitions import Partition, Template, parse_partition, template_of
from scheduler.core.selections import Selection, select_in
from scheduler.datasets.discovery import stamps_on_disk
from scheduler.operations.access import needs
from scheduler.operations.catalog.checks.managing import chosen
from scheduler.operations.catalog.writers import writer_of
from scheduler.operations.steering import holding
from scheduler.operations.workspace import Workspace
from scheduler.store import check_history, check_results
from scheduler.store.check_history import ResultRecord, record_of
from scheduler.store.check_results import CheckCause

MOST_PARTITIONS = 1000
#: Adding a check waits no longer for a first measure. Its first run then takes that.
_BASELINE_PATIENCE_S = 30.0


@needs("operator")
def run(
    workspace: Workspace, dataset: str | None, name: str | None, partitions: Sequence[str] = ()
) -> list[ResultRecord]:
    """It needs no scheduler. It holds nothing, but a check that passes lifts its own hold."""
    if partitions and not dataset:
        raise RefusedError("--partition needs a dataset. Name the one whose partition is meant.")
    planned = inspections(workspace, chosen(workspace, dataset, name), partitions)
    records = inspect(workspace, planned, "request")
    holding.follow_up(workspace, (each for each in records if each.outcome == "passed"))
    return records


@needs("operator")
def accept(
    workspace: Workspace, dataset: str, name: str | None, partitions: Sequence[str] = ()
) -> list[ResultRecord]:
    """Make what the comparing checks last measured the data that they compare with."""
    checks = chosen(workspace, dataset, name)
    proper, names = checks[0].dataset, {check.name for check in checks if check.compares}
    wanted = _selection(proper, partitions)
    with workspace.store.write(workspace.author) as tx:
        failed = [
            each
            for each in check_history.failures(tx.connection, proper)
            if each.name in names and not each.accepted_by
            if wanted.admits_text(each.partition or "")
        ]
        if not failed:
            raise RefusedError(
                f"no row_count_change or schema_compatible check on {proper} has a change to "
                "accept. For another rule, fix the data or the rule."
            )
        check_results.accept_results(tx, [each.id for each in failed if each.id])
    holding.follow_up(workspace, failed)
    return [replace(each, accepted_by=workspace.author) for each in failed]


def take_baselines(workspace: Workspace, keys: Iterable[str]) -> None:
    """Measure the data as it stands, so that a new check can fail on the very next change."""
    definitions = workspace.definitions()
    checks = [check for key in keys if (check := definitions.checks.get(key)) and check.compares]
    if not (planned := inspections(workspace, checks)):
        return
    idle = [each for each in planned if not writer_of(workspace, each, time.time())]
    cancel = threading.Event()
    timer = threading.Timer(_BASELINE_PATIENCE_S, cancel.set)
    timer.start()
    try:
        results = run_checks(idle, definitions, str(workspace.root), cancel=cancel)
    finally:
        timer.cancel()
    if results:
        with workspace.store.write(workspace.author) as tx:
            for each in results:
                check_results.set_baseline(tx, each.check, each.partition, each.ruling.measured)


def inspections(
    workspace: Workspace, checks: Iterable[Check], partitions: Sequence[str] = ()
) -> list[Inspection]:
    by_dataset = defaultdict(list)
    for check in checks:
        by_dataset[check.dataset].append(check)
    return [
        Inspection(dataset, partition, tuple(its))
        for dataset, its in by_dataset.items()
        for partition in _partitions(workspace, dataset, partitions)
    ]


def inspect(
    workspace: Workspace, planned: Sequence[Inspection], cause: CheckCause
) -> list[ResultRecord]:
    """What a job was writing meanwhile may have been read half done, so nothing is kept of it."""
    began = time.time()
    with workspace.store.read() as connection:
        idle = [each for each in planned if not writer_of(workspace, each, began)]
        idle = check_results.with_baselines(connection, idle)
    results = run_checks(idle, workspace.definitions(), str(workspace.root))
    found = {(each.check, each.partition): each for each in results}
    writers = [writer_of(workspace, each, began) for each in planned]
    records: list[ResultRecord] = []
    with workspace.store.write(workspace.author if cause == "request" else None) as tx:
        for each, writer in zip(planned, writers, strict=True):
            ids: Sequence[int | None] = [None] * len(each.checks)
            if writer or (each.checks[0], each.partition) not in found:
                busy = Ruling("error", f"{writer or 'a job'} was writing it. Try again after that")
                its = [CheckResult(c, each.partition, busy, began, tx.now) for c in each.checks]
            else:
                its = [found[check, each.partition] for check in each.checks]
                ids = check_results.save(tx, its, cause)
            records += (record_of(r, i, cause=cause) for r, i in zip(its, ids, strict=True))
    return records


def _selection(dataset: str, written: Sequence[str]) -> Selection:
    with at(f"{dataset}: --partition"):
        return select_in(dataset, written)


def _partitions(workspace: Workspace, dataset: str, written: Sequence[str]) -> list[str]:
    """Those that are named, or else those of the newest time. With none known, the whole."""
    selection, template = _selection(dataset, written), template_of(dataset)
    if template is None:
        return [""]
    known = sorted(filter(selection.admits, _known(workspace, dataset, template)))
    if not selection:
        return [each.text for each in known if each.period == known[-1].period] or [""]
    with at(f"{dataset}: --partition"):
        given = selection.spelled_out(template.grain, UTC, MOST_PARTITIONS)
        if not all(map(template.is_complete, given)) and not (given := known):
            raise RefusedError("no such partition is known. Give all of its keys.")
    return [each.text for each in given]


def _known(workspace: Workspace, dataset: str, template: Template) -> Iterable[Partition]:
    if (name := parse(dataset, str(workspace.root))).is_local:
        return stamps_on_disk(name, template)
    with workspace.store.read() as connection:
        texts = check_history.present_partitions(connection, dataset)
    return filter(template.is_complete, map(parse_partition, texts))
