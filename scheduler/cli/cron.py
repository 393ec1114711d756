"""Previewing a cron expression."""

import click

from scheduler.cli import options, output
from scheduler.core.errors import RefusedError
from scheduler.operations.cron import cron_times


@options.command(
    "cron",
    'sched cron "30 2 * * mon-fri"',
    "sched cron @daily --timezone Asia/Seoul --from 2027-01-01 --count 3",
)
@click.argument("words", nargs=-1, required=True, metavar="EXPR")
@click.option("--timezone", metavar="ZONE", help="An IANA name. Default: this machine's.")
@click.option("--from", "start", metavar="TIME", help="Show the times after this. Default: now.")
@click.option(
    "--count",
    type=click.IntRange(1, 100_000),
    default=5,
    metavar="N",
    help="How many times to show. Default: 5.",
)
@options.as_json
def cron_command(
    words: tuple[str, ...], timezone: str | None, start: str | None, count: int, as_json: bool
) -> None:
    """It needs no workspace. A --from without an offset is in the time zone."""
    if len(words) > 1:
        raise RefusedError(
            'the expression came as several words. Put it in quotes, like "0 2 * * *", '
            "or the shell turns each * into file names."
        )
    in_words, times = cron_times.preview(words[0], timezone, start, count)
    if as_json:
        output.json([time.isoformat() for time in times])
        return
    output.say(in_words)
    output.lines(f"  {time:%a %Y-%m-%d %H:%M %z}" for time in times)
