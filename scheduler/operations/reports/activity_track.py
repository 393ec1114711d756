"""Finding one's way in history: when much happened, and when anything last or next did."""

import math
import time
from bisect import bisect_right
from datetime import datetime
from itertools import groupby

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.units import listed
from scheduler.operations.access import needs
from scheduler.operations.lineage.eras import Eras, eras_of
from scheduler.operations.lineage.pictures import GROWTH, View, picture
from scheduler.operations.naming import plain_job_name
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import past_activity
from scheduler.store.history import moment
from scheduler.store.past_definitions import Change
from scheduler.store.past_runs import Ids

#: Browsers count in milliseconds, so changes that are closer than that are one step.
_STEP_S = 0.001
#: All of history begins a little before its first change, so that the slider can get before that.
_LEAD_IN = 0.01


class Steps(Struct, frozen=True):
    previous: datetime | None
    next: datetime | None


class Redefinition(Struct, frozen=True):
    """The changes of definitions in one stretch."""

    #: When the last of them was made.
    at: datetime
    text: str


class Activity(Struct, frozen=True):
    #: When the first job was registered, or the first imported lineage seen.
    begins: datetime | None
    start: datetime
    end: datetime
    #: For each stretch. Over thousands of runs of the whole graph, these are estimates.
    runs: list[int]
    failures: list[int]
    changes: list[Redefinition]
    #: Earlier runs have been pruned, so their counts fall short and their states cannot be shown.
    pruned_before: datetime | None


@needs("viewer")
def steps(workspace: Workspace, view: View | None, at: datetime | None) -> Steps:
    jobs = picture(workspace, view, at).jobs
    times = [change.at for change in _changes(workspace, view)]
    after = at.timestamp() if at else time.time()
    before = after - _STEP_S
    with workspace.store.read() as connection:
        last = past_activity.last_change(connection, jobs, before)
        coming = past_activity.next_change(connection, jobs, after)
    whole_from = horizon.whole_from(workspace)
    earlier = (
        t for t in (last, *times[: bisect_right(times, before)][-1:]) if t and t >= whole_from
    )
    later = filter(None, [coming, *times[bisect_right(times, after) :][:1]])
    return Steps(
        max(map(_just_after, earlier), default=None), min(map(_just_after, later), default=None)
    )


@needs("viewer")
def activity(
    workspace: Workspace,
    view: View | None,
    start: datetime | None,
    end: datetime | None,
    stretches: int,
) -> Activity:
    eras = eras_of(workspace)
    last = end.timestamp() if end else time.time()
    begins = min([*eras.times[:1], last - 1])
    whole_from = horizon.whole_from(workspace)
    lead_in = begins - _LEAD_IN * (last - begins)
    earliest = max(lead_in, min(_just_after(whole_from).timestamp(), last - 2 * _STEP_S))
    first = start.timestamp() if start else earliest
    if last - first < _STEP_S:
        raise RefusedError("from is not before to. Give a range of a millisecond or more.")
    ids = _job_ids(workspace, view, eras)
    with workspace.store.read() as connection:
        runs = past_activity.runs_over(connection, ids, first, last, stretches)
        failures = past_activity.failures_over(connection, ids, first, last, stretches)
    changes = [change for change in _changes(workspace, view) if first <= change.at <= last]
    grouped = groupby(changes, lambda change: (change.at - first) * stretches // (last - first))
    marks = [_redefinition(list(group)) for _, group in grouped]
    origin = _just_after(eras.times[0]) if eras.times else None
    pruned_before = moment(whole_from) if whole_from else None
    return Activity(origin, moment(first), moment(last), runs, failures, marks, pruned_before)


def _changes(workspace: Workspace, view: View | None) -> list[Change]:
    """Of the thousands that a query log brings, only those of what is in view now."""
    every = eras_of(workspace).changes
    nodes = picture(workspace, view, None).drawing.nodes if view else []
    names = {node.of.partition(":")[2] if node.of else node.name for node in nodes}
    return [each for each in every if not names or each.verb not in GROWTH or each.name in names]


def _job_ids(workspace: Workspace, view: View | None, eras: Eras) -> Ids:
    """Those in view now, or for a name that has left the graph, when it was last there."""
    seen = picture(workspace, view, None)
    if view and not seen.drawing.nodes:
        name = plain_job_name(view.name)
        for left in [change.at for change in eras.changes if change.name == name][-1:]:
            seen = picture(workspace, view, moment(left - _STEP_S))
    return seen.jobs.ids


def _redefinition(changes: list[Change]) -> Redefinition:
    names: dict[str, dict[str, None]] = {}
    for change in changes:
        names.setdefault(change.verb, {})[change.name] = None
    text = "; ".join(f"{listed(each, 2)} {verb}" for verb, each in names.items())
    return Redefinition(_just_after(changes[-1].at), text)


def _just_after(seconds: float) -> datetime:
    """The first whole millisecond at which something that happened then is to be seen."""
    ms = math.floor(seconds * 1000)
    return moment((ms if ms / 1000 >= seconds else ms + 1) / 1000)
