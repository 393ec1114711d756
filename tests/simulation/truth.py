"""What really happened, worked out from the disk and the commands. It never asks the board."""

from collections import Counter

from scheduler.core import requests as r
from scheduler.core.records import TaskKey
from tests.simulation.commands import paths_written
from tests.simulation.disk import holds, overlap


class Truth:
    def __init__(self, world):
        self._world = world
        #: By task: its last command that succeeded or was accepted, and any failure since.
        self.success, self.failure = {}, {}
        #: By task: the commands that failed in a row with no new reason to try.
        self.tries = Counter()
        #: The wishes that have not been answered, by request.
        self.requests = {}
        self.tasks = {}
        self._above = {}

    def redefined(self):
        self.tasks = {TaskKey(each.job_id): each for each in self._world.jobs.values()}
        self._above = {}

    def triggers(self, key):
        job = self.tasks[key].job
        return [name for name in job.inputs if not any(holds(out, name) for out in job.outputs)]

    def writers(self, names):
        tasks = self.tasks.items()
        return [k for k, d in tasks if not d.job.streaming and overlap(names, d.job.outputs)]

    def above(self, key):
        if key not in self._above:
            direct = self._feeders(key, self.tasks[key].job.reads)
            self._above[key] = direct.union(*map(self.above, direct))
        return self._above[key]

    def branches(self, key, through_uses=True):
        """The tasks that it reads from, and those whose changes reach them."""
        job = self.tasks[key].job
        direct = self._feeders(key, job.reads if through_uses else job.inputs)
        return direct.union(*(self.branches(other, through_uses=False) for other in direct))

    def below(self, key):
        return [other for other in self.tasks if key in self.above(other)]

    def is_blocked(self, key):
        return not self.above(key).isdisjoint(self.failure)

    def has_inputs(self, key):
        job, disk = self.tasks[key].job, self._world.disk
        return all(disk.read(name) for name in job.reads)

    def is_stopped(self, key):
        return self.tasks[key].paused or key in self.failure or self.is_blocked(key)

    def is_free(self, key):
        """Whether nothing excuses it from running."""
        is_batch = not self.tasks[key].job.streaming
        return is_batch and not self.is_stopped(key) and self.has_inputs(key)

    def can_be_rebuilt(self, name):
        return not name.endswith("/") and any(
            self.is_free(key) and self.triggers(key) and self.tasks[key].job.rule != "manual"
            for key, made in self.success.items()
            if key in self.tasks and name in made.paths and made.ending == "succeeded"
        )

    def follows_changes(self, key):
        job = self.tasks[key].job
        return job.rule == "any" and not job.no_replay and self.is_free(key)

    def stale_inputs(self, key):
        """The inputs that hold something other than what its last success read."""
        read = self.success[key].read if key in self.success else {}
        own, disk = paths_written(self.tasks[key]), self._world.disk
        return [name for name in self.triggers(key) if disk.read(name, own) != read.get(name)]

    def is_due(self, key):
        """Whether it is behind on an input that is not in the middle of being written."""
        being_written = [path for command in self._world.running for path in command.paths]
        stale = self.stale_inputs(key) if self.follows_changes(key) else ()
        return any(not overlap([name], being_written) for name in stale)

    def changed_since(self, command):
        """Whether an input has changed since the command started, if only to change back."""
        disk = self._world.disk
        is_edited = overlap(command.job.inputs, disk.foreign.intersection(command.paths))
        return is_edited or any(
            disk.revision(name, command.paths) != command.revisions.get(name)
            for name in self.triggers(command.run.key)
        )

    def lacks_output(self, key):
        return overlap(self.tasks[key].job.outputs, self._world.disk.deleted)

    @property
    def has_open_request(self):
        return any(isinstance(wish, r.Work) for wish in self.requests.values())

    def _feeders(self, key, names):
        outputs = self.tasks[key].job.outputs
        foreign = [name for name in names if not any(holds(output, name) for output in outputs)]
        return set(self.writers(foreign)) - {key}
