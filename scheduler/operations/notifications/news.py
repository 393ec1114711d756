"""Which events are news: one for each thing that went wrong, however many events it left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scheduler.core.records import TaskKey
from scheduler.store.alarms import ENDS, FAILURES
from scheduler.store.history import Event


class Meaning(NamedTuple):
    #: As subscriptions name it.
    event: str
    #: What follows the name of the job or dataset.
    title: str
    tone: Literal["bad", "good", "plain"] = "plain"
    #: Whether it is also for the owners downstream.
    spreads: bool = False


#: By the kind of event.
MEANINGS = {
    "run.failed": Meaning("failed", "failed", "bad"),
    "run.lost": Meaning("failed", "was lost", "bad"),
    "run.succeeded": Meaning("recovered", "recovered", "good"),
    "run.accepted": Meaning("recovered", "was accepted", "good"),
    "poll.failed": Meaning("failed", "cannot be read", "bad"),
    "poll.recovered": Meaning("recovered", "recovered", "good"),
    "check.failed": Meaning("check-failed", "failed a check", "bad"),
    "check.recovered": Meaning("recovered", "passes a check again", "good"),
    "dataset.accepted": Meaning("recovered", "was accepted", "good"),
    "dataset.late": Meaning("late", "is late", "bad"),
    "dataset.fresh": Meaning("recovered", "is no longer late", "good"),
    "schema.changed": Meaning("schema-changed", "has a new schema"),
    "schema.broken": Meaning("schema-broken", "has a breaking schema change", "bad", spreads=True),
    "dataset.gone": Meaning("schema-broken", "is gone", "bad", spreads=True),
    "incident.opened": Meaning("incident", "has an incident", "bad", spreads=True),
    "incident.resolved": Meaning("incident", "had its incident resolved", "good", spreads=True),
    "announcement.made": Meaning("announcement", "has an announcement", spreads=True),
    "job.registered": Meaning("definition-changed", "was registered"),
    "job.changed": Meaning("definition-changed", "was changed"),
    "job.renamed": Meaning("definition-changed", "was renamed"),
    "job.unregistered": Meaning("definition-changed", "was unregistered"),
    "dataset.set": Meaning("definition-changed", "had its settings changed"),
    "dataset.viewed": Meaning("dataset-viewed", "was viewed"),
}
#: Those that are news, or may be, whatever came before.
KINDS = [kind for kind in MEANINGS if kind not in ENDS]

_CHECKS = ("check.failed", "check.recovered")


class News(NamedTuple):
    event: Event
    #: The checks that failed or recovered with it. It may be the first of them.
    checks: Sequence[Event] = ()

    @property
    def meaning(self) -> Meaning:
        return MEANINGS[self.event.kind]

    @property
    def names(self) -> set[str]:
        """A subscription to any of these events gets it."""
        names = {MEANINGS[each.kind].event for each in (self.event, *self.checks)}
        return names | ({"schema-changed"} if "schema-broken" in names else set())


def news_in(
    events: Sequence[Event], alarms: dict[TaskKey, bool], streams: set[int], retried: set[int]
) -> Iterator[News]:
    """Raises and clears `alarms` on the way. `streams` are ids of jobs, and `retried` of runs."""
    checks: dict[object, list[Event]] = defaultdict(list)
    for event in events:
        if event.kind in _CHECKS:
            checks[_occasion(event)].append(event)
    told = [
        each for each in events if each.kind in _CHECKS or _is_news(each, alarms, streams, retried)
    ]
    # A run that failed speaks for its checks, even by keeping quiet until its last attempt.
    failed = [each for each in events if each.kind in FAILURES]
    spoken_for = {_occasion(e) for e in (*failed, *(e for e in told if e.kind == "run.succeeded"))}
    for event in told:
        occasion = _occasion(event)
        if event.kind not in _CHECKS:
            yield News(event, checks.get(occasion, ()) if event.kind.startswith("run.") else ())
        elif occasion not in spoken_for and event is checks[occasion][0]:
            yield News(event, checks[occasion])


def _occasion(event: Event) -> object:
    """What a run and the checks that came out the same way have in common."""
    is_bad = MEANINGS[event.kind].tone == "bad"
    return (event.run, is_bad) if event.run else (event.dataset, event.partition, event.at, is_bad)


def _is_news(
    event: Event, alarms: dict[TaskKey, bool], streams: set[int], retried: set[int]
) -> bool:
    if not event.kind.startswith("run."):
        return True
    key = TaskKey(event.job_id or 0, event.partition or "")
    is_stream = key.job_id in streams
    if event.kind in ENDS:
        return not is_stream and alarms.pop(key, None) is not None
    if key in alarms if is_stream else event.run in retried:
        return False
    alarms[key] = is_stream
    return True
