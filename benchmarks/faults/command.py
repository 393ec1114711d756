"""The command line: `python -m benchmarks faults`."""

import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.faults.site import SET_UPS
from benchmarks.faults.steps import STEPS
from benchmarks.faults.trial import Plan, Result, carry_out
from benchmarks.tools import BenchmarkError

_MOST_SHOWN = 20
_ENTRIES = {"began": "commands", "changed": "changes", "accepted": "requests and notifications"}


@click.command(context_settings={"show_default": True})
@click.option("--seed", type=int, help="For the graph, the changes and the faults. Default: any.")
@click.option("--faults", type=click.IntRange(min=1), default=170, help="In each trial.")
@click.option("--jobs", type=click.IntRange(min=20), default=2000, help="The size of the graph.")
@click.option(
    "--set-up", "set_ups", type=click.Choice(list(SET_UPS)), multiple=True, help="Default: all."
)
@click.option(
    "--trials", type=click.IntRange(min=1), default=2, help="For each set-up, with the next seeds."
)
@click.option("--kind", "kinds", multiple=True, help="A kind of fault, such as fill-disk.")
@click.option(
    "--keep",
    type=click.Path(exists=True, file_okay=False),
    help="Keep the evidence in this folder, even if every verdict holds.",
)
def faults(
    seed: int | None,
    faults: int,
    jobs: int,
    set_ups: tuple[str, ...],
    trials: int,
    kinds: tuple[str, ...],
    keep: str | None,
) -> None:
    """Build a graph under faults, and judge what came of it.

    All trials run at once, since each spends much of its time waiting for leases to run out.
    """
    first = random.randrange(10**6) if seed is None else seed
    folder = Path(tempfile.mkdtemp(prefix=f"sched-faults-{first}-", dir=keep)).resolve()
    click.echo(f"Seed {first}, {jobs:,} jobs, in {folder}\n")
    plans = [
        Plan(name, seed, faults, jobs, folder / f"{name}-{seed}", kinds)
        for name in dict.fromkeys(set_ups or SET_UPS)
        for seed in range(first, first + trials)
    ]
    began_s = time.monotonic()
    try:
        results = _side_by_side(plans)
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None
    click.echo("\n".join(_tables(results)))
    if failed := [result for result in results if result.problems]:
        raise click.ClickException("\n".join(line for each in failed for line in _failure(each)))
    total = sum(result.faults.total() for result in results)
    click.echo(f"Every verdict held after {total:,} faults, in {time.monotonic() - began_s:.0f} s.")
    if not keep:
        shutil.rmtree(folder)


def _side_by_side(plans: Sequence[Plan]) -> list[Result]:
    with ProcessPoolExecutor(len(plans), get_context("fork")) as pool:
        return list(pool.map(carry_out, plans))


def _failure(result: Result) -> Iterator[str]:
    plan = result.plan
    yield f"{plan.set_up} failed with seed {plan.seed}. The evidence is in {plan.folder}."
    yield from (f"  {problem}" for problem in result.problems[:_MOST_SHOWN])


def _tables(results: Sequence[Result]) -> Iterator[str]:
    set_ups = dict.fromkeys(result.plan.set_up for result in results)
    counts = {set_up: Counter[str]() for set_up in set_ups}
    for result in results:
        counts[result.plan.set_up].update(chain.from_iterable(result.faults.elements()))
        counts[result.plan.set_up].update({w: result.entries[e] for e, w in _ENTRIES.items()})
    kinds = sorted({kind for result in results for kind, _ in result.faults})
    sections = {"Fault": kinds, "Moment": ["random", *STEPS], "Meanwhile": [*_ENTRIES.values()]}
    for title, labels in sections.items():
        yield f"| {title} | {' | '.join(set_ups)} |\n|---|{'--:|' * len(set_ups)}"
        for label in labels:
            yield f"| {label} | {' | '.join(f'{each[label]:,}' for each in counts.values())} |"
        yield ""
