"""How a failure is shown: what went wrong, whom it holds up, and the way out."""

from collections.abc import Sequence

import click

from scheduler.cli import output
from scheduler.core.units import counted, listed, printable
from scheduler.operations.states import RootFailure

#: Beyond these, failures are shown without their logs.
_MOST_LOGS = 5
_LONGEST_LINE = 300


def present(failures: Sequence[RootFailure], *, with_logs: bool) -> None:
    for position, failure in enumerate(failures):
        title = output.coloured("failed", output.bold(f"{failure.job} failed"))
        output.say(
            f"{title} (run {failure.run}, owner {printable(failure.owner)}): {failure.error}"
        )
        if with_logs and position < _MOST_LOGS:
            output.lines(f"  | {_plain(line)}" for line in failure.log)
        if failure.blocks:
            count = sum(map(len, failure.blocks.values()))
            output.say(f"  It blocks {counted(count, 'job')}:")
        for owner, jobs in sorted(failure.blocks.items()):
            output.say(f"    {listed(jobs, most=8)} (owner {printable(owner)})")
        if len(failures) == 1 or "rerun" not in failure.remedy.split()[:2]:
            output.say(f"  Recover with: {output.bold(failure.remedy)}")
        elif position == len(failures) - 1:
            output.say(f"\nRecover all with: {output.bold('sched rerun --failed')}")
        if position < len(failures) - 1:
            output.say()


def _plain(line: str) -> str:
    shown = click.unstyle(line).rpartition("\r")[2].expandtabs()
    return printable(shown[:_LONGEST_LINE])
