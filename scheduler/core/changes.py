"""What follows when a dataset is seen to change, appear or vanish."""

from typing import TYPE_CHECKING

from scheduler.core import summons, versions
from scheduler.core.journal import Vanished, Versioned
from scheduler.core.records import Sighting
from scheduler.core.tasks import Dataset
from scheduler.core.versions import Maker

if TYPE_CHECKING:
    from scheduler.core.board import Board


class Changes:
    def __init__(self, board: "Board") -> None:
        self._board = board

    def observe(self, dataset: Dataset, sighting: Sighting, maker: Maker) -> bool:
        """Take in what was seen of a dataset's files. True if that made a new version."""
        memory, previous = dataset.memory, dataset.number
        if not versions.files_left(memory, sighting) and not _may_be_empty(
            dataset, sighting, maker
        ):
            self._vanish(dataset, maker)
            return False
        if not sighting.changes and memory.present:
            return False
        self._note(dataset).update(sighting.changes)
        has_come_back, number = dataset.has_expired, _next_number(dataset)
        changed = versions.absorb(memory, sighting, maker, number)
        if has_come_back and not changed:
            versions.advance(memory, maker, number)
        if dataset.number != previous or not memory.present:
            self._appear(dataset, maker, previous)
        return dataset.number != previous

    def announce(self, dataset: Dataset, maker: Maker) -> None:
        """A dataset whose content cannot be seen has changed."""
        previous = dataset.number
        versions.advance(dataset.memory, maker, _next_number(dataset))
        self._note(dataset)
        self._appear(dataset, maker, previous)

    def unsettle(self, dataset: Dataset, since: float | None, unreadable: str | None) -> None:
        """Say whether a dataset's files are in the middle of changing."""
        dataset.unsettled_since, dataset.unreadable = since, unreadable
        self._board.clearances.review(dataset)
        for each in [dataset, *_gathers_of(dataset)] if since is None else ():
            for reader in each.readers:
                if reader.asks:
                    self._board.agenda.reconsider(reader)

    def report_error(self, dataset: Dataset, error: str | None, *, incomplete: bool = True) -> None:
        """Say why a look at a dataset gave nothing, or that it did."""
        incomplete &= error is not None
        if (error, incomplete) != (dataset.error, dataset.incomplete):
            dataset.error, dataset.incomplete = error, incomplete
            self._board.clearances.review(dataset)
            for reader in dataset.readers:
                self._board.agenda.reconsider(reader)

    def _note(self, dataset: Dataset) -> set[str]:
        return self._board.journal.datasets.setdefault(dataset, set())

    def _appear(self, dataset: Dataset, maker: Maker, previous: int) -> None:
        board, memory = self._board, dataset.memory
        was_present, memory.present = memory.present, True
        if memory.version and dataset.number != previous:
            board.journal.facts.append(Versioned(dataset, memory.version))
        if family := dataset.family:
            head = family.head.memory
            head.version, head.present = versions.newest_of(memory.version, head.version), True
            self._note(family.head)
        summons.readers(board.wiring, dataset, uses=bool(dataset.holds))
        board.clearances.note_version(dataset)
        self._tell_readers(dataset, maker, previous)
        for gather in _gathers_of(dataset):
            # A gather that the summons has just made has this version already.
            before = gather.number if gather.number != dataset.number else 0
            gather.memory.version, gather.memory.present = memory.version, True
            gather.memory.last_original = max(gather.memory.last_original, memory.last_original)
            self._tell_readers(gather, maker, before)
        for writer in dataset.writers if not was_present and not maker.wrote else ():
            if dataset.name.text in writer.memory.deleted:
                deleted = tuple(t for t in writer.memory.deleted if t != dataset.name.text)
                writer.memory.deleted, writer.wanted = deleted, writer.wanted and bool(deleted)
                board.touch(writer)

    def _tell_readers(self, dataset: Dataset, maker: Maker, previous: int) -> None:
        agenda, changed = self._board.agenda, dataset.number != previous
        if changed and maker.wrote:
            agenda.gate.release(dataset)
        elif changed:
            agenda.gate.changed_outside(dataset, previous)
        for reader in dataset.readers:
            reader.fed |= changed and maker.wrote and not reader.is_paused
            agenda.gate.track(reader, [dataset])
            agenda.reconsider(reader)

    def _vanish(self, dataset: Dataset, maker: Maker) -> None:
        board, memory = self._board, dataset.memory
        if not memory.present:
            return
        memory.present = False
        changed_members = self._note(dataset)
        board.journal.facts.append(Vanished(dataset))
        board.clearances.review(dataset)
        for each in (dataset, *_gathers_of(dataset)):
            if each.is_gather and each.family:
                each.family.sum_up(each)
            for reader in each.readers:
                board.agenda.reconsider(reader)
        if dataset.family:
            # It has expired. If it comes back it is new, and nothing rebuilds it unasked.
            changed_members.update(memory.members)
            memory.members = {}
            return
        # A job that merely shares the folder cannot bring back another job's file.
        for writer in () if maker.wrote else dataset.declarers or dataset.writers:
            is_new = dataset.name.text not in writer.memory.deleted
            if writer.memory.success and is_new and not writer.key.partition:
                writer.memory.deleted += (dataset.name.text,)
                board.touch(writer)


def _may_be_empty(dataset: Dataset, sighting: Sighting, maker: Maker) -> bool:
    """An empty folder exists, except an output or a partition that someone else has emptied."""
    memory = dataset.memory
    if not sighting.is_folder or (maker.wrote and dataset.declarers):
        return sighting.is_folder
    if dataset.family:
        return memory.present and not memory.members
    return maker.wrote or not (memory.members and dataset.writers)


def _next_number(dataset: Dataset) -> int:
    return (dataset.family.head if dataset.family else dataset).number + 1


def _gathers_of(dataset: Dataset) -> list[Dataset]:
    return dataset.family.gathers_of(dataset.partition) if dataset.family else []
