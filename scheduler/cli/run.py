"""`sched run` and `sched rerun`: ask, follow, and sum up."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import click

from scheduler.cli import context, failures, options, output
from scheduler.cli.changes import present
from scheduler.cli.progress import Progress
from scheduler.core.errors import RefusedError
from scheduler.core.reasons import command
from scheduler.core.requests import Answer, Update
from scheduler.engine.settings import Settings
from scheduler.operations import holding, orders, states
from scheduler.operations.drafts import Change
from scheduler.operations.following import Following
from scheduler.operations.orders import Order
from scheduler.operations.workspace import Workspace

_MOST_LEFTOVERS_SHOWN = 10
_MOST_SKIPPED_SHOWN = 50
_INTERRUPTED = 130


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
def run_command(names: Sequence[str], partitions: Sequence[str], **how: Any) -> None:
    """Runs what has new input, has failed, is outdated or has lost its outputs, and exits.
    With names, it does so for those jobs and what they need, whatever their --when.
    Ctrl-C cancels the runs that only it asked for."""
    workspace = context.workspace()
    _carry_out(workspace, orders.to_run(workspace, names, partitions), **how)


@options.command("rerun", "sched rerun payments", "sched rerun --failed --dry-run")
@options.job("names", nargs=-1, metavar="[JOB]...")
@click.option("--failed", is_flag=True, help="Rerun every job that has failed.")
@click.option("--force", is_flag=True, help="Run descendants even if their inputs are the same.")
@_following_options
def rerun_command(
    names: Sequence[str], partitions: Sequence[str], failed: bool, force: bool, **how: Any
) -> None:
    """Paused, manual and --no-replay descendants are listed, not started. Exits with 0 only if
    the whole chain recovered. The request is stored, and outlives Ctrl-C and a restart.
    Of a partitioned job it takes the failed partitions, or else the latest."""
    workspace = context.workspace()
    if failed == bool(names) or (failed and partitions):
        raise RefusedError("say what to rerun: give either the name of a job or --failed.")
    if names:
        _carry_out(workspace, orders.to_rerun(workspace, names, partitions, force=force), **how)
    elif order := orders.to_recover(workspace, force=force):
        _carry_out(workspace, order, **how)
    elif how["as_json"]:
        output.json([] if how["dry_run"] else _summary(None, Answer(), [], [], [], []))
    else:
        output.say("Nothing has failed.")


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
@click.option("--force", is_flag=True, help="Run descendants even if their inputs are the same.")
@_following_options
def backfill_command(
    name: str,
    first: str,
    last: str,
    max_slots: int | None,
    force: bool,
    partitions: Sequence[str],
    **how: Any,
) -> None:
    """Fresh data goes ahead of it, and a job that gathers the partitions runs once, at the end.
    It is stored, and outlives Ctrl-C and a restart; `sched cancel JOB` ends it."""
    workspace = context.workspace()
    order = orders.to_backfill(
        workspace, name, (first, last), partitions, force=force, slots=max_slots
    )
    _carry_out(workspace, order, **how)


def _carry_out(
    workspace: Workspace,
    order: Order,
    slots: str | None,
    dry_run: bool,
    no_wait: bool,
    as_json: bool,
) -> None:
    slot_count = options.setting(workspace.settings, "slots", slots)
    if not as_json:
        present(order.changes, as_json=False)
    if dry_run:
        steps = orders.rehearse(workspace, order)
        if as_json:
            output.json(steps)
        else:
            rows = (
                (step.action, output.label(step.job, step.partition), step.reason) for step in steps
            )
            output.table(("ACTION", "JOB", "WHY"), rows, empty="Nothing would run.")
            if order.changes:
                output.say("Dry run, so the edits are not stored.")
            if len(steps) > _MOST_LEFTOVERS_SHOWN:
                counts = Counter(step.action for step in steps)
                output.say(", ".join(f"{action}: {count:,}" for action, count in counts.items()))
        return
    request_id = orders.place(workspace, order)
    if not no_wait:
        _follow(workspace, order, request_id, slot_count, as_json)
    elif as_json:
        output.json({"request": request_id, "changes": order.changes})
    else:
        later = "" if workspace.is_led() else " It is served by the next `sched up` or `sched run`."
        output.say(f"Stored request {request_id}.{later}")


def _follow(workspace: Workspace, order: Order, request_id: int, slots: int, as_json: bool) -> None:
    progress = Progress(
        lambda: orders.stored(workspace, request_id),
        lambda: states.holdup(workspace, request_id),
        quiet=as_json,
    )
    with Following(workspace, request_id, slots) as following, progress.shown():
        try:
            answer = following.answer(progress.update)
        except KeyboardInterrupt:
            if isinstance(order.wish, Update):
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
    stuck = [left.job for left in answer.leftovers if left.state in ("failed", "blocked", "paused")]
    roots = states.failures_above(workspace, stuck) if answer.verdict == "failed" else []
    holds = holding.holds_above(workspace, stuck) if answer.verdict == "failed" else []
    if as_json:
        output.json(_summary(request_id, answer, progress.run_ids, roots, holds, order.changes))
    elif answer.verdict != "stored":
        _sum_up(order, answer, progress, roots)
        if holds:
            output.say()
            failures.present_holds(holds)
    if answer.verdict != "done":
        raise click.exceptions.Exit(1)


def _summary(
    request_id: int | None,
    answer: Answer,
    run_ids: list[int],
    roots: list[states.RootFailure],
    holds: list[holding.RootHold],
    changes: list[Change],
) -> dict[str, Any]:
    return {
        "request": request_id,
        "ok": answer.verdict == "done",
        "runs": run_ids,
        "left": answer.leftovers,
        "failures": roots,
        "holds": holds,
        "changes": changes,
    }


def _sum_up(
    order: Order, answer: Answer, progress: Progress, roots: Sequence[states.RootFailure]
) -> None:
    left = [
        each for each in answer.leftovers if each.skipped or each.state not in ("failed", "blocked")
    ]
    skipped, waiting = ([each for each in left if each.skipped is flag] for flag in (True, False))
    for each in (*skipped[:_MOST_SKIPPED_SHOWN], *waiting[:_MOST_LEFTOVERS_SHOWN]):
        state = "skipped" if each.skipped or each.state == "ok" else each.state
        label = output.label(each.job, each.partition)
        output.say(f"{output.coloured(state, f'{state:9}')}  {label}  {each.reason}")
    if more := len(skipped[_MOST_SKIPPED_SHOWN:] + waiting[_MOST_LEFTOVERS_SHOWN:]):
        # A partition that was named and has no input is in no other list.
        is_named = any(key.partition for key in order.wish.tasks)
        where = "--dry-run lists them" if is_named else "See `sched status`"
        output.say(f"{more:,} more wait. {where}.")
    if answer.verdict == "withdrawn":
        output.say("It was cancelled before everything had run.")
    if progress.ended:
        counts = ", ".join(f"{count:,} {verb}" for verb, count in progress.ended.items())
        output.say(f"{counts} in {progress.elapsed}.")
    elif answer.leftovers or answer.verdict != "done":
        output.say("Nothing ran.")
    else:
        again = f" `{command('rerun', 'JOB')}` runs a job anyway." if order.wish.tasks else ""
        output.say(f"Everything is up to date.{again}")
    if roots:
        output.say()
        failures.present(roots, with_logs=True)
