"""Commands that steer the scheduler without running anything."""

from collections.abc import Sequence

import click
from msgspec.structs import replace

from scheduler.cli import context, options, output
from scheduler.core.reasons import STATES
from scheduler.core.units import listed
from scheduler.operations.naming import Filter
from scheduler.server.api import act, service

_jobs = options.job("names", nargs=-1, metavar="[JOB]...")
_every = click.option("--all", "every", is_flag=True, help="Every job.")


@options.command("notify", "sched notify kafka://orders")
@click.argument(
    "names",
    nargs=-1,
    required=True,
    metavar="DATASET...",
    shell_complete=options.completing(datasets=True),
)
@options.partition
@options.as_json
def notify_command(names: tuple[str, ...], partitions: tuple[str, ...], as_json: bool) -> None:
    """A URI gets a new version. Files are looked at now, as they stand, and get one only if
    their content differs. It works from inside a run too."""
    changed = _changed(context.ask(act.notify, names, partitions), as_json)
    _report("changed", changed, "New version of {}.", "Nothing has changed.", as_json)
    if changed and not as_json:
        context.remark_if_unattended("Its readers run")


@options.command("pause", "sched pause payers", "sched pause --owner finance")
@_jobs
@_every
@options.filters(STATES)
@options.partition
@options.as_json
def pause_command(
    names: tuple[str, ...], every: bool, only: Filter, partitions: tuple[str, ...], as_json: bool
) -> None:
    """A run that is under way finishes; a streaming job is stopped. No change is lost."""
    paused = context.ask(act.pause, _choice(names, every, only, partitions)).changed
    _report("paused", paused, "Paused {}.", "No job was left to pause.", as_json)


@options.command("resume", "sched resume payers", "sched resume --all")
@_jobs
@_every
@options.filters(STATES)
@options.partition
@options.as_json
def resume_command(
    names: tuple[str, ...], every: bool, only: Filter, partitions: tuple[str, ...], as_json: bool
) -> None:
    """What changed in the meantime makes one run. After a restore, --all ends the pause that
    the restore began, and jobs that were paused before it stay paused."""
    choice = _choice(names, every, only, partitions)
    was_restored = context.ask(service.scheduler).restored
    resumed = context.ask(act.resume, choice).changed
    _report("resumed", resumed, "Resumed {}.", "No such job was paused.", as_json)
    if was_restored and not as_json:
        output.remark(_after_restore())


@options.command("cancel", "sched cancel payers", "sched cancel 42")
@options.job("names", nargs=-1, metavar="[JOB...|RUN]")
@_every
@options.filters(STATES)
@options.partition
@options.as_json
def cancel_command(
    names: tuple[str, ...], every: bool, only: Filter, partitions: tuple[str, ...], as_json: bool
) -> None:
    """Sends TERM to the whole process tree, and KILL 5 s later, and waits until it is gone.
    What has not begun of its retries, owed runs, reruns and backfills is dropped. A cancelled run
    is a failure, and blocks what lies below it. A streaming job restarts."""
    choice = _choice(names, every, only, partitions)
    cancelled = _changed(context.ask(act.cancel, choice, or_run=True), as_json)
    _report("cancelled", cancelled, "Cancelled {}.", "Nothing was there to cancel.", as_json)


@options.command("accept", "sched accept payments", "sched accept raw/orders.csv")
@click.argument(
    "name", metavar="JOB|DATASET", shell_complete=options.completing(jobs=True, datasets=True)
)
@options.partition
@options.as_json
def accept_command(name: str, partitions: tuple[str, ...], as_json: bool) -> None:
    """A job's outputs become versions, and what its failure blocked goes on. A dataset's present
    version counts as having passed its checks, and the next is checked as usual."""
    accepted = _changed(context.ask(act.accept, name=name, partition=partitions), as_json)
    _report("accepted", accepted, "Accepted {}.", "Nothing was left to accept.", as_json)
    if accepted and not as_json:
        context.remark_if_unattended("What it blocked runs")


def _after_restore() -> str:
    if context.ask(service.scheduler).restored:
        return "The other jobs, and all notifications, wait for `sched resume --all`."
    return "The pause after the restore is over. Any job that was paused before it still is."


def _choice(
    names: tuple[str, ...], every: bool, only: Filter, partitions: tuple[str, ...]
) -> act.Choice:
    return replace(act.Choice.of(only), job=names or None, all=every, partition=partitions)


def _changed(answer: act.Changed, as_json: bool) -> Sequence[str]:
    if not answer.stored:
        return answer.changed
    if as_json:
        output.json({"stored": True})
    else:
        output.say("No scheduler is up, so the request is stored for the next one.")
    raise click.exceptions.Exit


def _report(key: str, names: Sequence[str], some: str, none: str, as_json: bool) -> None:
    if as_json:
        output.json({key: names})
    else:
        output.say(some.format(listed(names, most=10)) if names else none)
