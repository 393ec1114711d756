"""The world with a calendar. Here a task is called by its label, such as `clean[2027-01-25]`."""

from collections import Counter
from datetime import UTC, datetime

from msgspec.structs import replace

from scheduler.core import requests as r
from scheduler.core.records import TaskKey
from tests.simulation.partitioned.commands import PartitionCommand
from tests.simulation.partitioned.referee import PartitionReferee
from tests.simulation.store import graph_of
from tests.simulation.world import World

DAY_S = 24 * 3600


class PartitionWorld(World):
    start_s = datetime(2027, 1, 30, 12, tzinfo=UTC).timestamp()
    referee_type, command_type = PartitionReferee, PartitionCommand

    def __init__(self, *args, **kwargs):
        #: When someone other than a command last touched each file.
        self.edited_at = {}
        #: By label: how many of its next runs fail.
        self.failures = Counter()
        super().__init__(*args, **kwargs)

    @property
    def today(self):
        return str(datetime.fromtimestamp(self.now, UTC).date())

    def keys(self, *labels):
        pairs = (label.removesuffix("]").partition("[") for label in labels)
        return tuple(TaskKey(self.jobs[name].job_id, partition) for name, _, partition in pairs)

    def fail(self, label, times=float("inf")):
        self.note(f"{label} will fail {times} times")
        self.failures[label] = times

    def pause_partitions(self, name, *partitions):
        self.note(f"of {name}, pause only {partitions}")
        self._define(self.jobs | {name: replace(self.jobs[name], paused_partitions=partitions)})

    def write(self, path, content):
        self.edited_at[path] = self.now
        super().write(path, content)

    def backfill(self, *labels, force=False, slots=None):
        wish = r.Backfill(self.keys(*labels), force, slots)
        return self._ask(wish, "backfill" + force * " --force", f"--slots {slots}", *labels)

    def tidy(self):
        if self.leader and self.leader.tidy():
            self.note("tidy")

    def redefine(self):
        """Link the same definitions afresh, as when some other job is registered."""
        if self.leader:
            self.note("define again")
            self.leader.board.define(
                self.leader.board.definitions, graph_of(self.leader.board.definitions)
            )

    def _fails(self, command, _program):
        fails = self.failures[command.name] > 0
        self.failures[command.name] -= fails
        return fails
