"""From an event to its message: what, why, whom it hurts, and what clears it."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from msgspec.structs import replace

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.notifications import Message, Share
from scheduler.core.partitions import family_of
from scheduler.core.reasons import command
from scheduler.core.tasks import reach
from scheduler.core.units import labelled, printable
from scheduler.lineage.owners import owners_of
from scheduler.lineage.shapes import Node
from scheduler.notifications.wording import MOST_NAMES
from scheduler.operations import redaction
from scheduler.operations.access import Caller
from scheduler.operations.notifications.news import News
from scheduler.operations.notifications.receivers import Receiver, Subject
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from scheduler.store.history import Event

if TYPE_CHECKING:
    from scheduler.lineage.graph import LineageGraph

_MOST_CHECKS = 10
_LONGEST_REASON = 4000
#: The titles of these say all that their texts do.
_SELF_EVIDENT = ("job.registered", "job.unregistered", "dataset.viewed", "run.succeeded")


class Composer:
    """For the definitions as they are now."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._definitions, self._graph = workspace.definitions_and_graph()
        self.downstream = cache(self._downstream)
        self._subjects = cache(self._subjects_of)
        self._blocked = cache(self._blocked_by)

    def message(self, news: News, receiver: Receiver) -> Message | None:
        """None if it is not for them."""
        event, meaning = news.event, news.meaning
        if not receiver.takes(news.names):
            return None
        subjects = self._subjects(event)
        told = self.downstream(event.dataset) if meaning.spreads and event.dataset else []
        concerned = [share.owner for share in told if share.owner]
        if event.dataset and meaning.tone != "plain" and not subjects[0].owners:
            # Or nobody would hear of trouble with a source that nobody owns.
            concerned += (self._graph.jobs[name].owner for name in self._readers(event.dataset))
        if not receiver.is_about(subjects, concerned):
            return None
        held = self._held(news)
        is_harm = meaning.tone == "bad" and not held
        below = self.downstream(event.dataset) if is_harm and event.dataset else told
        job = self._graph.jobs.get(event.job or "")
        is_stuck = meaning.event == "failed" and job is not None and not job.streaming
        blocked = self._blocked(event.job, event.dataset) if is_stuck or held else []
        name = subjects[0].name if subjects else ""
        label = labelled(name, event.partition)
        by = f", by {event.author}" if event.author and meaning.tone == "plain" else ""
        return Message(
            *(event.id, meaning.event, event.at, printable(f"{label} {meaning.title}{by}")),
            reason=_reason(news, with_details=receiver.subscription.details),
            tone=meaning.tone,
            job=event.job,
            dataset=next((e.dataset for e in (event, *news.checks) if e.dataset), None),
            partition=event.partition,
            run=event.run,
            owner=next((owner for each in subjects[:1] for owner in each.owners), None),
            author=event.author,
            blocked=_theirs_first(blocked, receiver),
            downstream=_theirs_first(below, receiver),
            remedy=_remedy(event, held, is_stuck=is_stuck),
            link=self._link(event),
        )

    def dataset(self, name: str) -> list[Subject]:
        """Itself, and the jobs that write it."""
        return [self._dataset(name), *map(self._job, self._graph.writers.get(name, ()))]

    def _subjects_of(self, event: Event) -> list[Subject]:
        if event.dataset:
            return self.dataset(event.dataset)
        if event.job in self._graph.jobs:
            return [self._job(event.job), *map(self._dataset, self._graph.jobs[event.job].outputs)]
        if not (event.job and event.job_id):
            return []
        with self._workspace.store.read() as connection:
            last = history.definitions(connection, event.job_id)[-1].job
        return [Subject("job", event.job, [last.owner], last.tags)]

    def _job(self, name: str) -> Subject:
        job = self._graph.jobs[name]
        return Subject("job", name, [job.owner], job.tags)

    def _dataset(self, name: str) -> Subject:
        owners = owners_of(name, self._definitions, self._graph)
        if not owners and (imported := self._lineage.listing(Node("dataset", name)).owner):
            owners = [imported]
        tags = self._definitions.datasets.get(name, DatasetSettings()).tags
        return Subject("dataset", name, owners, tags)

    def _held(self, news: News) -> str | None:
        """The dataset that these checks hold, as a command names it. `check run` holds none."""
        event = news.event
        if event.kind != "check.failed" or event.run or event.author:
            return None
        # The text of a lesser check begins with its severity.
        starts = tuple(
            f"check {check.name} {verb} on "
            for check in self._definitions.checks.values()
            if check.dataset == event.dataset and check.is_preventive
            for verb in ("failed", "could not run")
        )
        if not any(each.text.startswith(starts) for each in news.checks):
            return None
        return f"dataset:{event.dataset}" if event.dataset in self._graph.jobs else event.dataset

    def _readers(self, dataset: str) -> set[str]:
        shared = self._graph.overlaps.get(dataset, ())
        return {job for name in shared for job in self._readers_by_name.get(name, ())}

    @cached_property
    def _readers_by_name(self) -> dict[str, list[str]]:
        readers = defaultdict(list)
        for name, job in self._graph.jobs.items():
            for text in job.reads:
                readers[family_of(text)].append(name)
        return readers

    def _blocked_by(self, failed: str | None, held: str | None) -> list[Share]:
        graph = self._graph
        first = graph.downstream.get(failed, []) if failed else self._readers(held or "")
        below = reach(first, graph.downstream.__getitem__)
        jobs = ((name, graph.jobs[name]) for name in sorted(below))
        return _shares((name, job.owner) for name, job in jobs if not job.streaming)

    def _downstream(self, dataset: str) -> list[Share]:
        node = Node("dataset", dataset)
        graph = self._lineage.seen_from(node)
        below = graph.beyond(node)
        ordered = sorted(below, key=lambda each: (each.kind != "job", each.name))
        return _shares((each.name, graph.listing(each).owner) for each in ordered)

    @cached_property
    def _lineage(self) -> "LineageGraph":
        from scheduler.operations.lineage.eras import era_at  # slow to import

        return era_at(self._workspace, None).graph

    def _link(self, event: Event) -> str | None:
        if not self._site:
            return None
        if event.run and event.kind.startswith("run."):
            return f"{self._site}/run?id={event.run}"
        page = "dataset" if event.dataset else "job"
        return f"{self._site}/{page}?{urlencode({'name': event.dataset or event.job}, safe='/:')}"

    @cached_property
    def _site(self) -> str | None:
        with self._workspace.store.read() as connection:
            leader = self._workspace.watcher(connection)
        return self._workspace.settings.url or (leader.url if leader else None)


