"""The command line: `python -m benchmarks [NAME...] [--repeat N]`, or `... faults`."""

import os
import sys
from collections.abc import Callable, Iterator

import click

from benchmarks import (
    backups,
    checks,
    commands,
    dashboard,
    database,
    partitions,
    profile,
    prune,
    queries,
    reaction,
    report,
    round_trips,
    scale,
    search,
    shapes,
    soak,
    sql,
    throughput,
    workers,
)
from benchmarks.tools import BenchmarkError, forget_callers_settings

WORKLOADS: dict[str, Callable[[int, int], Iterator[object]]] = {
    "layered": throughput.layered,
    "chain": throughput.chain,
    "fan": throughput.fan,
    "commands": commands.commands,
    "scale": scale.scale,
    "idle": commands.idle,
    "reaction": reaction.reaction,
    "notify": reaction.notify,
    "shapes": shapes.shapes,
    "soak": soak.soak,
    "trips": round_trips.round_trips,
    "workers": workers.workers,
    "partitions": partitions.partitions,
    "queries": queries.queries,
    "sql": sql.sql,
    "profile": profile.profile,
    "checks": checks.checks,
    "database": database.database,
    "prune": prune.prune,
    "backups": backups.backups,
    "search": search.search,
    "dashboard": dashboard.dashboard,
    "followers": dashboard.followers,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="Trials behind each median.",
)
@click.option(
    "-j",
    "--slots",
    type=click.IntRange(min=1),
    default=max(os.cpu_count() or 1, 4),
    show_default=True,
    help="Commands that each tool may run at once.",
)
def main(names: tuple[str, ...], repeat: int, slots: int) -> None:
    """Time sched against GNU make on the named workloads, or all, and print a Markdown table."""
    try:
        click.echo(f"{report.conditions(repeat, slots)}\n\n{report.HEADER}")
        for name in names or WORKLOADS:
            for row in WORKLOADS[name](repeat, slots):
                click.echo(row)
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    forget_callers_settings()
    if sys.argv[1:2] == ["faults"]:
        from benchmarks.faults.command import faults

        faults(sys.argv[2:], "python -m benchmarks faults")
    main()
