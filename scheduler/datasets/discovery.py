"""Finding a partitioned dataset's partitions: among its files, or in what a probe says."""

import os
from collections import defaultdict
from collections.abc import Mapping

from scheduler.core.names import Name
from scheduler.core.partitions import Partition, Template, parse_partition
from scheduler.core.records import DatasetMemory
from scheduler.datasets import files
from scheduler.datasets.listings import Listings
from scheduler.datasets.probed_partitions import partition_called


def stamps_on_disk(
    name: Name, template: Template, done_file: str | None = None, listings: Listings | None = None
) -> dict[Partition, set[str]]:
    """The partitions that have files, each with the stamps of those."""
    found: dict[Partition, set[str]] = defaultdict(set)
    for member, status in files.every_file(name, listings):
        partition = template.bind(member)
        is_marker = done_file and os.path.basename(member) == done_file
        if partition and template.is_complete(partition) and not is_marker:
            found[partition].add(files.stamp(status))
    return found


def suspects(
    name: Name,
    template: Template,
    known: Mapping[str, DatasetMemory],
    done_file: str | None,
    listings: Listings,
) -> list[Partition]:
    """The partitions whose files are not as they are known."""
    on_disk = stamps_on_disk(name, template, done_file, listings)
    found = {p.text: (p, stamps) for p, stamps in on_disk.items()}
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
    keys = template.bind(member) if is_file else partition_called(template, name, member)
    return keys if keys and template.is_complete(keys) else None
