"""Showing the board what is on the fake disk. Which files a look covers is the real decision."""

from scheduler.core.records import Member, Sighting
from scheduler.core.versions import Maker
from scheduler.engine import looks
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


class Watcher:
    def __init__(self, world, board):
        self._world, self._board = world, board
        self._due_at = {}

    @property
    def due_at(self):
        return min(self._due_at.values(), default=None)

    def stir(self, path):
        """A file event. Without a scheduler that is up, nobody hears it."""
        for text, dataset in self._board.datasets.items() if self._board.autonomous else ():
            if holds(text, path) and dataset.name.is_local and self._plan(dataset):
                self._due_at.setdefault(dataset, self._world.now + DELAY_S)
                since = dataset.unsettled_since or self._world.now
                self._board.unsettle(dataset, since, self._why_unreadable(dataset))

    def tick(self):
        self.refresh([d for d, at in self._due_at.items() if at <= self._world.now])

    def refresh(self, datasets):
        board, now = self._board, self._world.now
        for dataset in datasets:
            text = dataset.name.text
            self._due_at.pop(dataset, None)
            if board.datasets.get(text) is not dataset or not dataset.name.is_local:
                continue
            if reason := self._why_unreadable(dataset):
                board.unsettle(dataset, dataset.unsettled_since or now, reason)
                continue
            if look := self._plan(dataset):
                board.observe(dataset, sight(self._world.disk, look), Maker(now, f"{text} changed"))
            if dataset.unsettled_since is not None:
                board.unsettle(dataset, None, None)

    def at_outputs(self, task, definition):
        planned = looks.at_outputs(self._board, task, definition)
        return {look.dataset: sight(self._world.disk, look) for look in planned}

    def _plan(self, dataset):
        return looks.from_outside(self._board, dataset)

    def _why_unreadable(self, dataset):
        is_open = any(holds(dataset.name.text, path) for path in self._world.disk.open)
        return "it is open for writing" if is_open and self._board.autonomous else None
