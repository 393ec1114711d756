"""Random partitioned pipelines. A job reads only what was declared before it, or its own past."""

from functools import partial

from tests.simulation.commands import constant, digest, lossy
from tests.simulation.partitioned.crontab import NIGHTLY
from tests.simulation.partitioned.shapes import CALENDAR, REGIONS, Slice, shape_of

#: A whole week, and the first days of the next week and month.
DAYS = CALENDAR[7:16]
PLAIN = "rates"
#: The job that every pipeline begins with: a day of `raw` in, a day out.
FIRST = "j0"
_WINDOWS = ["{date}"] * 4 + ["{date-1}", "{date-1..date}", "{date-2..date}", "{date-2..date-1}"]


class PartitionPipeline:
    def __init__(self, world, random):
        self._world, self._random = world, random
        self.sources = ["raw/{date}", *random.sample(["more/{date}", "shops/{date}/{region}"], 1)]
        self._has_cron = random.random() < 0.5
        #: What a new job can read.
        self._made = list(self.sources)
        self._add(["raw/{date}"], "/{date}")
        for _ in range(random.randint(1, 5)):
            self.add_job()

    def source_path(self, day):
        at = Slice(day, self._random.choice(REGIONS))
        return shape_of(self._random.choice(self.sources)).path(at)

    def add_job(self):
        kinds = [self._daily] * 5 + [self._gather] * 2
        kinds += [self._running_total, self._total, self._load, self._split, self._by_region]
        self._random.choice(kinds + [self._nightly] * 5 * self._has_cron)()

    def _daily(self, own=(), **fields):
        random = self._random
        days = self._pick(lambda shape: shape.grain == "date", random.choice([1, 1, 2]))
        reads = [text.replace("{date}", random.choice(_WINDOWS)) for text in days]
        keeps_region = "{region}" in days[0] and "cron" not in fields and random.random() < 0.7
        keeps_region &= all("{region}" in text for text in days)
        if random.random() < 0.25:
            extra = self._pick(lambda shape: not shape.is_keyed and shape.folder.isalnum(), 1)
            reads += random.choice([[PLAIN], extra])
        if random.random() < 0.1:
            fields["uses"] = [
                text for text in self._pick(lambda s: s.grain == "date", 1) if text not in days
            ]
        if random.random() < 0.15:
            fields["since"] = random.choice(DAYS)
        keys = "/{date}" + "/{region}" * keeps_region
        reads += [self._name + keys.replace("{date}", offset) for offset in own]
        self._add(reads, keys, allow_partial=random.random() < 0.2, **fields)

    def _running_total(self, **fields):
        self._daily(own=["{date-1}"], **fields)

    def _gather(self):
        keys = self._random.choice(["/{week}", "/{month}"])
        is_partial = self._random.random() < (0.9 if keys == "/{month}" else 0.3)
        self._add(
            self._pick(lambda shape: shape.grain == "date", 1), keys, allow_partial=is_partial
        )

    def _total(self, **fields):
        self._add(self._pick(lambda _: True, self._random.choice([1, 2])), "", **fields)

    def _by_region(self):
        if reads := self._pick(lambda shape: shape.has_region, 1):
            self._add(reads, "/{region}")

    def _load(self):
        table = f"db://dw/{self._name}"
        self._define(self._pick(lambda shape: shape.is_keyed, 1), table, each=True)
        self._made.append(table)

    def _split(self):
        name = self._name
        self._define([PLAIN], f"{name}/")
        self._made.append(name + "/{date}")

    def _nightly(self):
        random = self._random
        fields = {"cron": NIGHTLY, "catchup": random.choice([None, None, "none", "latest", "all"])}
        fields["timezone"] = random.choice(["UTC", "Asia/Seoul", "America/New_York"])
        reacting = [partial(self._daily, when="any"), partial(self._total, when="any")]
        kinds = [self._daily, self._total, partial(self._add, [], "/{date}"), self._running_total]
        random.choice(kinds * 2 + reacting)(**fields)

    @property
    def _name(self):
        return f"j{len(self._world.jobs)}"

    def _pick(self, fits, count):
        choices = [text for text in self._made + self._made[-2:] if fits(shape_of(text))]
        return list(dict.fromkeys(self._random.choices(choices, k=count))) if choices else []

    def _add(self, reads, keys, **fields):
        output = self._name + keys
        self._define(reads, output, **fields)
        self._made.append(output)

    def _define(self, reads, output, **fields):
        random = self._random
        does = random.choice([digest] * 6 + [lossy, constant])
        fields["retries"] = int(random.random() < 0.15)
        takes_s = round(random.uniform(0.2, 2), 2)
        self._world.job(self._name, reads, [output], does=does, takes_s=takes_s, **fields)
