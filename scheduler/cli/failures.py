"""How a failure or a hold is shown: what went wrong, whom it holds up, and the way out."""

from collections.abc import Sequence

import click

from scheduler.cli import output
from scheduler.core.units import counted, labelled, listed, printable
from scheduler.operations.reports.states import RootFailure
from scheduler.operations.steering.holding import RootHold

_MOST_SHOWN = 20
_LONGEST_LINE = 300


def present(failures: Sequence[RootFailure], *, with_logs: bool) -> None:
    remedies = {failure.remedy for failure in failures}
    for position, failure in enumerate(failures[:_MOST_SHOWN]):
        if position:
            output.say()
        _present_one(failure, with_logs)
        if not failure.remedy.startswith("sched rerun"):
            output.say(f"  Recover with: {output.bold(failure.remedy)}")
    if len(failures) > _MOST_SHOWN:
        output.say(
            f"\n{len(failures) - _MOST_SHOWN:,} more have failed. See `sched runs --state failed`."
        )
    if reruns := [remedy for remedy in remedies if remedy.startswith("sched rerun")]:
        remedy = output.bold(reruns[0] if len(reruns) == 1 else "sched rerun --failed")
        output.say(
            f"  Recover with: {remedy}" if len(failures) == 1 else f"\nRecover all with: {remedy}"
        )


def present_holds(holds: Sequence[RootHold]) -> None:
    for position, hold in enumerate(holds[:_MOST_SHOWN]):
        if position:
            output.say()
        output.say(f"{output.coloured('blocked', output.bold('Held'))} by {printable(hold.reason)}")
        _present_blocks(hold.blocks)
        output.say(f"  Lift it with: {output.bold(hold.remedy)}")
    if more := holds[_MOST_SHOWN:]:
        output.say(f"\n{counted(len(more), 'more hold')}. See `sched status --state blocked`.")


def _present_one(failure: RootFailure, with_log: bool) -> None:
    title = output.coloured(
        "failed", output.bold(f"{labelled(failure.job, failure.partition)} failed")
    )
    output.say(f"{title} (run {failure.run}, owner {printable(failure.owner)}): {failure.error}")
    if with_log:
        output.lines(f"  | {_plain(line)}" for line in failure.log)
    _present_blocks(failure.blocks)


def _present_blocks(blocks: dict[str, list[str]]) -> None:
    if blocks:
        blocked = [label for labels in blocks.values() for label in labels]
        noun = "task" if any(label.endswith("]") for label in blocked) else "job"
        output.say(f"  It blocks {counted(len(blocked), noun)}:")
    for owner, labels in sorted(blocks.items()):
        output.say(f"    {listed(labels, most=8)} (owner {printable(owner)})")


def _plain(line: str) -> str:
    shown = click.unstyle(line).rpartition("\r")[2].expandtabs()
    return printable(shown[:_LONGEST_LINE])