def _shares(owned: Iterable[tuple[str, str | None]]) -> list[Share]:
    """The largest first."""
    names: dict[str | None, list[str]] = defaultdict(list)
    for name, owner in owned:
        names[owner or None].append(name)
    shares = [Share(owner, len(theirs), theirs[:MOST_NAMES]) for owner, theirs in names.items()]
    return sorted(shares, key=lambda share: -share.count)


def _theirs_first(shares: list[Share], receiver: Receiver) -> list[Share]:
    return sorted(shares, key=lambda share: share.owner not in receiver.subscription.owners)


def _reason(news: News, *, with_details: bool) -> str:
    reader = Caller("", "operator" if with_details else "viewer")
    event = news.event
    if event.kind == "job.changed":
        event = replace(event, text=f"What changed: {event.text}.")
    is_evident = event.kind in _SELF_EVIDENT or event in news.checks
    lines = [] if is_evident else [redaction.event_for(reader, event).text]
    lines += [
        check.text for check in news.checks[:_MOST_CHECKS] if check.text not in "".join(lines)
    ]
    if rest := news.checks[_MOST_CHECKS:]:
        lines.append(f"And {len(rest):,} more checks.")
    return "\n".join(lines)[:_LONGEST_REASON]


def _remedy(event: Event, held: str | None, *, is_stuck: bool) -> str | None:
    partition = f" --partition {shlex.quote(event.partition)}" if event.partition else ""
    if is_stuck:
        return command("rerun", event.job or "") + partition
    if held:
        return command("accept", held) + partition
    if event.kind == "check.failed" and event.dataset:
        return command("check run", event.dataset) + partition
    if event.kind == "incident.opened" and event.dataset:
        return command("incident resolve", event.dataset)
    return None
