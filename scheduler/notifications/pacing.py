"""Keeping a flood of events from becoming a flood of messages.

The first few messages on a topic go at once. Later ones wait ever longer, and then go together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scheduler.core.notifications import Message, Streak
from scheduler.notifications import wording

#: Events that come together are awaited until there is a lull of the first, and at most the second.
SETTLE_S = (1.0, 5.0)

_FIRST_GAP_S = 15.0
LONGEST_GAP_S = 900.0
_LEAST_QUIET_S = 300.0


class _Limit(NamedTuple):
    #: So many go one by one, and without waiting.
    free: int
    longest_gap_s: float


_OF_A_SUBJECT = _Limit(free=3, longest_gap_s=LONGEST_GAP_S)
_OF_AN_EVENT = _Limit(free=10, longest_gap_s=120.0)


class Parcel(NamedTuple):
    letter_ids: list[int]
    message: Message


def ready_at(messages: Iterable[Message], streaks: Mapping[str, Streak], now: float) -> float:
    """Once one may go, all do, so that they stay in order."""
    times, gaps_end, streaks = [], [], _going(streaks, now)
    for message in messages:
        times.append(message.at.timestamp())
        topics = _topics(message).items()
        ends = (s.last_at + _gap_s(s, limit) for t, limit in topics if (s := streaks.get(t)))
        gaps_end.append(max(ends, default=0))
    lull_s, most_s = SETTLE_S
    # A time that is yet to come means that the clock was set back.
    settled_at = min(max(times) + lull_s, min(times) + most_s) if max(times) <= now else now
    return max(settled_at, min(gaps_end))


def after_sending(message: Message, streaks: Mapping[str, Streak], now: float) -> dict[str, Streak]:
    going = _going(streaks, now)
    topics = list(_topics(message).items())
    # One noisy job counts once against its event, or it would hold up the news of other jobs.
    for topic, limit in topics[-1:] if topics and topics[-1][0] in going else topics:
        count = going[topic].count + 1 if topic in going else 1
        is_flood = message.items and topic == topics[-1][0]
        going[topic] = Streak(max(count, limit.free) if is_flood else count, now)
    return going


def parcels(letters: Mapping[int, Message]) -> list[Parcel]:
    """In order. A digest stands where the last of its messages did."""
    sizes = Counter(topic for message in letters.values() for topic in _topics(message))
    groups: dict[str | int, list[int]] = defaultdict(list)
    for letter_id, message in letters.items():
        crowded = (topic for topic, limit in _topics(message).items() if sizes[topic] > limit.free)
        groups[next(crowded, letter_id)].append(letter_id)
    return [
        Parcel(ids, wording.digest([letters[each] for each in ids]) if ids[1:] else letters[ids[0]])
        for ids in sorted(groups.values(), key=max)
    ]


def _going(streaks: Mapping[str, Streak], now: float) -> dict[str, Streak]:
    """Less those that a quiet spell has ended, or that lie ahead since the clock was set back."""
    return {
        topic: streak
        for topic, streak in streaks.items()
        if 0 <= now - streak.last_at < _LEAST_QUIET_S + _gap_s(streak, _limit_of(topic))
    }


def _topics(message: Message) -> dict[str, _Limit]:
    """The wider one first."""
    if not wording.can_be_digested(message.event):
        return {}
    narrower = {f"{message.event} {message.subject}": _OF_A_SUBJECT} if message.subject else {}
    return {message.event: _OF_AN_EVENT, **narrower}


def _limit_of(topic: str) -> _Limit:
    return _OF_A_SUBJECT if " " in topic else _OF_AN_EVENT


def _gap_s(streak: Streak, limit: _Limit) -> float:
    if streak.count < limit.free:
        return 0
    return min(_FIRST_GAP_S * 2.0 ** min(streak.count - limit.free, 20), limit.longest_gap_s)
