"""One seed's story with partitions and cron. Episodes judge what needs a known cause."""

from collections import Counter
from itertools import count
from random import Random

from tests.simulation.partitioned.commands import found, label_of
from tests.simulation.partitioned.graphs import DAYS, FIRST, PLAIN, PartitionPipeline
from tests.simulation.partitioned.shapes import (
    REGIONS,
    Slice,
    keys_of,
    period_of,
    shape_of,
    shifted,
)
from tests.simulation.partitioned.world import DAY_S, PartitionWorld
from tests.simulation.watcher import DELAY_S

_NIGHT_S = 2 * 3600


class PartitionScenario:
    def __init__(self, seed, judged=None):
        self._random = random = Random(seed)
        self.world = PartitionWorld(slots=random.randint(1, 4), judged=judged)
        self.world.note(f"{self.world.slots} slots")
        self._truth, self._require = self.world.referee.truth, self.world.referee.require
        self._pipeline = PartitionPipeline(self.world, random)
        self._contents = map("v{}".format, count())

    def play(self):
        self._fill()
        episodes = [self._chaos] * 3 + [self._nights] * 2
        episodes += [self._late_day, self._expiry, self._backfill, self._recovery]
        episodes += [self._backfill, self._foreground]
        for episode in [*self._random.choices(episodes, k=3), self._repair, self._late_day]:
            self._come_to_rest()
            self.world.note(f"--- {episode.__name__.strip('_')}")
            episode()

    def _fill(self):
        share = self._random.choice([0.4, 0.8, 1])
        self._change(PLAIN)
        for shape in map(shape_of, self._pipeline.sources):
            for path in {shape.path(Slice(d, r)): None for d in DAYS[:-1] for r in REGIONS}:
                if self._random.random() < share:
                    self._change(path)

    def _come_to_rest(self):
        """Most of the time, with as little as possible left on the board."""
        world = self.world
        world.leader_is_doomed = False
        if not world.leader:
            world.restart()
        world.settle()
        self._random.choice([world.tidy, world.tidy, world.restart, world.redefine, lambda: None])()
        self._require(not (started := world.settle()), "a restart agrees", f"{started} started")

    def _late_day(self):
        """The referee sees to it that those which read it run, and no others."""
        self._fix_all()
        path = self._pipeline.source_path(self._random.choice(DAYS))
        self._change(PLAIN if self._random.random() < 0.15 else path)
        self._check_once(self.world.settle(), "once per change")

    def _expiry(self):
        world, random = self.world, self._random
        last_day = random.choice(DAYS)
        old = {p: c for p, c in self._partitions().items() if p.split("/")[1] <= last_day}
        gone = random.sample(list(old), random.randint(0, len(old)))
        if is_down := random.random() < 0.3:
            world.crash()
        for path in gone:
            world.delete(path)
        if is_down:
            world.restart()
        self._require(not (started := world.settle()), "expiry starts nothing", started)
        self._come_to_rest()
        self._late_day()
        for path in gone:
            if not path.startswith("j") and random.random() < 0.5:
                world.write(path, old[path])

    def _backfill(self):
        world, random = self.world, self._random
        self._fix_all()
        days, cap = DAYS[random.randint(0, 3) : random.randint(4, 8)], random.randint(1, 3)
        before = len(world.commands)
        world.backfill(
            *(label_of(FIRST, day) for day in days), force=random.random() < 0.7, slots=cap
        )
        started = world.wait(random.uniform(0, 3))
        if random.random() < 0.5:
            self._check_fresh_data_goes_first()
            return
        random.choice([world.restart, world.redefine, lambda: None])()
        started += world.settle()
        commands = list(world.commands.values())[before:]
        for command in commands:
            beside = [c.name for c in commands if c.started_at <= command.started_at < c.ended_at]
            self._require(len(beside) <= cap, "a backfill keeps to its cap", beside)
        self._check_once(started, "a backfill runs each task once")

    def _check_fresh_data_goes_first(self):
        world, day = self.world, DAYS[-1]
        (key,), before = world.keys(label_of(FIRST, day)), len(world.commands) - len(world.running)
        self._change(f"raw/{day}")
        seen_at, is_free = world.now + DELAY_S, self._truth.is_free(key)
        running = list(world.running)
        world.settle()
        for command in [*running, *list(world.commands.values())[before:]] if is_free else ():
            if command.run.key == key or found({f"{FIRST}/{day}": None}, command.patterns):
                return  # it has started, or has to wait for a reader of its output
            overtook = command.run.replay and command.started_at >= seen_at
            self._require(not overtook, "fresh data goes first", f"{command.name} went ahead")

    def _recovery(self):
        world, truth = self.world, self._truth
        for _ in range(3):
            world.fail(label := self._any_task())
            world.rerun(label)
        self._change(self._pipeline.source_path(self._random.choice(DAYS)))
        self._come_to_rest()
        self._fix_all()
        failed = list(truth.failure)
        request_id = world.rerun(*map(truth.label, failed))
        self._come_to_rest()
        left = [truth.label(key) for key in failed if key in truth.failure and truth.is_free(key)]
        self._require(not left, "one rerun", f"{left} were left behind")
        verdict = world.store.answers[request_id].verdict
        self._require((verdict == "failed") == bool(truth.failure), "one rerun", verdict)

    def _foreground(self):
        """One `run` does all that a scheduler would have done."""
        world = self.world
        self._fix_all()
        world.restart(autonomous=False)
        for _ in range(3):
            self._touch_source()
        self._require(not world.settle(), "foreground waits", "something ran unasked")
        world.run()
        self._check_once(world.settle(), "once per change")
        world.restart()
        left = world.settle()
        has_cron = any(definition.job.cron for definition in world.jobs.values())
        self._require(has_cron or not left, "converges", f"run left {left}")

    def _nights(self):
        """Days go by, with their data on time or late, and the scheduler not always up."""
        world, random = self.world, self._random
        for _ in range(random.randint(2, 4)):
            for shape in map(shape_of, self._pipeline.sources):
                if random.random() < 0.8:
                    self._change(shape.path(Slice(world.today, random.choice(REGIONS))))
            mishaps = [
                self._break,
                self._administer,
                self._crash,
                self._pause_a_cron_job,
                world.tidy,
            ]
            for mishap in random.sample(mishaps, 2):
                mishap()
            # Often to just past 02:00 UTC, when the night's runs are under way.
            days, past_s = random.choice([1, 1, 2]), random.choice([0.5, 2, 600])
            world.wait(days * DAY_S - (world.now - _NIGHT_S) % DAY_S + past_s)

    def _chaos(self):
        world, random = self.world, self._random
        mishaps = [self._touch_source] * 4 + [self._request] * 2
        mishaps += [self._expire, self._break, self._administer, self._crash]
        mishaps += [world.tidy, world.redefine]
        for _ in range(random.randint(3, 20)):
            random.choice(mishaps)()
            world.wait(random.choice([0, 0.03, 0.3, 1, 2, 20]) * random.random())
            if not world.leader and random.random() < 0.5:
                world.restart()

    def _repair(self):
        world = self.world
        self._fix_all()
        for name, definition in world.jobs.items():
            if definition.paused or definition.paused_partitions:
                world.resume(name)
                world.pause_partitions(name)
        world.settle()
        world.rerun(*map(self._truth.label, self._truth.failure))

    def _touch_source(self):
        path = self._pipeline.source_path(self._any_day())
        self._change(PLAIN if self._random.random() < 0.1 else path)

    def _expire(self):
        # The engine fails a run whose output is gone before its end is recorded, so record it.
        self.world.wait(0)
        if self.world.leader and (paths := list(self._partitions())):
            self.world.delete(self._random.choice(paths))

    def _break(self):
        self.world.fail(self._any_task(), self._random.choice([1, 1, 2, float("inf")]))

    def _request(self):
        world, random, label = self.world, self._random, self._any_task()
        random.choice(
            [
                world.run,
                lambda: world.run(random.choice([label, label.partition("[")[0]])),
                lambda: world.withdraw(min(self._truth.requests, default=0)),
                lambda: world.rerun(label, force=random.random() < 0.3),
                lambda: world.backfill(label, self._any_task(), slots=1),
            ]
        )()

    def _administer(self):
        world, name = self.world, self._random.choice(list(self.world.jobs))
        days = () if world.jobs[name].paused_partitions else (self._any_day(),)
        self._random.choice(
            [
                lambda: world.pause(name, not world.jobs[name].paused),
                lambda: world.pause_partitions(name, *days),
                self._pipeline.add_job,
            ]
        )()

    def _pause_a_cron_job(self):
        if nightly := [each for each in self.world.jobs.values() if each.job.cron]:
            definition = self._random.choice(nightly)
            self.world.pause(definition.name, not definition.paused)

    def _crash(self):
        if self.world.leader:
            self.world.crash(mid_turn=self._random.random() < 0.5)
        else:
            self.world.restart()

    def _check_once(self, started, rule):
        repeated = [label for label, times in Counter(started).items() if times > 1]
        self._require(not repeated, rule, f"{repeated} ran more than once")

    def _fix_all(self):
        for label in +self.world.failures:
            self.world.fix(label)

    def _change(self, path):
        self.world.write(path, next(self._contents))

    def _partitions(self):
        return {p: c for p, c in self.world.disk.files.items() if "/" in p and "#" not in p}

    def _any_day(self):
        return self._random.choice([*DAYS, self.world.today, shifted(self.world.today, -1)])

    def _any_task(self):
        definition = self._random.choice(list(self.world.jobs.values()))
        keys = keys_of(definition.job)
        time = period_of(self._any_day(), keys.grain) if keys.grain else ""
        at = Slice(time, self._random.choice(REGIONS) * keys.has_region)
        return label_of(definition.name, at.text)
