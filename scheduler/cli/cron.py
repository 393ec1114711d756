"""Previewing a cron expression."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import click

from scheduler.cli import options, output
from scheduler.core.cron import in_words, parse_cron, parse_zone, times_after
from scheduler.core.errors import RefusedError, at
from scheduler.operations.zones import local_zone

_YEARS = range(1970, 9000)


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
    expression = parse_cron(words[0])
    with at("--timezone"):
        zone = ZoneInfo(local_zone() if timezone is None else parse_zone(timezone))
    with at("--from"):
        after = datetime.now(zone) if start is None else _moment(start, zone)
    instants = islice(times_after(expression, zone.key, after.timestamp()), count)
    times = [datetime.fromtimestamp(instant, zone) for instant in instants]
    if as_json:
        output.json([time.isoformat() for time in times])
        return
    output.say(f"{in_words(expression)} ({zone.key})")
    output.lines(f"  {time:%a %Y-%m-%d %H:%M %z}" for time in times)


def _moment(text: str, zone: ZoneInfo) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise RefusedError(
            f'"{text}" is not a time. Write it like 2027-01-04, "2027-01-04 09:30" or '
            "2027-01-04T09:30+09:00."
        ) from None
    if moment.year not in _YEARS:
        raise RefusedError(f'"{text}" is out of range. Give a year from 1970 to {_YEARS[-1]}.')
    if moment.tzinfo:
        return moment
    # A time that the clocks repeat or skip has two readings. The earlier one hides no run.
    return min((moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)), key=datetime.timestamp)
