"""One pass of pruning."""

import math
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core.retention import Keeping, format_age
from scheduler.core.units import counted, listed
from scheduler.operations.access import needs
from scheduler.operations.notifications import sorting
from scheduler.operations.openlineage import sending as lineage_sender
from scheduler.operations.pruning.files import FileSweep
from scheduler.operations.pruning.horizon import keeping_of
from scheduler.operations.workspace import Workspace
from scheduler.store.cursors import Backlog
from scheduler.store.history import moment
from scheduler.store.pruning import cuts, sweeping
from scheduler.store.pruning.pruner import Pruner

_NOUNS = {
    "members": "past file",
    "links": "ended edge",
    "views": "noted view",
    "job_states": "job state",
}
_MOST_PROBLEMS = 10


class Pruned(Struct, frozen=True):
    dry_run: bool
    keep_logs: str
    keep_history: str
    #: What is older may go. None where nothing is that old.
    logs_before: datetime | None
    history_before: datetime | None
    #: By kind, how many went.
    removed: dict[str, int]
    #: Of files. The store uses its own freed space again.
    freed_bytes: int
    #: Old runs that stay until their events have been sent.
    undelivered_runs: int
    #: More would go if a silence of over a week were taken at the clock's word.
    doubts_clock: bool
    longest_lock_s: float
    #: The first files that could not be removed.
    problems: list[str]

    @property
    def in_words(self) -> str:
        nouns = {k: _NOUNS.get(k, k.removesuffix("s").replace("_", " ")) for k in self.removed}
        return listed((counted(n, nouns[kind]) for kind, n in self.removed.items()), most=99)


@needs("admin")
def prune(
    workspace: Workspace,
    asked: Keeping | None = None,
    *,
    dry_run: bool = False,
    trust_clock: bool = False,
) -> Pruned:
    pruner, now = Pruner(workspace.store, dry_run=dry_run), workspace.store.clock()
    with workspace.store.read() as connection:
        ages = (asked or Keeping()).over(keeping_of(workspace, connection)).ages
        by_clock = [cuts.find(connection, age_s, now, math.inf) for age_s in ages]
        chosen = by_clock if trust_clock else [cuts.find(connection, age_s, now) for age_s in ages]
        backlogs = list(_backlogs(connection))
    (of_logs, of_history), files = chosen, FileSweep(pruner, workspace.state_dir)
    if of_logs:
        files.sweep(of_logs)
    undelivered = sweeping.sweep(pruner, of_history, backlogs) if of_history else 0
    pruned = Pruned(
        dry_run=dry_run,
        keep_logs=format_age(ages.logs_s),
        keep_history=format_age(ages.history_s),
        logs_before=moment(of_logs.at) if of_logs else None,
        history_before=moment(of_history.at) if of_history else None,
        removed=dict(files.removed + pruner.removed),
        freed_bytes=files.freed_bytes,
        undelivered_runs=undelivered,
        doubts_clock=any(
            plain and plain.last_event > (cut.last_event if cut else 0)
            for plain, cut in zip(by_clock, chosen, strict=True)
        ),
        longest_lock_s=round(pruner.longest_lock_s, 4),
        problems=files.problems[:_MOST_PROBLEMS],
    )
    if not dry_run:
        # Also when nothing went: in an idle workspace, these events witness that time passes.
        with workspace.store.write(workspace.author if asked else None) as tx:
            tx.event("history.pruned", _as_event(pruned))
    return pruned


def _backlogs(connection: Connection) -> Iterator[Backlog]:
    yield from lineage_sender.unsent(connection)
    yield from sorting.unsorted(connection)


def _as_event(pruned: Pruned) -> str:
    text = f"removed {pruned.in_words}" if pruned.removed else "nothing was old enough"
    return (
        f"{text}; some files could not be removed, see `sched prune`" if pruned.problems else text
    )
