"""`sched status` and `sched why`."""

from collections import Counter
from collections.abc import Sequence

from scheduler.cli import context, failures, options, output
from scheduler.core.reasons import STATES
from scheduler.core.units import labelled, listed
from scheduler.operations.catalog.freshness.reporting import Freshness
from scheduler.operations.naming import Filter
from scheduler.operations.reports import states
from scheduler.operations.service import RESTORED
from scheduler.server.api import service, status
from scheduler.server.api.parameters import ALL, JobFilters, Paging

#: In a longer list, the jobs that are up to date are only counted.
_MOST_ROWS = 50


@options.command("status", "sched status", "sched status --owner finance --state blocked")
@options.job("names", nargs=-1, metavar="[JOB]...")
@options.filters(STATES)
@options.partition
@options.as_json
def status_command(
    names: tuple[str, ...], only: Filter, partitions: tuple[str, ...], as_json: bool
) -> None:
    """Each root failure is shown once, with all that it blocks. Partitions that are up to date
    are counted, and the latest is shown; --json lists every one."""
    filters = JobFilters.of(only)
    if as_json:
        output.json(context.ask(status.status, filters, Paging(ALL), names, partitions).items)
        return
    report = context.ask(status.status_report, filters, names, partitions)
    if context.ask(service.scheduler).restored:
        output.say(f"{RESTORED}\n")
    _present_late(report.late)
    if not report.tasks and not report.unlisted:
        output.remark(output.no_jobs(bool(only)))
        return
    failures.present(report.failures, with_logs=False)
    if report.failures and report.holds:
        output.say()
    failures.present_holds(report.holds)
    has_roots = report.failures or report.holds
    roots = {labelled(failure.job, failure.partition) for failure in report.failures}
    rows = report.tasks
    if len(rows) > _MOST_ROWS and not (only.states or partitions):
        rows = [
            row for row in rows if row.state not in ("ok", "blocked") and row.label not in roots
        ]
    if has_roots and rows:
        output.say()
    output.table(
        ("JOB", "STATE", "OWNER", "WHY"),
        ((row.label, row.state, row.owner, _brief(row, roots)) for row in rows),
    )
    counts = Counter(task.state for task in report.tasks)
    counts.update(report.unlisted)
    summary = ", ".join(f"{counts[s]:,} {output.coloured(s)}" for s in STATES if counts[s])
    scheduler = "The scheduler is up." if report.watched else "No scheduler is up."
    gap = "\n" if rows or has_roots else ""
    output.say(f"{gap}{summary}. {scheduler}")


@options.command("why", "sched why report")
@options.job(metavar="JOB")
@options.partition
@options.as_json
def why_command(name: str, partitions: tuple[str, ...], as_json: bool) -> None:
    """Follows the reason to the root blocker, and gives the command that would clear it."""
    report = context.ask(status.why_report, name, partitions)
    if as_json:
        output.json(report.tasks)
        return
    for task in report.tasks[:_MOST_ROWS]:
        output.say(f"{output.bold(task.label)} {output.is_in(task.state, task.reason)}")
    if more := report.tasks[_MOST_ROWS:]:
        output.say(f"And {len(more):,} more partitions. Name one with --partition.")
    if report.failures:
        output.say()
        failures.present(report.failures, with_logs=True)


def _present_late(late: Sequence[Freshness]) -> None:
    if not late:
        return
    rows = (
        (each.dataset, "late", each.owner, output.when(each.fresh_until), each.fresh_within)
        for each in late[:_MOST_ROWS]
    )
    output.table(("DATASET", "STATE", "OWNER", "SINCE", "FRESH WITHIN"), rows)
    if more := late[_MOST_ROWS:]:
        output.say(f"And {len(more):,} more. See `sched datasets --state late`.")
    output.say()


def _brief(row: states.TaskStatus, roots: set[str]) -> str:
    """What stands above the table is not said again in it."""
    if row.state == "blocked":
        return f"by {listed(row.blocked_by)}"
    if row.state == "failed" and row.label in roots:
        return "see above"
    return "" if row.state == "ok" else row.reason
