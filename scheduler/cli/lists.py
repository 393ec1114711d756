"""Commands that list things."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.core.reasons import STATES
from scheduler.core.units import format_elapsed, format_size, labelled, listed, printable
from scheduler.operations.naming import Filter
from scheduler.operations.reports import dataset_listings
from scheduler.operations.reports.dataset_listings import DatasetListing
from scheduler.operations.reports.listings import JobListing
from scheduler.server.api import jobs, look
from scheduler.server.api.parameters import ALL, Filters, HistoryPaging, JobFilters, Paging
from scheduler.store.history import RUN_STATES, Event, RunRecord


@options.command("jobs", "sched jobs --namespace billing")
@options.filters(STATES)
@options.as_json
def jobs_command(only: Filter, as_json: bool) -> None:
    found = context.ask(jobs.jobs, JobFilters.of(only), Paging(ALL)).items
    if as_json:
        output.json(found)
        return
    rows = (
        (
            job.name,
            job.owner,
            _when(job) + (", paused" if job.paused else ""),
            listed(job.inputs + job.uses),
            listed(job.outputs),
        )
        for job in found
    )
    output.table(
        ("JOB", "OWNER", "WHEN", "READS", "WRITES"), rows, empty=output.no_jobs(bool(only))
    )


@options.command("datasets", "sched datasets --state missing")
@options.filters(dataset_listings.DATASET_STATES)
@options.as_json
def datasets_command(only: Filter, as_json: bool) -> None:
    states: Any = only.states
    found = context.ask(jobs.datasets, Filters.of(only), Paging(ALL), states).items
    if as_json:
        output.json(found)
        return
    rows = (
        (
            *(dataset.name, dataset.state, dataset.owner, dataset.version),
            None if dataset.size_bytes is None else format_size(dataset.size_bytes),
            output.when(dataset.changed_at),
            dataset.error or _makers(dataset) + _lateness(dataset),
        )
        for dataset in found
    )
    headers = ("DATASET", "STATE", "OWNER", "VERSION", "SIZE", "CHANGED", "WRITTEN BY")
    output.table(headers, rows, empty="No dataset matches.")


@options.command("runs", "sched runs payers --limit 5", "sched runs --state failed")
@options.job(required=False, metavar="[JOB]")
@options.limit(20)
@options.filters(RUN_STATES)
@options.partition
@options.as_json
def runs_command(
    name: str | None, partitions: tuple[str, ...], limit: int, only: Filter, as_json: bool
) -> None:
    states: Any = only.states
    paging = HistoryPaging(options.most(limit))
    found = context.ask(look.runs, Filters.of(only), paging, name, partitions, states).items
    if as_json:
        output.json(found)
    else:
        present_runs(found)
        _remark_if_pruned(len(found) == limit, found[-1].started_at if found else None)


@options.command("events", "sched events --limit 100", "sched events payers -f")
@options.job(required=False, metavar="[JOB]")
@click.option("-f", "--follow", is_flag=True, help="Keep printing; with --json, one object a line.")
@options.limit(50)
@options.filters(())
@options.partition
@options.as_json
def events_command(
    name: str | None,
    partitions: tuple[str, ...],
    follow: bool,
    limit: int,
    only: Filter,
    as_json: bool,
) -> None:
    for batch in _event_batches(Filters.of(only), name, partitions, limit, follow):
        if not as_json:
            present_events(batch)
            if not follow:
                _remark_if_pruned(len(batch) == limit, batch[0].at if batch else None)
        elif follow:
            for event in batch:
                output.json(event, compact=True)
        else:
            output.json(batch)


def _event_batches(
    filters: Filters, name: str | None, partitions: tuple[str, ...], limit: int, follow: bool
) -> Iterator[list[Event]]:
    """The last events, and with `follow` each later batch."""
    paging, after = HistoryPaging(options.most(limit)), None
    while True:
        page = context.ask(look.events, filters, paging, name, partitions, after)
        batch = sorted(page.items, key=lambda event: event.id)  # the first pages go backwards
        yield batch
        if not follow:
            return
        paging, after = HistoryPaging(ALL), batch[-1].id if batch else after or 0
        time.sleep(2 * context.target().follow_interval_s)


def _remark_if_pruned(is_cut_short: bool, oldest: datetime | None) -> None:
    """Where a list reaches back to what is no longer whole."""
    from scheduler.server.api import pruning  # slow to import, and the other lists do without

    known = context.ask(pruning.retention)
    if known.history_from and not (is_cut_short and oldest and oldest >= known.history_from):
        output.remark(known.note_on_history)


def _makers(dataset: DatasetListing) -> str:
    how = f"{dataset.form} of" if dataset.form and dataset.form != "table" else "from"
    made_from = dataset.made_from and f"({how} {listed(dataset.made_from, 2)})"
    return listed(dataset.writers) or made_from or "(source)"


def _lateness(dataset: DatasetListing) -> str:
    return f"; late since {output.when(dataset.late_since)}" if dataset.late_since else ""


def _when(job: JobListing) -> str:
    rules = ["streams" if job.streaming else job.when, job.cron]
    return ", ".join(rule for rule in rules if rule and rule != "cron")


def present_runs(found: Sequence[RunRecord]) -> None:
    rows = (
        (
            *(run.id, labelled(run.job, run.partition), run.state, output.when(run.started_at)),
            run.ended_at and format_elapsed((run.ended_at - run.started_at).total_seconds()),
            run.error or run.cause,
        )
        for run in found
    )
    headers = ("RUN", "JOB", "STATE", "STARTED", "TOOK", "CAUSE OR ERROR")
    output.table(headers, rows, empty="No runs.")


def present_events(events: Sequence[Event]) -> None:
    output.lines(map(_event_line, events))


def _event_line(event: Event) -> str:
    kind = output.coloured(event.kind.partition(".")[2], f"{event.kind:17}")
    subject = labelled(event.job or event.dataset or "", event.partition)
    if event.job and event.run:
        subject += f" (run {event.run})"
    text = event.text + (f" by {event.author}" if event.author else "")
    return (
        f"{output.when(event.at)}  {kind}  {printable(f'{subject}: {text}' if subject else text)}"
    )
