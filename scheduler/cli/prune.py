"""`sched prune`."""

import click

from scheduler.cli import context, options, output
from scheduler.core.units import counted, format_size, printable
from scheduler.operations.pruning.passes import Pruned
from scheduler.server.api import pruning


@options.command("prune", "sched prune --dry-run", "sched prune --keep-logs 7d --keep-history 90d")
@click.option("--keep-logs", metavar="AGE", help="Like 7d, or forever. Default: the setting, 30d.")
@click.option("--keep-history", metavar="AGE", help="Likewise. Default: the setting, 400d.")
@click.option("--trust-clock", is_flag=True, help="Count a silence of over a week in full.")
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@options.as_json
def prune_command(
    keep_logs: str | None, keep_history: str | None, trust_clock: bool, dry_run: bool, as_json: bool
) -> None:
    """It happens by itself once a day, is safe while jobs run, and changes nothing about when they
    do. The flags hold for this once.
    """
    pruned = context.ask(pruning.prune, keep_logs, keep_history, dry_run, trust_clock)
    (output.json if as_json else _present)(pruned)
    if pruned.problems:
        raise click.exceptions.Exit(1)


def _present(pruned: Pruned) -> None:
    verb = "Would remove" if pruned.dry_run else "Removed"
    output.say(f"{verb} {pruned.in_words}." if pruned.removed else "Nothing is old enough to go.")
    ages = (
        ("logs", pruned.keep_logs, pruned.logs_before),
        ("history", pruned.keep_history, pruned.history_before),
    )
    output.facts(
        [
            *(
                (what, f"kept {age}" + (f", back to {output.when(cut)}" if cut else ""))
                for what, age, cut in ages
            ),
            ("files freed", format_size(pruned.freed_bytes) if pruned.freed_bytes else None),
        ]
    )
    if pruned.undelivered_runs:
        output.remark(
            f"Kept until their events are sent: {counted(pruned.undelivered_runs, 'run')}."
        )
    if pruned.doubts_clock:
        output.remark(
            "A silence of over a week counts as one week, in case the clock has jumped. "
            "If the clock is right, --trust-clock removes more."
        )
    for problem in pruned.problems:
        output.remark(f"Could not remove {printable(problem)}. Check its rights and its disk.")
