"""`sched profile`."""

from collections.abc import Iterator, Sequence

import click

from scheduler.cli import context, options, output
from scheduler.core.profiles import ColumnProfile, Profile, Value, column_list
from scheduler.core.units import counted, format_elapsed, labelled, printable
from scheduler.server.api import profiles
from scheduler.server.api.parameters import HistoryPaging

_MEASURES = ("NULLS", "DISTINCT", "MIN", "MAX")
_LONGEST_VALUE = 28


@options.command(
    "profile",
    "sched profile raw/orders.csv",
    "sched profile db://dw/sales.orders --columns amount,email:nulls",
    "sched profile 'events/{date}.parquet' --partition 2027-01-04",
    "sched profile raw/orders.csv --history --columns amount",
)
@click.argument("name", metavar="DATASET", shell_complete=options.completing(datasets=True))
@click.option(
    "--columns",
    multiple=True,
    metavar="NAMES",
    help="Like a,b or a:range+distinct,b:nulls. Default: its --profile-columns, or all.",
)
@options.partition
@click.option("--history", is_flag=True, help="Read nothing, and list the profiles that were kept.")
@options.limit(30)
@options.as_json
def profile_command(
    name: str,
    columns: tuple[str, ...],
    partitions: tuple[str, ...],
    history: bool,
    limit: int,
    as_json: bool,
) -> None:
    """It reads the data now, and keeps the result and the schema. It needs no scheduler."""
    if history:
        asked = (HistoryPaging(options.most(limit)), name, tuple(column_list(columns)), partitions)
        kept = context.ask(profiles.profile_history, *asked).items
        (output.json if as_json else _show_history)(kept)
    else:
        taken = context.ask(profiles.profile, name, columns, partitions, in_child=False)
        (output.json if as_json else _show)(taken)


def _show(profile: Profile) -> None:
    name = output.bold(printable(labelled(profile.dataset, profile.partition)))
    output.say(
        f"{name}: {counted(profile.rows or 0, 'row')}, in {format_elapsed(profile.duration_s)}"
    )
    output.table(
        ("COLUMN", "TYPE", *_MEASURES, "SAMPLES"),
        (
            (
                each.name,
                each.type,
                *_measures(each, profile),
                ", ".join(map(_brief, each.samples[:3])),
            )
            for each in profile.columns
        ),
    )
    for note in profile.notes:
        output.remark(f"Note: {printable(note)}")


def _show_history(kept: Sequence[Profile]) -> None:
    has_columns = any(each.columns for each in kept)
    headers = ("WHEN", "BY", "PARTITION", "ROWS", *(("COLUMN", *_MEASURES) * has_columns), "ERROR")

    def rows(profile: Profile) -> Iterator[Sequence[object]]:
        count = None if profile.rows is None else f"{profile.rows:,}"
        start = output.when(profile.at), profile.author or "cron", profile.partition, count
        columns = [(each.name, *_measures(each, profile)) for each in profile.columns]
        for cells in columns or [("",) * (len(headers) - len(start) - 1)]:
            yield *start, *cells, profile.error

    lines = (row for each in kept for row in rows(each))
    output.table(headers, lines, empty="It has no profile yet. Drop --history to take one.")


def _measures(column: ColumnProfile, profile: Profile) -> tuple[str, ...]:
    share = f" ({column.nulls / profile.rows:.1%})" if column.nulls and profile.rows else ""
    distinct = "" if column.distinct is None else f"{column.distinct:,}"
    return f"{column.nulls:,}{share}", distinct, _brief(column.min), _brief(column.max)


def _brief(value: Value | None) -> str:
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
