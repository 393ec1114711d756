"""Where the old part of history ends.

Age is measured along the events, and one step between two of them counts for a week at most. So a
clock that jumps years ahead, for a moment or for good, ages the history by a week.
"""

from typing import NamedTuple

from sqlalchemy import Connection, select

from scheduler.core.retention import DAY_S
from scheduler.store import tables as t
from scheduler.store.database import counters_in

LONGEST_STEP_S = 7 * DAY_S

_EVENT = t.events.c


class Cut(NamedTuple):
    """A row is old if both its time and its place in the order say so."""

    at: float
    last_event: int
    #: The last that had been started by then.
    last_run: int


class _Point(NamedTuple):
    id: int
    at: float


def find(
    connection: Connection, age_s: float, now: float, longest_step_s: float = LONGEST_STEP_S
) -> Cut | None:
    """None if nothing is that old. It goes back from now, halving any stretch that needs a look."""
    later, left_s = _Point(counters_in(connection).last_event + 1, now), age_s
    first = _first_between(connection, 0, later.id)
    earlier = [first] if first and age_s < now else []
    while earlier:
        point = earlier[-1]
        step_s = later.at - point.at
        is_plain = 0 <= step_s < min(left_s, longest_step_s)
        if not is_plain and (middle := _middle(connection, point.id, later.id)):
            earlier.append(middle)
            continue
        # Where ids are missing, an earlier pass has pruned, and the time in between did pass.
        left_s -= max(min(step_s, longest_step_s) if later.id == point.id + 1 else step_s, 0)
        if left_s <= 0:
            at = min(point.at - left_s, now - age_s)
            return Cut(at, point.id, _last_run_by(connection, point.id))
        later = earlier.pop()
    return None


def _middle(connection: Connection, low: int, high: int) -> _Point | None:
    """Pruning leaves gaps, so the upper half may be empty."""
    half = (low + high - 1) // 2
    if found := _first_between(connection, half, high):
        return found
    return _middle(connection, low, half + 1) if half > low else None


def _first_between(connection: Connection, low: int, high: int) -> _Point | None:
    query = select(_EVENT.id, _EVENT.at).where(_EVENT.id > low, _EVENT.id < high)
    row = connection.execute(query.order_by(_EVENT.id).limit(1)).first()
    return _Point(*row) if row else None


def _last_run_by(connection: Connection, event_id: int) -> int:
    query = select(_EVENT.run_id).where(_EVENT.id > event_id, _EVENT.kind == "run.started")
    following: int | None = connection.scalar(query.order_by(_EVENT.id).limit(1))
    return following - 1 if following else counters_in(connection).last_run
