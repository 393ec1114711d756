"""The properties that hold at every moment, and whenever all is quiet."""

from scheduler.core import requests as r
from scheduler.core.reasons import explain
from tests.simulation.disk import holds, is_uri, overlap
from tests.simulation.judge import Judge
from tests.simulation.truth import Truth
from tests.simulation.watcher import members_of


class Referee(Judge):
    def __init__(self, world, judged):
        super().__init__(world, judged, Truth(world))
        #: The commands that read a change before the scheduler had seen it, and so may repeat.
        self._early = set()
        #: By command: the version that each input had reached at its launch.
        self._at_launch = {}

    def starting(self, command):
        world = self._world
        stored = {name: world.store.dataset(name) for name in command.job.reads}
        self._at_launch[command] = {n: m.version.number for n, m in stored.items() if m.version}
        if any(self._is_unseen(name, memory) for name, memory in stored.items()):
            self._early.add(command)
        if command.job.streaming:
            return
        self._check_room(command)
        self._check_locks(command)
        self._check_whole_files(command)
        self._check_failure_holds(command)
        self._check_cause(command)
        self._check_branches(command)

    def recorded(self, command):
        memory = self._world.store.task(command.run.key)
        for name, number in (memory.failure or memory.success).read.items():
            is_own = overlap([name], command.job.outputs)
            self.require(
                is_own or number <= self._at_launch[command].get(name, 0),
                "read before launch",
                f"{command.name} is credited with version {number} of {name}, made after it began",
            )

    def at_quiet(self):
        world = self._world
        if not world.leader:
            return
        self.require(not self.truth.requests, "requests are answered", self.truth.requests)
        board = world.leader.board
        fresh = world.store.load_board(world.slots, board.autonomous)
        fresh.advance(world.now)
        for key, task in board.tasks.items():
            fresh.tasks[key].recipe = task.recipe
            kept, anew = (explain(b.tasks[key], b.queue, world.now) for b in (board, fresh))
            self.require(not task.decision.busy, "goes quiet", f"{task.name} is stuck: {kept}")
            self.require(kept == anew, "a restart agrees", f"{task.name}: {kept} or {anew}")
        for key in self.truth.tasks if board.autonomous else ():
            self._check_nothing_is_owed(key)
            if self.truth.follows_changes(key):
                self._check_converged(key)

    def _check_nothing_is_owed(self, key):
        truth, disk = self.truth, self._world.disk
        name, job = truth.tasks[key].name, truth.tasks[key].job
        stale = [text for text in truth.stale_inputs(key) if disk.read(text)]
        if not stale or truth.is_stopped(key) or job.no_replay or job.rule == "manual":
            return
        if job.rule == "all" and not job.deadline_s and stale != truth.triggers(key):
            return
        missing = [text for text in job.reads if not disk.read(text)]
        if missing:
            is_excused = not all(map(truth.can_be_rebuilt, missing))
            self.require(is_excused, "rebuilds what is needed", f"{name} lacks {missing}")
        else:
            self.require(False, "converges", f"{name} has not read the present {stale}")

    def _check_converged(self, key):
        """Each job's output follows from its present inputs, so all equal a run from scratch."""
        name, disk = self.truth.tasks[key].name, self._world.disk
        stale = self.truth.stale_inputs(key)
        self.require(not stale, "converges", f"{name} has not read the present {stale}")
        command = self.truth.success.get(key)
        for path in command.paths if command and command.ending == "succeeded" else ():
            is_intact = path in disk.foreign or disk.files[path] == command.result
            self.require(is_intact, "converges", f"{path} is not what {name} made")

    def _check_room(self, command):
        world, pool = self._world, command.job.pool
        others = [other for other in world.running if not other.job.streaming]
        self.require(len(others) < world.slots, "slots and pools", f"no slot for {command.name}")
        if pool:
            is_free = sum(o.job.pool == pool for o in others) < world.store.definitions.pools[pool]
            self.require(is_free, "slots and pools", f"pool {pool} is full for {command.name}")
        self.require(not command.run.definition.paused, "pauses hold", f"{command.name} started")

    def _check_locks(self, command):
        job = command.job
        for other in self._world.running:
            collides = not other.job.streaming and (
                other.run.key == command.run.key
                or overlap(job.reads + job.outputs, other.job.outputs)
                or (not job.atomic and overlap(job.outputs, other.job.reads))
            )
            self.require(not collides, "no torn reads", f"{command.name} ran beside {other.name}")

    def _check_whole_files(self, command):
        if self._world.leader.board.autonomous:
            unfinished = overlap(command.job.reads, self._world.disk.open)
            self.require(not unfinished, "whole files", f"{command.name} read an open file")

    def _check_failure_holds(self, command):
        truth, key = self.truth, command.run.key
        self.require(not truth.is_blocked(key), "failure holds", f"{command.name} is blocked")
        failed = truth.failure.get(key)
        is_repeat = failed and not self._has_cause_since(failed)
        truth.tries[key] = truth.tries[key] + 1 if is_repeat else 0
        allowed = failed.job.retries if failed else 0
        self.require(truth.tries[key] <= allowed, "failure holds", f"{command.name} loops")

    def _check_cause(self, command):
        truth, key = self.truth, command.run.key
        last = truth.success.get(key)
        if last and key not in truth.failure:
            has_cause = self._has_cause_since(last)
            self.require(has_cause, "stops early", f"{command.name} ran with nothing new")
            is_named = command.job.rule != "manual" or truth.has_open_request
            self.require(is_named, "manual waits", f"nobody asked for {command.name}")

    def _has_cause_since(self, command):
        truth = self.truth
        return (
            truth.has_open_request
            or command in self._early
            or truth.changed_since(command)
            or truth.lacks_output(command.run.key)
        )

    def _check_branches(self, command):
        """A join whose branches read different contents of one source says that it is mixed."""
        truth, key = self.truth, command.run.key
        branches = [
            (other, last)
            for other in truth.branches(key)
            if truth.tasks[other].job.rule == "any" and (last := truth.success.get(other))
        ]
        if command.run.mixed or len(set(truth.writers(command.job.reads)) - {key}) < 2:
            return
        seen = {}
        for other, last in branches:
            for name in truth.triggers(other) if last not in self._early else ():
                if last.read.get(name) and not truth.writers([name]):
                    agrees = seen.setdefault(name, last.read[name]) == last.read[name]
                    self.require(agrees, "joins agree", f"{command.name} mixed {name} unmarked")

    def _is_unseen(self, name, memory):
        if is_uri(name):
            notices = (w for w in self.truth.requests.values() if isinstance(w, r.Notify))
            return any(holds(name, text) for notice in notices for text in notice.datasets)
        known = {path: member.digest for path, member in memory.members.items()}
        return known != members_of(self._world.disk, name)
