"""Printing: colour and wrapped tables on a terminal, plain lines in a pipe."""

import os
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click
import msgspec
from rich.cells import cell_len

from scheduler.core.units import printable

if TYPE_CHECKING:
    from scheduler.store.items import Stamps

#: Rich lays out about 2,000 rows a second. Longer tables are only aligned.
_MOST_WRAPPED_ROWS = 200

COLOURS = {
    **dict.fromkeys(("ok", "succeeded", "passed", "present", "added", "runs"), "green"),
    **dict.fromkeys(("failed", "lost", "unreadable", "gone", "could not run", "removed"), "red"),
    **dict.fromkeys(("blocked", "cancelled"), "magenta"),
    **dict.fromkeys(("running", "queued", "changing", "may run"), "cyan"),
    **dict.fromkeys(
        ("waiting", "outdated", "warned", "missing", "late", "changed", "waits"), "yellow"
    ),
    **dict.fromkeys(("paused", "skipped"), "blue"),
    "warning": "yellow",
    "problem": "red",
}


def is_terminal() -> bool:
    return sys.stdout.isatty()


def say(text: str = "") -> None:
    click.echo(text, color=None if _wants_colour() else False)


def remark(text: str) -> None:
    """Beside the result, so that it stays out of a pipe."""
    click.echo(text, err=True)


def lines(texts: Iterable[str]) -> None:
    if joined := "\n".join(texts):
        say(joined)


def notes(texts: Iterable[str]) -> None:
    lines(f"Note: {printable(text)}" for text in texts)


def json(value: Any, *, compact: bool = False) -> None:
    encoded = msgspec.json.encode(value)
    click.echo(encoded if compact else msgspec.json.format(encoded))


def coloured(state: str, text: str | None = None) -> str:
    return click.style(state if text is None else text, fg=COLOURS.get(state))


def is_in(state: str, reason: str) -> str:
    """As a sentence goes on after a name. A reason that begins with the state continues it."""
    verb = f"{'has' if state == 'failed' else 'is'} {coloured(state)}"
    for opening in (f"It is {state}", state.capitalize()):
        if reason.startswith(opening):
            return verb + reason.removeprefix(opening)
    return f"{verb}. {reason}"


def no_jobs(is_filtered: bool) -> str:
    return "No job matches." if is_filtered else "No jobs yet. Add one with `sched register`."


def bold(text: str) -> str:
    return click.style(text, bold=True)


def when(moment: datetime | None) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M:%S") if moment else ""


def stamps(found: "Stamps | None") -> list[tuple[str, str]]:
    if found is None:
        return []
    return [
        ("created", f"{when(found.created_at)} by {found.created_by}"),
        ("edited", f"{when(found.changed_at)} by {found.changed_by}"),
    ]


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key}={each}" for key, each in value.items()]
    if isinstance(value, list | tuple):
        value = ", ".join(value) or None
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "(none)" if value in (None, "") else printable(str(value))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "") -> None:
    """The column called STATE, if there is one, is coloured. The last one wraps."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    if not cells:
        if empty:
            remark(empty)
        return
    state = next((i for i, header in enumerate(headers) if header in ("STATE", "ACTION")), None)
    if is_terminal() and len(cells) <= _MOST_WRAPPED_ROWS:
        _wrapped(headers, cells, state)
        return
    lines(aligned([headers, *cells], state))


def aligned(rows: Sequence[Sequence[str]], state: int | None = None) -> list[str]:
    """`state` is the position of the column to colour."""
    widths = [min(max(map(cell_len, column)), 60) for column in zip(*rows, strict=True)]

    def line(row: Sequence[str]) -> str:
        padded = [cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True)]
        if state is not None and is_terminal():
            padded[state] = coloured(row[state], padded[state])
        return "  ".join(padded).rstrip()

    return list(map(line, rows))


def facts(pairs: Iterable[tuple[str, Any]]) -> None:
    """Labels and values, leaving out the empty."""
    shown = [(label, value) for label, value in pairs if value not in (None, "", [], (), {})]
    rows = [(printable(label), value_text(value)) for label, value in shown]
    width = max((cell_len(label) for label, _ in rows), default=0)
    lines(f"  {label}{' ' * (width - cell_len(label))}  {text}" for label, text in rows)


def _wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def _wrapped(headers: Sequence[str], cells: Sequence[Sequence[str]], state: int | None) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, header_style="dim")
    # Rich narrows the widest columns first. Sparing more than the names could leave one no room.
    has_short_names = max(cell_len(row[0]) for row in cells) <= 24
    for position, header in enumerate(headers):
        grid.add_column(header, overflow="fold", no_wrap=position == 0 and has_short_names)
    for row in cells:
        styles = [COLOURS.get(cell, "") if i == state else "" for i, cell in enumerate(row)]
        grid.add_row(*map(Text, row, styles))
    Console().print(grid)
