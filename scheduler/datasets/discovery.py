"""Finding a partitioned dataset's partitions: among its files, or in what a probe says."""

import os
from collections import defaultdict
from collections.abc import Mapping

from scheduler.core import periods
from scheduler.core.names import Name
from scheduler.core.partitions import Partition, Template, parse_partition
from scheduler.core.records import DatasetMemory
from scheduler.datasets import files


def stamps_on_disk(
    name: Name, template: Template, done_file: str | None = None
) -> dict[Partition, set[str]]:
    """The partitions that have files, each with the stamps of those."""
    found: dict[Partition, set[str]] = defaultdict(set)
    for member, status in files.every_file(name):
        partition = template.bind(member)
        if partition and template.is_complete(partition) and os.path.basename(member) != done_file:
            found[partition].add(files.stamp(status))
    return found


def suspects(
    name: Name, template: Template, known: Mapping[str, DatasetMemory], done_file: str | None
) -> list[Partition]:
    """The partitions whose files are not as they are known."""
    found = {p.text: (p, stamps) for p, stamps in stamps_on_disk(name, template, done_file).items()}
    differing = [parse_partition(text) for text in known.keys() - found if known[text].members]
    for text, (partition, stamps) in found.items():
        memory = known.get(text) or DatasetMemory()
        members = memory.members.values()
        # Every output is read just after it is written, and doubting them all would cost too much.
        is_source = memory.version is not None and memory.version.run_id is None
        in_doubt = is_source and not all(member.trusted for member in members)
        if in_doubt or stamps != {member.stamp for member in members}:
            differing.append(partition)
    return sorted(differing)


def partition_of(template: Template, name: Name, member: str, is_file: bool) -> Partition | None:
    """The partition that a polled member belongs to."""
    keys = template.bind(member) if is_file else _partition_called(template, name, member)
    return keys if keys and template.is_complete(keys) else None


def _partition_called(template: Template, name: Name, said: str) -> Partition | None:
    """What a probe means by `20270104`, `ymd=20270104`, `2027-01-04/eu` or the like."""
    parts = said.split("/")
    # A query gives the columns that the name fixes, too: `region=eu/day={date}`.
    fixed = [segment.partition("=")[2] for segment in name.base[2:] if "=" in segment]
    values = [part.partition("=")[2] or part for part in parts]
    if fixed and len(values) == len(fixed) + len(name.pattern):
        if values[: len(fixed)] != fixed:
            return None
        values = values[len(fixed) :]
    prefixes = ["".join(str(segment).partition("=")[:2]) for segment in name.pattern]
    labelled = (p + v if p.endswith("=") else v for p, v in zip(prefixes, values, strict=False))
    for path in (said, "/".join(labelled)):
        if (partition := template.bind(path)) and template.is_complete(partition):
            return partition
    # Not in the name's own format, as when a query gives a date.
    times = {value: periods.try_parse(value) for value in values} if template.grain else {}
    time = next(
        (v for v, period in times.items() if period and period.grain is template.grain), None
    )
    rest = [value for value in values if value != time]
    if len(rest) != len(template.free) or (template.grain and time is None):
        return None
    free = sorted(zip(template.free_as_written, rest, strict=True))
    return Partition(times[time] if time else None, tuple(free))
