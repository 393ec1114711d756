"""Showing the board what is on the fake disk. Which files a look covers is the real decision."""

from scheduler.core import summons
from scheduler.core.partitions import parse_partition
from scheduler.core.records import Member, Sighting
from scheduler.core.versions import Maker
from scheduler.engine.observing import looks
from tests.simulation.commands import digest
from tests.simulation.disk import holds

DELAY_S = 0.05


def members_of(disk, text):
    return {path.removeprefix(text): digest(content) for path, content in disk.read(text).items()}


def sight(disk, look):
    text = look.dataset.name.text
    known = {path: member.stamp for path, member in look.dataset.memory.members.items()}
    found = members_of(disk, text)
    # Like a real look, it reports every file that was rewritten, whatever the content.
    stamps = {path: str(disk.writes[text + path]) for path in found}
    changes = {
        path: Member(found[path], 1, stamps[path], trusted=True) if path in found else None
        for path in known | found
        if known.get(path) != stamps.get(path) and (look.keep is None or look.keep(path))
    }
    return Sighting(changes, is_folder=text.endswith("/") and bool(found or known))


def partition_at(family, path):
    """Every simulated partition is one file, and its keys begin below one folder."""
    folder, _, below = path.partition("/")
    keys = family.name.text.startswith(f"{folder}/") and family.template.bind(below)
    return keys if keys and family.template.is_complete(keys) else None


class Watcher:
    def __init__(self, world, board):
        self._world, self._board = world, board
        self._due_at = {}

    @property
    def due_at(self):
        return min(self._due_at.values(), default=None)

    def stir(self, path):
        """A file event. Without a scheduler that is up, nobody hears it."""
        for dataset in self._holding(path) if self._board.autonomous else ():
            if dataset.name.is_local and self._is_its_business(dataset, path):
                self._due_at.setdefault(dataset, self._world.now + DELAY_S)
                since = dataset.unsettled_since or self._world.now
                self._board.data.unsettle(dataset, since, self._why_unreadable(dataset))

    def tick(self):
        self.refresh([d for d, at in self._due_at.items() if at <= self._world.now])

    def refresh(self, datasets):
        board, now = self._board, self._world.now
        for dataset in [each for named in datasets for each in self._discover(named)]:
            text = dataset.name.text
            self._due_at.pop(dataset, None)
            if not board.wiring.has(dataset) or not dataset.name.is_local:
                continue
            if reason := self._why_unreadable(dataset):
                board.data.unsettle(dataset, dataset.unsettled_since or now, reason)
                continue
            if look := self._plan(dataset):
                board.data.observe(
                    dataset, sight(self._world.disk, look), Maker(now, f"{text} changed")
                )
            if dataset.unsettled_since is not None:
                board.data.unsettle(dataset, None, None)

    def at_outputs(self, task):
        for family, keys in summons.families_written(self._board.wiring, task):
            if not family.template.is_complete(keys):
                self._discover(family.head)
        planned = looks.at_outputs(self._board, task)
        return {look.dataset: sight(self._world.disk, look) for look in planned}

    def _holding(self, path):
        wiring = self._board.wiring
        yield from (dataset for text, dataset in wiring.datasets.items() if holds(text, path))
        for family in wiring.families.values():
            if partition := partition_at(family, path):
                yield wiring.part(family, partition)

    def _discover(self, dataset):
        """For a family's head, put on the board the partitions that are not as they are stored."""
        wiring, disk = self._board.wiring, self._world.disk
        if not (family := wiring.family_headed_by(dataset)):
            return [] if dataset.is_gather else [dataset]
        stored = self._board.recall.partitions(family.name.text).items()
        known = {parse_partition(part): m.members[""].stamp for part, m in stored if m.members}
        found = {
            p: str(disk.writes[path]) for path in disk.files if (p := partition_at(family, path))
        }
        differing = (each for each in known | found if known.get(each) != found.get(each))
        return [wiring.part(family, partition) for partition in sorted(differing)]

    def _is_its_business(self, dataset, path):
        look = self._plan(dataset)
        return look and (look.keep is None or look.keep(path.removeprefix(dataset.name.text)))

    def _plan(self, dataset):
        return looks.from_outside(self._board, dataset)

    def _why_unreadable(self, dataset):
        is_open = any(holds(dataset.name.text, path) for path in self._world.disk.open)
        return "it is open for writing" if is_open and self._board.autonomous else None
