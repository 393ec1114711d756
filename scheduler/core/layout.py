"""How a job is partitioned: its keys, what each of its tasks reads, and which read a partition."""

from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from scheduler.core import names, periods
from scheduler.core.definitions import Job
from scheduler.core.errors import RefusedError
from scheduler.core.names import Kind, Name
from scheduler.core.partitions import Partition, Template, parse_partition, template_of
from scheduler.core.periods import Grain
from scheduler.core.records import Run


class Layout:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.zone: tzinfo = ZoneInfo(job.timezone) if job.timezone else UTC
        self.outputs = [template for text in job.outputs if (template := template_of(text))]
        self.inputs = [template for text in job.inputs if (template := template_of(text))]
        keyed = self.outputs + (self.inputs if job.each or not job.outputs else [])
        self.grains = {grain for template in keyed for grain in template.grains}
        self.grain = min(self.grains, default=None)
        self.free = tuple(sorted({key for template in keyed for key in template.free}))
        self.since = periods.try_parse(job.since) if job.since else None
        others = [template for template in self.inputs if not self.is_own(template)]
        newest = max((template.last for template in others if template.grain), default=0)
        #: The inputs whose partitions bring tasks into being. Those that look back only join in.
        self.creators = [t for t in others if not t.grain or t.last == newest]

    @property
    def is_partitioned(self) -> bool:
        return bool(self.grain or self.free)

    def is_own(self, template: Template) -> bool:
        return any(template.family == output.family for output in self.outputs)

    def is_shared(self, output: str) -> bool:
        """Whether several of its tasks write that, since it lacks some of their keys."""
        template = template_of(output)
        keys = (template.grain, template.free) if template else (None, ())
        return keys != (self.grain, self.free)

    def fits(self, partition: Partition) -> bool:
        """Whether that names one of its tasks."""
        return partition.keys == (self.grain, self.free)

    def fitting(self, partitions: Iterable[str]) -> list[str]:
        """Those that name its tasks. Others are from when it had other keys."""
        keys = (self.grain, self.free)
        return [text for text in partitions if _keys_in(text) == keys]

    def takes(self, partition: Partition) -> bool:
        """Whether data or the clock may make this task, rather than only a backfill."""
        return not (self.since and partition.period and partition.period.end <= self.since.start)

    def slices(self, template: Template, task: Partition) -> list[Partition]:
        """What a task reads or writes of a dataset, oldest first. Keys left open are gathered."""
        free = task.free_among(template.free)
        if not (template.grain and task.period):
            return [Partition(None, free)]
        covered = task.period.within(template.grain, self.zone)
        first = covered[0].shifted(template.first, self.zone)
        last = covered[-1].shifted(template.last, self.zone)
        found = [first] if first == last else periods.span(first, last, template.grain, self.zone)
        return [Partition(period, free) for period in found]

    def readers(self, template: Template, read: Partition) -> Iterator[tuple[Partition, bool]]:
        """The keys of the tasks that read a partition, and whether it brings each into being."""
        free, creates = read.free_among(self.free), template in self.creators
        if not (self.grain and read.period):
            yield Partition(None, free), creates
            return
        for offset in range(template.first, template.last + 1):
            for period in read.period.shifted(-offset, self.zone).within(self.grain, self.zone):
                yield Partition(period, free), creates and offset == template.last

    def names(self, text: str, task: Partition, root: str) -> list[Name]:
        """What a declared name stands for in one task."""
        if not (template := template_of(text)):
            return [names.parse(text, root)]
        return [template.name_of(part, root) for part in self.slices(template, task)]

    def check(self, root: str) -> None:
        """Refuse keys that cannot work together."""
        job = self._job
        if job.each and not self.inputs:
            raise RefusedError("each needs an input with a key. Write one like inbox/{file}.csv.")
        if job.streaming and self.is_partitioned:
            raise RefusedError("a streaming job has no partitions. Declare the whole dataset.")
        if self.since and not self.grain:
            raise RefusedError("since needs a time key, like {date}. Write all, or drop it.")
        for text in job.outputs:
            self._check_output(text, names.parse(text, root))
        for template in filter(None, map(template_of, job.reads)):
            self._check_input(template, root)

    def _check_output(self, text: str, name: Name) -> None:
        template = template_of(text)
        if template and (template.first or template.last):
            raise RefusedError(f"the output {text} has an offset. Put that on the inputs instead.")
        is_replaced = self._job.atomic or (name.kind is Kind.FILE and not self._job.each)
        if is_replaced and self.is_shared(text):
            raise RefusedError(
                f"every partition would overwrite {text}. Give it all of the job's keys"
                + (", or turn atomic off." if self._job.atomic else ", or make it a folder.")
            )

    def _check_input(self, template: Template, root: str) -> None:
        if (template.first or template.last) and not self.grain:
            raise RefusedError(
                f"{template.text} is relative to a time, but the job has none. "
                "Put a time key in an output, or drop the offset."
            )
        if self.is_own(template):
            if template.last > 0:
                raise RefusedError(f"{template.text} is its own future. Read only earlier ones.")
            return
        name = names.parse(template.text, root)
        for text in self._job.outputs if template.free else ():
            output = names.parse(text, root)
            if output.overlaps(name) and not output.contains(name):
                raise RefusedError(
                    f"its output {text} would be taken for a partition of {template.text}. "
                    "Write it to another folder."
                )


@lru_cache(maxsize=65536)
def _keys_in(partition: str) -> tuple[Grain | None, tuple[str, ...]]:
    return parse_partition(partition).keys


def names_in_run(run: Run, declared: Iterable[str], root: str) -> list[Name]:
    """What declared names stand for in a run, under the definition that it started with."""
    if not run.key.partition:
        return [names.parse(text, root) for text in declared]
    layout, partition = Layout(run.definition.job), parse_partition(run.key.partition)
    return [name for text in declared for name in layout.names(text, partition, root)]
