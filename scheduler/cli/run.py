"""`sched run` and `sched rerun`: ask, follow, and sum up."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click

from scheduler.cli import context, failures, options, output
from scheduler.cli.changes import present
from scheduler.cli.progress import Progress
from scheduler.core.reasons import command
from scheduler.core.requests import Answer
from scheduler.core.units import labelled
from scheduler.engine.settings import Settings
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.reports import states
from scheduler.operations.steering.orders import Placed, Step
from scheduler.operations.steering.progress import Extent, Obstacles
from scheduler.server.api import requests

_MOST_LEFTOVERS_SHOWN = 10
_MOST_SKIPPED_SHOWN = 50
_INTERRUPTED = 130

_force = click.option(
    "--force", is_flag=True, help="Run descendants even if their inputs are the same."
)


def _following_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        options.as_json,
        options.partition,
        click.option("--no-wait", is_flag=True, help="Only store the request."),
        click.option("--dry-run", is_flag=True, help="Only show what would run."),
        options.fields(Settings, only=["slots"]),
    ):
        function = option(function)
    return function


@options.command("run", "sched run", "sched run report -j 8")
@options.job("names", nargs=-1, metavar="[JOB]...")
@_following_options
def run_command(names: tuple[str, ...], partitions: tuple[str, ...], **how: Any) -> None:
    """Runs what has new input, has failed, is outdated or has lost its outputs, and exits.
    With names, it does so for those jobs and what they need, whatever their --when.
    Ctrl-C cancels the runs that only it asked for."""
    _carry_out(partial(context.ask, requests.run, names or None, partitions), **how, cancels=True)


@options.command("rerun", "sched rerun payments", "sched rerun --failed --dry-run")
@options.job("names", nargs=-1, metavar="[JOB]...")
@click.option("--failed", is_flag=True, help="Rerun every job that has failed.")
@_force
@_following_options
def rerun_command(
    names: tuple[str, ...], partitions: tuple[str, ...], failed: bool, force: bool, **how: Any
) -> None:
    """Paused, manual and --no-replay descendants are listed, not started. Exits with 0 only if
    the whole chain recovered. The request is stored, and outlives Ctrl-C and a restart.
    Of a partitioned job it takes the failed partitions, or else the latest."""
    asking = partial(context.ask, requests.rerun, names or None, failed, partitions, force)
    _carry_out(asking, **how)


@options.command(
    "backfill",
    "sched backfill daily --from 2027-01-01 --to 2027-03-31 --dry-run",
    "sched backfill daily --from 2027-01 --to 2027-03 --max-slots 2",
)
@options.job(metavar="JOB")
@click.option("--from", "first", required=True, metavar="DATE", help="The first partition.")
@click.option("--to", "last", required=True, metavar="DATE", help="The last partition.")
@click.option(
    "--max-slots",
    type=click.IntRange(1),
    metavar="N",
    help="The most runs at once. Default: half of the slots of `sched up`.",
)
@_force
@_following_options
def backfill_command(
    name: str,
    first: str,
    last: str,
    max_slots: int | None,
    force: bool,
    partitions: tuple[str, ...],
    **how: Any,
) -> None:
    """Fresh data goes ahead of it, and a job that gathers the partitions runs once, at the end.
    It is stored, and outlives Ctrl-C and a restart; `sched cancel JOB` ends it."""
    asked = (name, first, last, partitions, force, max_slots)
    _carry_out(partial(context.ask, requests.backfill, *asked), **how)


def _carry_out(
    ask: Callable[..., Placed],
    slots: str | None,
    dry_run: bool,
    no_wait: bool,
    as_json: bool,
    cancels: bool = False,
) -> None:
    """`cancels` says whether Ctrl-C takes the request back."""
    slot_count = slots and options.setting(Settings(), "slots", slots)
    placed = ask(dry_run=dry_run)
    if not as_json:
        present(placed.changes, as_json=False)
    if placed.steps is not None:
        if as_json:
            output.json(placed.steps)
        else:
            _rehearsal(placed.steps, placed.changes)
    elif placed.request is None:
        if as_json:
            output.json(_summary(placed, Answer(), [], Obstacles()))
        else:
            output.say("Nothing has failed.")
    elif not no_wait:
        _follow(placed, placed.request, slot_count or None, as_json, cancels)
    elif as_json:
        output.json({"request": placed.request, "changes": placed.changes})
    else:
        later = " It is served by the next `sched up` or `sched run`."
        output.say(
            f"Stored request {placed.request}.{later * (not context.target().is_attended())}"
        )


def _rehearsal(steps: Sequence[Step], changes: Sequence[Change]) -> None:
    rows = ((step.action, labelled(step.job, step.partition), step.reason) for step in steps)
    output.table(("ACTION", "JOB", "WHY"), rows, empty="Nothing would run.")
    if changes:
        output.say("Dry run, so the edits are not stored.")
    if len(steps) > _MOST_LEFTOVERS_SHOWN:
        counts = Counter(step.action for step in steps)
        output.say(", ".join(f"{action}: {count:,}" for action, count in counts.items()))


def _follow(
    placed: Placed, request_id: int, slots: int | None, as_json: bool, cancels: bool
) -> None:
    progress = Progress(
        lambda: context.ask(requests.request_extent, request_id),
        lambda: context.ask(requests.request_holdup, request_id),
        quiet=as_json,
    )
    with context.target().following(request_id, slots) as following, progress.shown():
        try:
            answer = following.answer(progress.update)
        except KeyboardInterrupt:
            if cancels:
                output.remark("\nCancelling. Press Ctrl-C again to leave at once.")
                following.withdraw(progress.update)
            else:
                output.remark(
                    "\nThe request stays stored, and goes on under `sched up` or `sched run`. "
                    "`sched cancel JOB` stops a job."
                )
            raise click.exceptions.Exit(_INTERRUPTED) from None
    if answer.verdict == "stored":
        output.remark(f"No scheduler is up, so request {request_id} is stored for the next one.")
    has_failed = answer.verdict == "failed"
    obstacles = context.ask(requests.request_obstacles, request_id) if has_failed else Obstacles()
    if as_json:
        output.json(_summary(placed, answer, progress.run_ids, obstacles))
    elif answer.verdict != "stored":
        extent = context.ask(requests.request_extent, request_id)
        _sum_up(extent, answer, progress, obstacles.failures)
        if obstacles.holds:
            output.say()
            failures.present_holds(obstacles.holds)
    if answer.verdict != "done":
        raise click.exceptions.Exit(1)


def _summary(
    placed: Placed, answer: Answer, run_ids: list[int], obstacles: Obstacles
) -> dict[str, Any]:
    return {
        "request": placed.request,
        "ok": answer.verdict == "done",
        "runs": run_ids,
        "left": answer.leftovers,
        "failures": obstacles.failures,
        "holds": obstacles.holds,
        "changes": placed.changes,
    }


def _sum_up(
    extent: Extent, answer: Answer, progress: Progress, roots: Sequence[states.RootFailure]
) -> None:
    left = [
        each for each in answer.leftovers if each.skipped or each.state not in ("failed", "blocked")
    ]
    skipped, waiting = ([each for each in left if each.skipped is flag] for flag in (True, False))
    for each in (*skipped[:_MOST_SKIPPED_SHOWN], *waiting[:_MOST_LEFTOVERS_SHOWN]):
        state = "skipped" if each.skipped or each.state == "ok" else each.state
        label = labelled(each.job, each.partition)
        output.say(f"{output.coloured(state, f'{state:9}')}  {label}  {each.reason}")
    if more := len(skipped[_MOST_SKIPPED_SHOWN:] + waiting[_MOST_LEFTOVERS_SHOWN:]):
        # A partition that was named and has no input is in no other list.
        where = "--dry-run lists them" if extent.names_partitions else "See `sched status`"
        output.say(f"{more:,} more wait. {where}.")
    if answer.verdict == "withdrawn":
        output.say("It was cancelled before everything had run.")
    if progress.ended:
        counts = ", ".join(f"{count:,} {verb}" for verb, count in progress.ended.items())
        output.say(f"{counts} in {progress.elapsed}.")
    elif answer.leftovers or answer.verdict != "done":
        output.say("Nothing ran.")
    else:
        again = f". `{command('rerun', 'JOB')}` runs a job anyway."
        aside = ", leaving aside any cron and manual jobs."
        output.say(f"Everything is up to date{again if extent.names_jobs else aside}")
    if roots:
        output.say()
        failures.present(roots, with_logs=True)
