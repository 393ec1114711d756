"""Keeping an external job's links in step with its latest completed run."""

from collections.abc import Collection, Sequence

from scheduler.core.external import ExternalRun
from scheduler.core.findings import End, Finding
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import template_of
from scheduler.lineage.openlineage.reading import Report
from scheduler.store import external_runs
from scheduler.store.database import Transaction
from scheduler.store.external_links import Ends, JobLinks


def as_declared(graph: Graph, root: str, text: str) -> str:
    """A partition goes by its declared dataset, or each day would add a node to the graph."""
    if text in graph.names:
        return text
    holders = [
        other
        for other, partition in graph.touched(parse(text, root))
        if other == f"{text}/" or ((keys := template_of(other)) and keys.is_complete(partition))
    ]
    return holders[0] if len(holders) == 1 else text


def of_dataset(report: Report) -> Finding:
    finding = Finding("openlineage", report.subject.name, owners=report.owners)
    finding.schemas = report.schemas_written
    finding.links = dict.fromkeys(report.links, report.at)
    return finding


def of_run(
    tx: Transaction, run: ExternalRun, reports: Sequence[Report], *, is_news: bool
) -> tuple[Finding, bool]:
    """What is left to record of a stored run, and whether its job's past links have changed."""
    application = external_runs.find(tx.connection, run.parent) if run.parent else None
    # Until it ends, each action stands alone: a stream has one for every batch.
    run = application if application and application.ended_at else run
    family = [run, *(external_runs.actions_of(tx.connection, run) if run.ended_at else ())]
    shapes = external_runs.shapes_of(tx.connection, family)
    links = {ends: None for shape in shapes for ends in shape.links}
    finding = Finding("openlineage", run.job)
    for report in reports:
        finding.owners |= {n: finding.owners.get(n) or owner for n, owner in report.owners.items()}
    stored = JobLinks(tx, run.job, run.started_at)
    if replaced_at := external_runs.next_success_at(tx.connection, run):
        return finding, stored.add_past(links, replaced_at)
    has_changed = stored.reopen(links)
    if run.form != "action" and all(each.state == "succeeded" for each in family):
        has_changed |= stored.end(_over(stored.held(), links, run), run.last_at)
    finding.links = dict.fromkeys(links, run.started_at)
    for report in reports if is_news else ():
        finding.schemas |= report.schemas_written
        finding.columns_used |= report.schemas_read
    return finding, has_changed


def _over(held: Collection[Ends], links: Collection[Ends], run: ExternalRun) -> list[Ends]:
    """A run ends nothing by naming no data at all, or by what its missing START may yet name."""
    subject = End("job", run.job)

    def sort(ends: Ends) -> tuple[bool, bool, bool]:
        return ends[0].kind == "dataset", ends[1].kind == "dataset", ends[0] == subject

    told = set(map(sort, links))
    is_whole = run.has_start and any(start.kind != end.kind for start, end in links)
    return [ends for ends in held if ends not in links and (is_whole or sort(ends) in told)]
