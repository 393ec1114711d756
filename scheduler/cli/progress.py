"""Showing a request's runs as they happen."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scheduler.cli import output
from scheduler.core.units import format_elapsed, labelled, listed
from scheduler.operations.steering.progress import Extent
from scheduler.store.history import Event

if TYPE_CHECKING:
    from rich.live import Live

#: With nothing running for this long, say what is being waited for.
_EXPLAIN_AFTER_S = 3.0


class Progress:
    """`extent` gives the request's as it is now, and `holdup` why none runs."""

    def __init__(
        self, extent: Callable[[], Extent], holdup: Callable[[], str], quiet: bool
    ) -> None:
        self.ended: Counter[str] = Counter()
        self.run_ids: list[int] = []
        self._extent = extent
        self._holdup = holdup
        self._quiet = quiet
        self._job_ids: set[int] = set()
        self._total = 0
        self._backfill: str | None = None
        self._done: set[str] = set()
        self._running: dict[int, str] = {}
        self._began = time.monotonic()
        self._idle_since: float | None = self._began
        self._live: Live | None = None

    @property
    def elapsed(self) -> str:
        return format_elapsed(time.monotonic() - self._began)

    @contextmanager
    def shown(self) -> Iterator[None]:
        if self._quiet or not output.is_terminal():
            yield
            return
        from rich.live import Live

        with Live(transient=True, auto_refresh=False, redirect_stdout=False) as self._live:
            yield
        self._live = None

    def update(self, events: Sequence[Event]) -> None:
        if not self._job_ids:
            extent = self._extent()
            self._job_ids, self._total = set(extent.job_ids), extent.size
            self._backfill = extent.summary if extent.kind == "backfill" else None
        lines = [line for event in events if (line := self._take(event))]
        now = time.monotonic()
        # Until it is taken up there is nothing to explain, and asking would load a second board.
        if lines or self._running or not self._job_ids:
            self._idle_since = now
        elif self._idle_since and now - self._idle_since > _EXPLAIN_AFTER_S and not self._quiet:
            self._idle_since = None
            lines += filter(None, [self._holdup()])
        if self._live:
            self._draw(self._live, lines)
        elif not self._quiet:
            output.lines(lines)

    def _take(self, event: Event) -> str | None:
        subject, _, verb = event.kind.partition(".")
        if subject != "run" or event.run is None:
            return None
        if event.job_id not in self._job_ids:
            return None
        # Fresh data runs the same jobs meanwhile, and is no part of a backfill's progress.
        if self._backfill and event.run not in self._running and self._backfill not in event.text:
            return None
        label = labelled(event.job or "", event.partition)
        if verb == "started":
            self._running[event.run] = label
            return None
        self._running.pop(event.run, None)
        if verb == "deferred":
            return None
        self.run_ids.append(event.run)
        self._done.add(label)
        self._total = max(self._total, len(self._done) + len(self._running))
        self.ended[verb] += 1
        return f"{output.coloured(verb, f'{verb:9}')}  {label}  {event.text}"

    def _draw(self, live: "Live", lines: Sequence[str]) -> None:
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if lines:
            live.console.print(Text.from_ansi("\n".join(lines)), soft_wrap=True)
        running = f"running {listed(self._running.values())}" if self._running else "waiting"
        row = Table.grid(padding=(0, 2))
        row.add_row(
            ProgressBar(max(self._total, 1), len(self._done), width=24),
            Text(f"{len(self._done):,} of up to {self._total:,}  {self.elapsed}", no_wrap=True),
            Text(running, "cyan", no_wrap=True, overflow="ellipsis"),
        )
        live.update(row, refresh=True)
