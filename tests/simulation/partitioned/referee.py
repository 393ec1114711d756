"""The properties that hold for each partition at every moment, and whenever all is quiet."""

from scheduler.core.reasons import explain
from tests.simulation.disk import TORN
from tests.simulation.judge import Judge
from tests.simulation.partitioned.commands import found
from tests.simulation.partitioned.truth import PartitionTruth
from tests.simulation.watcher import DELAY_S


class PartitionReferee(Judge):
    def __init__(self, world, judged):
        super().__init__(world, judged, PartitionTruth(world))
        #: The commands that read a change before the scheduler had seen it, and so may repeat.
        self._early = set()

    def committed(self):
        if self._world.leader.board.autonomous:
            self.truth.crontab.hear(self._world.now)

    def starting(self, command):
        world, truth, key, name = self._world, self.truth, command.run.key, command.name
        edits = found(world.edited_at, command.patterns).values()
        if any(world.now - at <= DELAY_S for at in edits):
            self._early.add(command)
        else:
            gaps = truth.gaps(key)
            self.require(not gaps, "windows are whole", f"{name} ran without {gaps}")
        self.require(len(world.running) < world.slots, "slots and pools", f"no slot for {name}")
        self.require(not truth.is_paused(key), "pauses hold", f"{name} started")
        self.require(not truth.is_blocked(key), "failure holds", f"{name} is blocked")
        self.require(TORN not in command.read.values(), "no torn reads", f"{name}: {command.read}")
        for other in filter(command.collides_with, world.running):
            self.require(False, "no torn reads", f"{name} ran beside {other.name}")
        if command.is_on_the_clock:
            self.require(truth.crontab.spend(key), "only owed times run", f"{name} owed nothing")
            truth.tries[key] = 0
        else:
            self._check_cause(command)

    def at_quiet(self):
        world, truth = self._world, self.truth
        if not world.leader:
            return
        self.require(not truth.requests, "requests are answered", truth.requests)
        self._check_restart_agrees()
        if not world.leader.board.autonomous:
            return
        for key, count in truth.crontab.owed.items():
            is_left = count > 0 and key not in truth.crontab.optional and truth.is_free(key)
            self.require(not is_left, "owed times run", f"{truth.label(key)} still owes {count}")
        for key in truth.called_for():
            follows = key.partition or truth.job(key).rule != "cron"
            stale = truth.stale_inputs(key) if follows and key not in truth.failure else ()
            is_left = stale and truth.is_free(key)
            self.require(not is_left, "converges", f"{truth.label(key)} has not read {stale}")

    def _check_cause(self, command):
        truth, key, name = self.truth, command.run.key, command.name
        failed = truth.failure.get(key)
        last = failed or truth.success.get(key)
        if truth.has_open_request:
            truth.tries[key] = 0
        elif not last:
            is_made = command.job.rule != "cron" and truth.takes(key)
            self.require(is_made, "data makes only its own tasks", f"nothing called for {name}")
        else:
            reacts = key.partition or command.job.rule != "cron"
            has_cause = reacts and (last in self._early or truth.changed_since(last))
            truth.tries[key] = 0 if has_cause or not failed else truth.tries[key] + 1
            self.require(has_cause or failed, "stops early", f"{name} ran with nothing new")
            self.require(truth.tries[key] <= command.job.retries, "failure holds", f"{name} loops")

    def _check_restart_agrees(self):
        world, board = self._world, self._world.leader.board
        fresh = world.store.load_board(world.slots, board.autonomous)
        fresh.advance(world.now)
        for rule, each in (("goes quiet", board), ("a restart agrees", fresh)):
            for task in (task for task in each.tasks.values() if task.decision.busy):
                self.require(False, rule, f"{task.label}: {explain(task, each.queue, world.now)}")
        for key, task in board.tasks.items():
            if task.standing == "open":
                anew = fresh.tasks.get(key)
                states = [t and type(t.decision).__name__ for t in (task, anew)]
                self.require(len(set(states)) == 1, "a restart agrees", f"{task.label}: {states}")
