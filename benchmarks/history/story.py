"""What happens to the company: data arrives, people change jobs, and things break."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from random import Random

from benchmarks.history import words
from benchmarks.history.commands import Commands
from benchmarks.history.company import Company, Domain, Sketch
from benchmarks.history.logs import write_log
from benchmarks.history.playback import Playback
from scheduler.core.records import version_key
from scheduler.core.tasks import Task
from scheduler.operations.definitions import defining
from scheduler.operations.naming import Filter
from scheduler.operations.steering import acting

HOUR_S = 3600
DAY_S = 24 * HOUR_S
_HEARTBEAT_S = 300
#: The most of all runs that the job on the five-minute clock may take.
_HEARTBEAT_SHARE = 0.25
#: The nightly loads and all that follows take these hours, and this share of a day's runs.
_NIGHT_HOURS, _NIGHT_SHARE = (1, 6), 0.5
#: How long before the end each of the failures that still stand begins.
_STANDING_FOR_S = (50 * 60, 3.5 * HOUR_S, 11 * HOUR_S)


class Story:
    def __init__(
        self, company: Company, playback: Playback, random: Random, runs: int, until: float
    ) -> None:
        self._company, self._playback, self._random = company, playback, random
        self._since, self._until, self._runs = playback.now, until, runs
        self._commands = Commands(company.jobs, playback, random, until)
        self._readers = company.readers()
        self._sources = [source for domain in company.domains for source in domain.sources]
        heartbeat_s = min(runs * _HEARTBEAT_SHARE * _HEARTBEAT_S, (until - self._since) * 0.98)
        self._heartbeat_since = until - heartbeat_s
        #: The jobs that have no part in the story yet.
        self._cast = [job for domain in company.domains for job in domain.jobs]
        random.shuffle(self._cast)

    def play(self) -> None:
        self._plan_standing_failures(sparing=self._plan_definitions())
        self._plan_outages()
        self._plan_arrivals()
        self._playback.play(self._until, self._commands.start)
        self._playback.write_files()
        for transcript in self._commands.transcripts:
            write_log(self._playback.workspace.state_dir, transcript)

    def _plan_standing_failures(self, sparing: list[Sketch]) -> None:
        """Of jobs that read a source, so that a write to it is sure to run them."""
        size = len(self._company.jobs)

        def misfit(job: Sketch) -> tuple[bool, bool, int]:
            below = self._below(job)
            owners = {job.owner, *(each.owner for each in below)}
            return not below.isdisjoint(sparing), len(owners) < 3, abs(len(below) - size**0.4)

        candidates = sorted(
            (job for job in self._cast if job.inputs[-1] in self._sources), key=misfit
        )
        standing = _STANDING_FOR_S[: 2 if size < 100 else 3]
        for standing_s, error in zip(standing, words.LASTING_ERRORS, strict=False):
            job = candidates[0]
            below = self._below(job)
            candidates = [
                other
                for other in candidates[1:]
                if other not in below and job not in self._below(other)
            ]
            self._cast = [other for other in self._cast if other is not job and other not in below]
            job.flakiness, job.options["retries"] = 0, "1"
            self._playback.at(self._until - standing_s, partial(self._break, job, error))
            self._playback.at(self._until - standing_s, partial(self._change, job.inputs[-1]))
            if not candidates:
                return

    def _plan_definitions(self) -> list[Sketch]:
        """Returns the jobs that end up paused, which no rerun would recover."""
        company, at = self._company, self._playback.at
        few = 2 if len(company.jobs) < 100 else 4
        paused, added = self._take(few // 2, self._is_leaf), self._take(few, self._is_leaf)
        for job in added:
            at(self._sometime(), partial(self._register, job))
        at(self._heartbeat_since, partial(self._register, company.heartbeat))
        at(self._since, partial(self._found, [*added, company.heartbeat]))
        for job in paused:
            at(self._sometime(0.8), partial(self._pause, job))
        for job in self._take(
            few, lambda job: job.layer > 1 and job.inputs[-1] not in self._sources
        ):
            at(self._sometime(), partial(self._rework, job))
        for job in company.retired:
            at(self._sometime(0.3), partial(self._unregister, job))
        return paused

    def _plan_outages(self) -> None:
        count = round(len(self._company.jobs) ** 0.45)
        for job in self._take(count, lambda job: bool(self._readers[job.output])):
            error = self._random.choice(words.LASTING_ERRORS)
            self._playback.at(self._sometime(latest=0.85), partial(self._break, job, error))
            self._playback.at(self._since, partial(self._look_after, job))

    def _plan_arrivals(self) -> None:
        random, at = self._random, self._playback.at
        hours = [_NIGHT_HOURS[0] + random.uniform(0, 1.2) for _ in self._company.domains]
        for midnight in range(int(self._since // DAY_S) * DAY_S, int(self._until), DAY_S):
            arrivals: list[tuple[float, Callable[[], None]]] = [
                (hour + random.uniform(0, 0.3), partial(self._load, domain))
                for hour, domain in zip(sorted(hours), self._company.domains, strict=True)
            ]
            for feed in self._company.feeds:
                key = version_key(feed, f"{datetime.fromtimestamp(midnight - 1, UTC):%Y-%m-%d}")
                arrivals.append((random.uniform(0.3, 1), partial(self._change, key)))
                if random.random() < 0.12:  # a correction
                    arrivals.append((random.uniform(30, 60), partial(self._change, key)))
            for hour, action in arrivals:
                if self._since < (when := midnight + hour * HOUR_S) < self._until - 600:
                    at(when, action)
        at(self._since + HOUR_S, self._trickle)

    def _take(self, count: int, fits: Callable[[Sketch], bool]) -> list[Sketch]:
        taken = [job for job in self._cast if fits(job)][:count]
        self._cast = [job for job in self._cast if job not in taken]
        return taken

    def _is_leaf(self, job: Sketch) -> bool:
        return not self._readers[job.output] and job.inputs[-1] not in self._sources

    def _below(self, job: Sketch) -> set[Sketch]:
        found, unvisited = set(), [job]
        while unvisited:
            readers = [each for each in self._readers[unvisited.pop().output] if each not in found]
            found.update(readers)
            unvisited += readers
        return found

    def _sometime(self, earliest: float = 0.1, latest: float = 0.95) -> float:
        return self._since + (self._until - self._since) * self._random.uniform(earliest, latest)

    def _task(self, job: Sketch) -> Task:
        (task,) = self._playback.board.wiring.roster_named(job.name).tasks.values()
        return task

    def _found(self, later: list[Sketch]) -> None:
        jobs = {name: job.fields for name, job in self._company.jobs.items() if job not in later}
        sources = {
            source: {"owner": domain.owner, "description": "Exported from the live database."}
            for domain in self._company.domains
            for source in domain.sources
        }
        self._playback.define("data-platform", jobs, sources)
        for source in sources:
            self._change(source)

    def _register(self, job: Sketch) -> None:
        self._playback.define(job.owner, {job.name: job.fields}, {})

    def _rework(self, job: Sketch) -> None:
        hubs = (each.output for each in self._company.domains[0].jobs if each.layer == 0)
        job.inputs = [*job.inputs, *[hub for hub in hubs if hub not in job.inputs][:1]]
        job.options["timeout"] = "2h"
        job.typical_s *= self._random.choice((0.4, 1.8))
        self._register(job)
        self._playback.rerun(job.owner, self._task(job))

    def _pause(self, job: Sketch) -> None:
        with self._playback.acting_as(job.owner) as workspace:
            acting.set_paused(workspace, [job.name], Filter(), (), paused=True)

    def _unregister(self, job: Sketch) -> None:
        if self._task(job).run:
            self._playback.at(self._playback.now + 600, partial(self._unregister, job))
            return
        with self._playback.acting_as(job.owner) as workspace:
            defining.unregister(workspace, [job.name])

    def _break(self, job: Sketch, error: str) -> None:
        self._commands.broken[job.name] = error

    def _look_after(self, job: Sketch) -> None:
        """Its owner looks in every few hours, and mends it once it has failed."""
        task, now = self._task(job), self._playback.now
        has_failed = task.memory.failure and not task.run and task.memory.retry_at is None
        if job.name in self._commands.broken and has_failed:
            del self._commands.broken[job.name]
            self._playback.rerun(job.owner, task)
        elif (then := now + self._random.uniform(0.5, 3) * HOUR_S) < self._until - HOUR_S:
            self._playback.at(then, partial(self._look_after, job))
        else:
            self._commands.broken.pop(job.name, None)

    def _change(self, key: str) -> None:
        self._playback.change(key, self._commands.content())

    def _load(self, domain: Domain) -> None:
        if self._playback.board.last_run_id < self._runs_by(self._playback.now + DAY_S / 2):
            for source in domain.sources:
                if self._random.random() < 0.6:
                    self._change(source)

    def _trickle(self) -> None:
        """Between the nightly loads, single sources change as often as the runs wanted allow."""
        now, random = self._playback.now, self._random
        if self._playback.board.last_run_id < self._runs_by(now):
            # Not of the first domain, whose hubs would set off the whole company.
            self._change(random.choice(random.choice(self._company.domains[1:]).sources))
        mean_s = 2 * (self._until - self._since) / self._runs
        if (then := now + random.expovariate(1 / max(mean_s, 300))) < self._until - 300:
            self._playback.at(then, self._trickle)

    def _runs_by(self, when: float) -> float:
        def beats(at: float) -> float:
            return max(0, at - self._heartbeat_since) / _HEARTBEAT_S

        when, start = min(when, self._until), _busy_days(self._since)
        share = (_busy_days(when) - start) / (_busy_days(self._until) - start)
        return beats(when) + share * (self._runs - beats(self._until))


def _busy_days(at: float) -> float:
    """Time in days, on a clock that runs faster during the nightly loads."""
    days, seconds = divmod(at, DAY_S)
    first, last = _NIGHT_HOURS
    night = min(1, max(0, (seconds / HOUR_S - first) / (last - first)))
    return days + _NIGHT_SHARE * night + (1 - _NIGHT_SHARE) * seconds / DAY_S
