"""One seed's story: a random pipeline goes through a few episodes, and is then repaired.

Some properties can be judged only when the cause of each run is known. An episode that sets up
such a case judges it. All others are the referee's.
"""

from collections import Counter
from itertools import count
from random import Random

from tests.simulation.disk import is_uri
from tests.simulation.graphs import POOLS, Pipeline
from tests.simulation.world import World

#: How many times over the whole pipeline could run while a starving job is given its chance.
_PATIENCE = 6


class Scenario:
    def __init__(self, seed, judged=None):
        self._random = random = Random(seed)
        self.world = World(slots=random.randint(1, 4), pools=POOLS, judged=judged)
        self.world.note(f"{self.world.slots} slots")
        self._truth, self._require = self.world.referee.truth, self.world.referee.require
        self._pipeline = Pipeline(self.world, random)
        self._contents = map("v{}".format, count())

    def play(self):
        for source in self._pipeline.sources:
            self._change(source)
        episodes = [self._chaos] * 4 + [self._one_change, self._rerun] * 2
        episodes += [self._storm, self._foreground]
        for episode in [*self._random.choices(episodes, k=3), self._repair, self._one_change]:
            self.world.settle()
            self.world.note(f"--- {episode.__name__.strip('_')}")
            episode()

    def _one_change(self):
        world, truth = self.world, self._truth
        self._fix_all()
        # A deadline, or a deleted output that is needed, is a second cause further down.
        second_causes = {
            key
            for key, definition in truth.tasks.items()
            if definition.job.deadline_s or truth.lacks_output(key)
        }
        for source in self._some(self._pipeline.sources):
            self._change(source)
        if any(map(is_uri, self._pipeline.sources)):
            world.restart()  # so that files and announcements arrive together
        before = len(world.commands)
        runs = Counter(world.settle())
        for key, definition in truth.tasks.items():
            if second_causes.isdisjoint({key, *truth.above(key)}):
                times = runs[definition.name]
                self._require(times <= 1, "once per change", f"{definition.name} ran {times} times")
        if all(truth.follows_changes(key) for key in truth.tasks) and not second_causes:
            mixed = [c.name for c in list(world.commands.values())[before:] if c.run.mixed]
            self._require(not mixed, "joins agree", f"{mixed} mixed a source that was at rest")

    def _storm(self):
        """Sources change faster than the pipeline runs."""
        world, truth, random = self.world, self._truth, self._random
        self._fix_all()
        round_s = sum(world.programs[name].takes_s for name in world.jobs)
        for source in self._some(self._pipeline.sources):
            period_s = random.uniform(0.15, 1)
            for beat in range(int((_PATIENCE + 1) * round_s / period_s)):
                world.after(beat * period_s, lambda source=source: self._change(source))
        world.wait(round_s)
        due = [key for key in truth.tasks if truth.is_due(key)]
        served = {command.name for command in world.running}
        served.update(world.wait(_PATIENCE * round_s))
        # A higher priority is allowed to starve a lower one.
        if len({definition.job.priority for definition in world.jobs.values()}) == 1:
            starved = [truth.tasks[key].name for key in due if truth.tasks[key].name not in served]
            self._require(not starved, "no starvation", f"{starved} never got to run")

    def _rerun(self):
        world, truth = self.world, self._truth
        name = self._any_job()
        if self._random.random() < 0.7:
            world.fail(name)
            world.rerun(name)
            self._change(self._random.choice(self._pipeline.sources))
            world.settle()
        self._fix_all()
        (key,) = world.keys(name)
        can_start = not (world.jobs[name].paused or truth.is_blocked(key)) and truth.has_inputs(key)
        # In the foreground, nothing but the request can start the descendants.
        autonomous = self._random.random() < 0.5
        if not autonomous:
            world.restart(autonomous=False)
        request_id = world.rerun(name)
        started = world.wait(self._random.uniform(0, 3))
        if self._random.random() < 0.3:
            world.restart(autonomous)
        started += world.settle()
        self._require(name in started or not can_start, "one rerun", f"{name} did not run")
        self._check_recovered(key, started, world.store.answers[request_id])
        if not autonomous:
            world.restart()

    def _check_recovered(self, root, started, answer):
        truth = self._truth
        for key in truth.below(root):
            name, job = truth.tasks[key].name, truth.tasks[key].job
            if job.rule == "manual":
                self._require(name not in started, "one rerun", f"it started {name}")
            elif not (job.no_replay or truth.tasks[key].paused or truth.is_blocked(key)):
                is_behind = key in truth.failure or truth.stale_inputs(key)
                is_left = is_behind and truth.has_inputs(key)
                self._require(not is_left, "one rerun", f"{name} was left behind")
        chain = [root, *truth.below(root)]
        is_broken = any(key in truth.failure or truth.is_blocked(key) for key in chain)
        self._require(not is_broken or answer.verdict == "failed", "one rerun", answer)

    def _chaos(self, autonomous=True):
        world, random = self.world, self._random
        mishaps = [self._touch_source] * 3 + [self._request] * 2
        mishaps += [self._tamper, self._break, self._administer, lambda: self._crash(autonomous)]
        for _ in range(random.randint(3, 20)):
            random.choice(mishaps)()
            world.wait(random.choice([0, 0.03, 0.3, 1, 2]) * random.random())
            if not world.leader and random.random() < 0.5:
                world.restart(autonomous)
        world.settle()
        if not world.leader:
            world.restart(autonomous)
        world.leader_is_doomed = False

    def _foreground(self):
        world, truth = self.world, self._truth
        world.restart(autonomous=False)
        self._chaos(autonomous=False)
        world.settle()
        self._fix_all()
        self._change(self._random.choice(self._pipeline.sources))
        self._require(not world.settle(), "foreground waits", "something ran unasked")
        world.run()
        world.settle()
        for key in filter(truth.follows_changes, truth.tasks):
            stale = truth.stale_inputs(key)
            self._require(not stale, "converges", f"run left {truth.tasks[key].name} at {stale}")
        world.restart()

    def _repair(self):
        world = self.world
        self._fix_all()
        for name in [name for name, definition in world.jobs.items() if definition.paused]:
            world.resume(name)
        for source in self._pipeline.sources:
            self._change(source)
        world.settle()
        world.run(*world.jobs)

    def _touch_source(self):
        world, random = self.world, self._random
        source = random.choice(self._pipeline.sources)
        path, draw = self._path_in(source), random.random()
        if is_uri(source) or draw < 0.5:
            self._change(source)
        elif path in world.disk.open:
            return
        elif draw < 0.75:
            world.write(path, next(self._contents), takes_s=random.uniform(0.1, 3))
        else:
            world.write(path, world.disk.files.get(path) if draw < 0.9 else None)

    def _tamper(self):
        paths = [path for path in self.world.disk.files if path.startswith(("out/", "shared/"))]
        # The engine fails a run whose output is gone before its end is recorded, so record it.
        self.world.wait(0)
        if paths and self.world.leader:
            content = self._random.choice([None, next(self._contents)])
            self.world.write(self._random.choice(paths), content)

    def _break(self):
        self.world.fail(self._any_job(), self._random.choice([1, 1, 2, float("inf")]))

    def _request(self):
        world, name = self.world, self._any_job()
        self._random.choice(
            [
                world.run,
                lambda: world.run(name),
                lambda: world.rerun(name, force=self._random.random() < 0.3),
                lambda: world.cancel(name),
                lambda: world.accept(name),
                lambda: world.withdraw(min(self._truth.requests, default=0)),
            ]
        )()

    def _administer(self):
        world, name = self.world, self._any_job()
        self._random.choice(
            [
                lambda: world.pause(name, not world.jobs[name].paused),
                lambda: self._pipeline.define(name),
                lambda: self._unregister(name),
                self._pipeline.add_job,
            ]
        )()

    def _unregister(self, name):
        # Nothing could ever show what a failed run had left in a table.
        jobs = self.world.jobs
        if len(jobs) > 1 and not any(map(is_uri, jobs[name].job.outputs)):
            self.world.unregister(name)

    def _crash(self, autonomous):
        if self.world.leader:
            self.world.crash(mid_turn=self._random.random() < 0.5)
        else:
            self.world.restart(autonomous)

    def _fix_all(self):
        for name, program in self.world.programs.items():
            if program.failures:
                self.world.fix(name)

    def _change(self, source):
        if (path := self._path_in(source)) not in self.world.disk.open:
            self.world.write(path, next(self._contents))

    def _path_in(self, source):
        return source + self._random.choice("xy") if source.endswith("/") else source

    def _any_job(self):
        return self._random.choice(list(self.world.jobs))

    def _some(self, items):
        return self._random.sample(items, self._random.randint(1, len(items)))
