"""What really happened to each partition, from the disk and commands. It never asks the board."""

from collections import Counter, defaultdict

from scheduler.core import requests as r
from scheduler.core.records import TaskKey
from tests.simulation.partitioned.commands import found, label_of, paths_written, patterns_of
from tests.simulation.partitioned.crontab import Crontab
from tests.simulation.partitioned.shapes import REGIONS, days_in, keys_of, shape_of, slice_of


class PartitionTruth:
    def __init__(self, world):
        self._world = world
        #: By task: its last command that succeeded, and any failure since.
        self.success, self.failure = {}, {}
        #: By task: the commands that failed in a row with no new reason to try.
        self.tries = Counter()
        #: The wishes that have not been answered, by request.
        self.requests = {}
        self.crontab = Crontab(self)
        self.jobs, self._writers, self._feeders, self._makers = {}, {}, {}, {}

    def redefined(self):
        """Here a job is only ever added or paused."""
        jobs = {each.job_id: each for each in self._world.jobs.values()}
        added, self.jobs = [item for item in jobs.items() if item[0] not in self.jobs], jobs
        for job_id, definition in added:
            self._feeders = {}
            self.crontab.register(definition, self._world.now)
            for at in keys_of(definition.job).slices():
                self._writers |= dict.fromkeys(
                    paths_written(definition, at), TaskKey(job_id, at.text)
                )

    def job(self, key):
        return self.jobs[key.job_id].job

    def label(self, key):
        return label_of(self.jobs[key.job_id].name, key.partition)

    @property
    def has_open_request(self):
        return any(isinstance(wish, r.Work) for wish in self.requests.values())

    def has_run(self, key):
        return key in self.success or key in self.failure

    def is_paused(self, key):
        definition = self.jobs[key.job_id]
        return definition.paused or key.partition in definition.paused_partitions

    def is_blocked(self, key):
        """By a failure from which a line of tasks that have run leads to it."""
        return self._has_failure_above(key, self.has_run)

    def may_be_blocked(self, key):
        """Like `is_blocked`, but also through tasks that may or may not have come into being."""
        return self._has_failure_above(key, lambda _: True)

    def is_free(self, key):
        """Whether nothing excuses it from running."""
        return not (self.is_paused(key) or self.gaps(key, lenient=True) or self.may_be_blocked(key))

    def gaps(self, key, lenient=False):
        """The members without which it must not run; if `lenient`, all that it may wait for."""
        job, at, files = self.job(key), slice_of(key.partition), self._world.disk.files
        had = self.success[key].read if key in self.success else {}
        gaps = []
        for text in job.reads:
            members = patterns_of(text, at)
            absent = [member for member in members if not found(files, [member])]
            is_own = _is_own(job, text)
            if is_own and not job.allow_partial:
                gaps += absent if self._has_predecessor(key, lenient) else []
            elif is_own or (job.allow_partial and len(absent) < len(members)):
                may_shrink = self.has_open_request and not lenient
                gaps += [] if may_shrink else [gap for gap in absent if found(had, [gap])]
            else:
                gaps += absent
        return gaps

    def takes(self, key):
        """Whether `since` lets data or the clock make it."""
        since, time = self.job(key).since, slice_of(key.partition).time
        return not since or days_in(time)[-1] >= since

    def called_for(self):
        """The tasks that have succeeded, and those whose newest input is there."""
        files = self._world.disk.files
        return dict.fromkeys(
            [*self.success, *(k for j in self.jobs for k in self._made_by(j, files))]
        )

    def stale_inputs(self, key):
        """The files that start it, and hold something other than what its last success read."""
        job, at, files = self.job(key), slice_of(key.partition), self._world.disk.files
        last = self.success.get(key)
        has_expired = last and key.partition and not found(files, last.paths)
        texts = [text for text in job.inputs if shape_of(text).is_keyed or not has_expired]
        present = found(files, [each for text in texts for each in patterns_of(text, at)])
        return [path for path in present if not last or last.read.get(path) != present[path]]

    def changed_since(self, command):
        """Whether an input has changed or come back since the command started."""
        return found(self._world.disk.arrivals, command.triggers) != command.arrivals

    def _made_by(self, job_id, files):
        """The job's tasks that these files bring into being."""
        if job_id not in self._makers:
            self._makers[job_id] = _makers_of(self.jobs[job_id])
        keys = (
            key
            for path, made in self._makers[job_id].items()
            if not path or path in files
            for key in made
        )
        return list(filter(self.takes, keys))

    def _has_predecessor(self, key, lenient):
        at = slice_of(key.partition)
        known = self.success
        if lenient:  # an earlier task may be waiting without ever having run
            known = [
                *known,
                *self.failure,
                *self.crontab.owed,
                *self._made_by(key.job_id, self._world.disk.arrivals),
            ]
        earlier = (slice_of(other.partition) for other in known if other.job_id == key.job_id)
        return any(other.region == at.region and other.time < at.time for other in earlier)

    def _has_failure_above(self, key, passes):
        todo, seen = [key] if self.failure else [], set()
        while todo:
            feeders = self._feeders_of(todo.pop()) - seen
            if not feeders.isdisjoint(self.failure):
                return True
            seen |= feeders
            todo += filter(passes, feeders)
        return False

    def _feeders_of(self, key):
        if key not in self._feeders:
            at = slice_of(key.partition)
            patterns = [each for text in self.job(key).reads for each in patterns_of(text, at)]
            self._feeders[key] = set(found(self._writers, patterns).values())
        return self._feeders[key]


def _is_own(job, text):
    return any(shape_of(text).folder == shape_of(output).folder for output in job.outputs)


def _makers_of(definition):
    """By file: the tasks of which it is the newest input. Those without a time need no file."""
    job, keys, makers = definition.job, keys_of(definition.job), defaultdict(list)
    timed = [s for text in job.inputs if (s := shape_of(text)).grain and not _is_own(job, text)]
    newest = [shape for shape in timed if shape.last == max(other.last for other in timed)]
    for at in keys.slices() if job.rule != "cron" else ():
        paths = (
            shape.path(member._replace(region=region))
            for shape in newest
            for member in shape.members(at)[shape.last - shape.first :]
            for region in ([at.region] if at.region else REGIONS)
        )
        for path in dict.fromkeys(paths) if keys.grain else [""]:
            makers[path].append(TaskKey(definition.job_id, at.text))
    return makers
