"""`sched show`, `sched logs` and `sched diff`."""

from collections.abc import Sequence
from typing import Any

import click
from msgspec import UNSET, to_builtins
from msgspec.structs import asdict

from scheduler.cli import context, failures, incidents, options, output
from scheduler.cli.lists import present_runs
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Job
from scheduler.core.fields import fields_of
from scheduler.core.units import format_elapsed, format_size, labelled, listed
from scheduler.execution.logs.reader import Stretch, chunks_of, parts_from, timed_lines
from scheduler.operations.definitions.drafts import Difference
from scheduler.operations.lineage.imported import ImportedJob, Neighbour
from scheduler.operations.reports.dataset_details import DatasetDetails
from scheduler.operations.reports.details import DatasetDifference
from scheduler.operations.reports.job_details import RECENT, JobDetails
from scheduler.server.api import log_bytes, look, notifications
from scheduler.store.history import VersionRecord, moment


@options.command(
    "show", "sched show payers", "sched show dataset:marts/payers.csv", "sched show 42"
)
@click.argument(
    "name", metavar="JOB|DATASET|RUN", shell_complete=options.completing(jobs=True, datasets=True)
)
@options.partition
@options.as_json
def show_command(name: str, partitions: tuple[str, ...], as_json: bool) -> None:
    """Where a job and a dataset share a name, job:NAME and dataset:NAME tell them apart."""
    shown = context.ask(look.show, name, partitions)
    if shown.run:
        (output.json if as_json else _run)({"kind": "run", **asdict(shown.run)})
        return
    if shown.dataset:
        context.ask(notifications.dataset_viewed, shown.dataset.name)
    if as_json:
        found = shown.job or shown.imported_job or shown.dataset
        output.json(to_builtins(found) | {"incidents": shown.incidents})
        return
    incidents.banners(shown.incidents)
    if shown.job:
        _job(shown.job)
    elif shown.imported_job:
        _imported_job(shown.imported_job)
    elif shown.dataset:
        _dataset(shown.dataset)
        failures.present_holds(shown.holds)


@options.command("logs", "sched logs payers -f", "sched logs 42 --tail 20")
@options.job(metavar="JOB|RUN")
@click.option("-f", "--follow", is_flag=True, help="Keep printing until the run ends.")
@click.option("--tail", type=click.IntRange(1), metavar="N", help="Only the last N lines.")
@click.option("-t", "--timestamps", is_flag=True, help="Put each line's time before it.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON; with -f, one object a line.")
@options.partition
def logs_command(
    name: str,
    partitions: tuple[str, ...],
    follow: bool,
    tail: int | None,
    timestamps: bool,
    as_json: bool,
) -> None:
    """For a job, its latest run."""
    run = context.ask(look.named_run, name, partitions)
    by_line = bool(tail or timestamps or as_json)

    def read(offset: int, last: int | None = None) -> Stretch:
        return context.ask(log_bytes.log_bytes, run.id, offset, last, by_line)

    interval_s = context.target().follow_interval_s if follow else None
    parts = parts_from(read(0, tail), read, interval_s)
    if not by_line:
        is_empty = True
        for chunk in chunks_of(parts):
            click.echo(chunk, nl=False)
            is_empty = is_empty and not chunk
        if is_empty:
            output.remark(f"The log of run {run.id} is empty.")
        return
    timed = timed_lines(parts)
    if not as_json:
        for at, line in timed:
            stamp = moment(at).isoformat(timespec="milliseconds") + " " if timestamps else ""
            click.echo(stamp.encode() + line, nl=False)
        return
    entries = (
        {"at": moment(at), "line": line.decode(errors="replace").removesuffix("\n")}
        for at, line in timed
    )
    for printed in entries if follow else [list(entries)]:
        output.json(printed, compact=follow)


@options.command("diff", "sched diff 41 42")
@click.argument("first", metavar="RUN")
@click.argument("second", metavar="RUN")
@options.as_json
def diff_command(first: str, second: str, as_json: bool) -> None:
    """Shows what differs in their outcome, definition, code, data and figures."""
    run_ids = [context.ask(look.named_run, name).id for name in (first, second)]
    comparison = context.ask(look.diff, *run_ids)
    if as_json:
        output.json(comparison)
        return
    a, b = comparison.runs
    before, after = (f"{run.id} of {labelled(run.job, run.partition)}" for run in (a, b))
    output.say(output.bold(f"Run {before} -> run {after}"))
    figures = [
        Difference(d.field, _figure(d.field, d.before), _figure(d.field, d.after))
        for d in comparison.figures
    ]
    for title, pairs in {
        "Outcome": _changes(comparison.outcome),
        "Definition": _changes(comparison.definition),
        "Code": [(script, "changed") for script in comparison.code],
        "Inputs": [(each.dataset, _versions_differ(each)) for each in comparison.inputs],
        "Outputs": [(each.dataset, _versions_differ(each)) for each in comparison.outputs],
        "Figures": _changes([d for d in figures if d.before != d.after]),
    }.items():
        output.say(f"{title}:" if pairs else f"{title}: the same")
        output.facts(pairs)


