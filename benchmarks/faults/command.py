"""The command line: `python -m benchmarks faults`."""

import multiprocessing
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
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
@click.option("--faults", type=click.IntRange(min=0), default=340, help="For each set-up.")
@click.option("--jobs", type=click.IntRange(min=20), default=2000, help="The size of the graph.")
@click.option(
    "--set-up", "set_ups", type=click.Choice(list(SET_UPS)), multiple=True, help="Default: all."
)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the evidence in this folder, even of a trial that passes.",
)
def faults(
    seed: int | None, faults: int, jobs: int, set_ups: tuple[str, ...], keep: Path | None
) -> None:
    """Build a graph under faults, on each set-up at once, and judge what came of it."""
    seed = random.randrange(10**6) if seed is None else seed
    folder = Path(tempfile.mkdtemp(prefix=f"sched-faults-{seed}-", dir=keep)).resolve()
    click.echo(f"Seed {seed}, {jobs:,} jobs, in {folder}\n")
    plans = [
        Plan(name, seed, faults, jobs, folder / name) for name in dict.fromkeys(set_ups or SET_UPS)
    ]
    began_s = time.monotonic()
    try:
        with ProcessPoolExecutor(len(plans), multiprocessing.get_context("fork")) as pool:
            results = list(pool.map(carry_out, plans))
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None
    click.echo("\n".join(_tables(results)))
    for result in results:
        for problem in result.problems[:_MOST_SHOWN]:
            click.echo(f"{result.plan.set_up}: {problem}")
    if any(result.problems for result in results):
        raise click.ClickException(f"seed {seed} failed. The evidence is in {folder}.")
    total = sum(result.faults.total() for result in results)
    click.echo(f"Every verdict held after {total:,} faults, in {time.monotonic() - began_s:.0f} s.")
    if not keep:
        shutil.rmtree(folder)


def _tables(results: Sequence[Result]) -> Iterator[str]:
    def table(title: str, labels: Sequence[str], columns: Sequence[Counter[str]]) -> Iterator[str]:
        yield f"| {title} | {' | '.join(result.plan.set_up for result in results)} |"
        yield f"|---|{'--:|' * len(results)}"
        for label in labels:
            yield f"| {label} | {' | '.join(f'{column[label]:,}' for column in columns)} |"
        yield ""

    kinds = [Counter(kind for kind, _ in result.faults.elements()) for result in results]
    yield from table("Fault", sorted(sum(kinds, Counter[str]())), kinds)
    moments = [Counter(moment for _, moment in result.faults.elements()) for result in results]
    yield from table("Moment", ["random", *STEPS], moments)
    work = [Counter({_ENTRIES[what]: r.entries[what] for what in _ENTRIES}) for r in results]
    yield from table("Meanwhile", list(_ENTRIES.values()), work)
