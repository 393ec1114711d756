"""The command line: `python -m benchmarks.history DIR`."""

from pathlib import Path

import click

from benchmarks.history import generate
from benchmarks.history.company import FEWEST_JOBS
from benchmarks.tools import forget_callers_settings


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--jobs", type=click.IntRange(min=FEWEST_JOBS), default=2000, help="At the end.")
@click.option("--runs", type=click.IntRange(min=1), default=100_000, help="About this many.")
@click.option("--days", type=click.IntRange(min=2), default=30, help="Up to now.")
@click.option("--seed", default=1, help="Another one gives another company.")
def main(folder: Path, jobs: int, runs: int, days: int, seed: int) -> None:
    """Make a workspace in DIR that looks like a company's warehouse after weeks of use."""
    if folder.exists() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is in use. Name an empty folder.")
    made = generate(folder, jobs=jobs, runs=runs, days=days, seed=seed)
    click.echo(f"{folder}: {jobs:,} jobs and {made:,} runs over {days} days")


if __name__ == "__main__":
    forget_callers_settings()
    main()
