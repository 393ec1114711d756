"""One poll of a dataset that lives elsewhere, and what it shows of each partition."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass, field

from xxhash import xxh3_128_hexdigest

from scheduler.core.board import Board
from scheduler.core.names import MAX_MEMBER_BYTES, MAX_VALUE_BYTES
from scheduler.core.partitions import WHOLE, Partition
from scheduler.core.records import DatasetMemory, Member, Sighting
from scheduler.core.tasks import Dataset
from scheduler.core.units import printable, utf8_size
from scheduler.datasets import markers
from scheduler.datasets.discovery import partition_of
from scheduler.datasets.readings import BusyError, Entry, Reading, Sensor, SensorError


@dataclass(slots=True)
class Found:
    """One dataset or partition, as the poll found it."""

    entries: Reading = field(default_factory=dict)
    marked_at: float | None = None

    def sighting(self, memory: DatasetMemory) -> Sighting:
        changes: dict[str, Member | None] = dict.fromkeys(memory.members.keys() - self.entries)
        for path, entry in self.entries.items():
            digest = xxh3_128_hexdigest(entry.token.encode(errors="surrogateescape"))
            if path not in memory.members or memory.members[path].digest != digest:
                changes[path] = Member(digest, entry.size_bytes, _stamp(entry), trusted=True)
        return Sighting(changes)

    def awaited(self, dataset: Dataset, sighting: Sighting) -> str | None:
        if not (dataset.settings.done_file and self.entries):
            return None
        changed = (self.entries[path] for path, seen in sighting.changes.items() if seen)
        times = (entry.modified_at for entry in changed if entry.modified_at)
        is_first = not dataset.memory.present
        return markers.awaited(dataset.settings.done_file, self.marked_at, times, is_first=is_first)


@dataclass(slots=True)
class Poll:
    """Of a dataset, one partition, or with a family's head, all of its partitions."""

    dataset: Dataset
    sensor: Sensor
    #: Whether its members are files, rather than what a probe says.
    lists_files: bool
    found: dict[Partition, Found] = field(default_factory=dict)
    error: str | None = None
    #: The error is only that a writer is at work.
    is_busy: bool = False

    def carry_out(self, board: Board) -> "Poll":
        """May run in a thread."""
        try:
            self.found = self._sorted_out(board, self.sensor.read())
        except SensorError as error:
            self.is_busy = isinstance(error, BusyError)
            self.error = str(error)
        return self

    def differences(self, board: Board) -> dict[Dataset, tuple[Found, Sighting]]:
        """The datasets that are not as they are known, which it puts on the board."""
        if (family := board.wiring.family_headed_by(self.dataset)) is None:
            found = self.found[WHOLE]
            sighting = found.sighting(self.dataset.memory)
            differs = sighting.changes or bool(found.entries) != self.dataset.memory.present
            return {self.dataset: (found, sighting)} if differs else {}
        known, differing = dict(family.matching(WHOLE)), {}
        for partition in sorted(known.keys() | self.found):
            found = self.found.get(partition) or Found()
            sighting = found.sighting(known.get(partition) or DatasetMemory())
            if sighting.changes:
                differing[board.wiring.part(family, partition)] = (found, sighting)
        return differing

    def _sorted_out(self, board: Board, reading: Reading) -> dict[Partition, Found]:
        most = MAX_MEMBER_BYTES if self.lists_files else MAX_VALUE_BYTES
        if long := next((path for path in reading if utf8_size(path) > most), None):
            raise SensorError(
                f'"{printable(long[:40])}…" is too long a name. Keep it to {most:,} bytes.'
            )
        done_file = self.dataset.settings.done_file if self.lists_files else None
        marks = {
            posixpath.dirname(path): reading.pop(path).modified_at or 0.0
            for path in list(reading)
            if posixpath.basename(path) == done_file
        }
        if (family := board.wiring.family_headed_by(self.dataset)) is None:
            return {WHOLE: Found(reading, marks.get("", marks.get("..")))}
        template, name = family.template, family.name
        grouped: dict[Partition, Reading] = defaultdict(dict)
        for path, entry in reading.items():
            if keys := partition_of(template, name, path, self.lists_files):
                grouped[keys][path] = entry
        if reading and not grouped and not self.lists_files:
            raise SensorError(
                f'its probe gave "{next(iter(reading))}" where a partition belongs. '
                f"Have it give each partition of {name.text}, and then its value."
            )
        if not self.lists_files:
            return {partition: Found(_as_one(entries)) for partition, entries in grouped.items()}
        found = {}
        for partition, entries in grouped.items():
            folder = "/".join(template.name_of(partition, board.root).base[len(name.base) :])
            inside = {path[len(folder) :].lstrip("/"): entry for path, entry in entries.items()}
            found[partition] = Found(
                inside, marks.get(posixpath.dirname(folder) if "" in inside else folder)
            )
        return found


def _stamp(entry: Entry) -> str:
    """It begins like that of a local file."""
    return f"{entry.size_bytes}:{round(entry.modified_at * 1e9)}" if entry.modified_at else ""


def _as_one(entries: Reading) -> Reading:
    """A probe may give several lines for one partition, as for each region within a day."""
    return {"": Entry(" ".join(sorted(entry.token for entry in entries.values())))}