def _job(job: JobDetails) -> None:
    label = output.bold(labelled(job.name, job.partition))
    output.say(f"Job {label} {output.is_in(job.state, job.reason)}")
    given = (
        (key, getattr(job, key))
        for key, entry in fields_of(Job).items()
        if getattr(job, key) != entry.field.show(entry.default)
    )
    output.facts([*given, ("tracked code", job.tracked_code), ("defined in", job.origin)])
    output.say("\nDefinitions:")
    for past in job.definitions[-RECENT:]:
        changes = "; ".join(f"{field}: {text}" for field, text in _changes(past.differences))
        output.say(f"  {output.when(past.at)}  {past.author}  {changes or 'registered'}")
    if job.runs:
        output.say()
        present_runs(job.runs)


def _imported_job(job: ImportedJob) -> None:
    output.say(f"Job {output.bold(job.name)} is imported ({job.imported}). sched does not run it.")
    output.facts([("owner", job.owner)])
    _neighbours(job.upstream, job.downstream)


def _dataset(dataset: DatasetDetails) -> None:
    origin = f" ({dataset.imported}). sched does not watch it" if dataset.imported else ""
    output.say(f"Dataset {output.bold(dataset.name)} is {output.coloured(dataset.state)}{origin}.")
    settings = (key for key in fields_of(DatasetSettings) if key != "columns")
    shown = (*settings, "type", "mode", "error", "files", "partitions", "writers", "readers")
    given = ((key, value) for key in shown if (value := getattr(dataset, key)) is not UNSET)
    limit = "late since" if dataset.late_since else "fresh until", output.when(dataset.fresh_until)
    kind = "kind", dataset.form or dataset.dataset_kind
    gone = "found gone", output.when(dataset.gone_at)
    output.facts([kind, gone, limit, *given, *output.stamps(dataset.stamps)])
    _neighbours(dataset.upstream, dataset.downstream)
    if dataset.columns:
        output.say("\nColumns:")
        output.facts((c.path, f"{c.type}  {c.description}".strip() or "-") for c in dataset.columns)
    if dataset.versions:
        output.say("\nVersions:")
        output.facts(
            (output.when(v.at), f"{v.partition}, " * bool(v.partition) + _version(v))
            for v in dataset.versions
        )


def _neighbours(upstream: Sequence[Neighbour], downstream: Sequence[Neighbour]) -> None:
    for side, neighbours in (("Upstream", upstream), ("Downstream", downstream)):
        if neighbours:
            output.say(f"\n{side}, by imported lineage:")
        output.facts(
            (
                n.name,
                f"{n.kind}{f' of {n.owner}' if n.owner else ''} ({n.source}){', gone' * n.gone}",
            )
            for n in neighbours
        )


def _run(run: dict[str, Any]) -> None:
    label = output.bold(labelled(run["job"], run["partition"]))
    output.say(f"Run {run['id']} of {label}: {output.coloured(run['state'])}")
    output.facts(
        [
            *(
                (key.replace("_", " "), run[key])
                for key in ("cause", "attempt", "worker", "exit_code", "error")
            ),
            *((key, output.when(run[f"{key}_at"])) for key in ("queued", "started", "ended")),
            *(("read", f"{v.label}, {_version(v)}") for v in run["inputs"]),
            *(("wrote", f"{v.label}, {_version(v)}") for v in run["outputs"]),
            *((key, _figure(key, value)) for key, value in run["figures"].items()),
        ]
    )


def _figure(key: str, value: Any) -> Any:
    if isinstance(value, int | float) and key.endswith("_s"):
        return format_elapsed(value)
    return format_size(value) if isinstance(value, int) and "bytes" in key else value


def _changes(differences: Sequence[Difference]) -> list[tuple[str, str]]:
    return [
        (each.field, f"{output.value_text(each.before)} -> {output.value_text(each.after)}")
        for each in differences
    ]


def _version(version: VersionRecord | None) -> str:
    if version is None:
        return "(none)"
    size = "" if version.size_bytes is None else f"{format_size(version.size_bytes)}, "
    maker = "outside" if version.run is None else f"run {version.run}"
    return f"version {version.version} ({size}from {maker})"


def _versions_differ(difference: DatasetDifference) -> str:
    files = listed((f"{path} {what}" for path, what in difference.files.items()), most=10)
    return f"{_version(difference.before)} -> {_version(difference.after)}" + (
        files and f": {files}"
    )
