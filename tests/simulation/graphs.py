"""Random pipelines. A job reads only what was declared before it, so most draws have no cycle."""

from contextlib import suppress

from scheduler.core.graph import UnsoundError
from tests.simulation.commands import constant, digest, lossy
from tests.simulation.disk import is_uri

POOLS = {"one": 1, "two": 2}
_SOURCES = ("raw/a", "raw/b", "drop/", "kafka://events")
_SHARED = ("shared/", "db://dw/table")


class Pipeline:
    def __init__(self, world, random):
        self._world, self._random = world, random
        self.sources = random.sample(_SOURCES, random.randint(1, 3))
        for source in filter(is_uri, self.sources):
            world.declare(source)
        #: How likely each unusual field is. Plain graphs reach deeper than cluttered ones.
        self._oddness = random.choice([0, 0.1, 0.25])
        self._has_priorities = random.random() < 0.25
        self._outputs = {}
        for _ in range(random.randint(2, 8)):
            self.add_job()

    def add_job(self):
        name = f"j{len(self._outputs)}"
        outputs = [f"out/{name}"]
        if self._is_odd():
            shared = self._random.choice([*_SHARED, f"shared/{name}"])
            outputs = self._random.choice([[shared], [*outputs, shared]])
        self._outputs[name] = outputs
        self.define(name)

    def define(self, name):
        """Draw everything but its outputs afresh."""
        random, outputs = self._random, self._outputs[name]
        earlier = list(self._outputs)[: list(self._outputs).index(name)]
        made = [output for other in earlier for output in self._outputs[other]]
        made += ["shared/"] * any(output.startswith("shared/") for output in made)
        choices = self.sources + made + made[-2:]
        reads = list(dict.fromkeys(random.choices(choices, k=random.choice([1, 1, 2, 2, 3]))))
        uses = [reads.pop()] if len(reads) > 1 and self._is_odd() else []
        does = random.choice([digest] * 5 + [lossy, lossy, constant])
        takes_s = round(random.uniform(0.2, 2), 2)
        with suppress(UnsoundError):
            self._world.job(name, reads, outputs, uses, does, takes_s, **self._fields(outputs))

    def _fields(self, outputs):
        random, fields = self._random, {}
        if self._is_odd():
            fields |= random.choice(
                [{"when": "all"}, {"when": "all", "deadline_s": 3.0}, {"when": "manual"}]
            )
        if self._is_odd():
            fields |= {"retries": random.randint(1, 2), "retry_delay_s": random.choice([0.0, 1.0])}
        if self._is_odd():
            fields["pool"] = random.choice(list(POOLS))
        if self._is_odd() and random.random() < 0.5:
            fields["no_replay"] = True
        if self._is_odd() and not any(is_uri(out) or out.endswith("/") for out in outputs):
            fields["atomic"] = True
        if self._has_priorities:
            fields["priority"] = random.randint(0, 2)
        return fields

    def _is_odd(self):
        return self._random.random() < self._oddness
