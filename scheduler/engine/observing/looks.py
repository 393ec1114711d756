"""Planning a look at a dataset, so that it sees only the files that are its business.

The files of a task that is running or has failed are nobody's version. A look from outside
passes them over, and the look at the end of a successful run takes only that run's own.
"""

import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from scheduler.core.board import Board
from scheduler.core.families import Family
from scheduler.core.names import Name, found
from scheduler.core.partitions import Partition
from scheduler.core.records import Sighting
from scheduler.core.tasks import Dataset, Task
from scheduler.datasets import discovery, files, markers
from scheduler.datasets.listings import Listings

Keep = Callable[[str], bool]

_MOST_QUICK_FILES = 16


@dataclass(slots=True)
class Look:
    """Planned on the loop, and safe to carry out in a thread."""

    dataset: Dataset
    #: Only these members, which may be folders. None for all.
    within: Collection[str] | None = None
    keep: Keep | None = None

    def survey(self, listings: Listings | None = None) -> files.Survey:
        name, known = self.dataset.name, self.dataset.memory.members
        survey = files.survey(name, known, within=self.within, keep=self.keep, listings=listings)
        if done_file := self.dataset.settings.done_file:
            data = (m for m in survey.suspects if posixpath.basename(m) != done_file)
            survey.suspects = {member: survey.suspects[member] for member in data}
        return survey

    def sight(self, survey: files.Survey) -> Sighting:
        return files.sight(survey, by_time=self.dataset.settings.fingerprint == "mtime")

    def awaited(self, survey: files.Survey) -> str | None:
        """Why its done file does not allow taking what the survey found."""
        dataset, known = self.dataset, self.dataset.memory.members
        if not (done_file := dataset.settings.done_file):
            return None
        changed_at = [
            status.st_mtime
            for member, status in survey.suspects.items()
            if member not in known or known[member].stamp != files.stamp(status)
        ]
        is_first = not dataset.memory.present
        is_shrinking = 0 < len(survey.gone) < len(known)
        if not (changed_at or is_shrinking or (is_first and survey.is_folder)):
            return None
        marked_at = markers.marked_at(dataset.name, survey, done_file)
        return markers.awaited(done_file, marked_at, changed_at, is_first=is_first)


def are_quick(looks: Iterable[Look]) -> bool:
    """Whether they come to a few small files, and so may be carried out on the loop."""
    count = 0
    for look in looks:
        members = [""] if look.within is None else look.within
        count += len(members)
        paths = map(look.dataset.name.member_path, members)
        if count > _MOST_QUICK_FILES or not all(map(files.is_small_or_missing, paths)):
            return False
    return True


def from_outside(
    board: Board,
    dataset: Dataset,
    within: Collection[str] | None = None,
    *,
    announced: bool = False,
    after_run_id: int | None = None,
) -> Look | None:
    """None if all of it is spoken for: by a stream unless `announced`, or by an unfinished write.

    With `after_run_id`, whatever a later run wrote is spoken for as well.
    """
    writers = _unfinished(board, dataset) + ([] if announced else dataset.streams)
    if after_run_id is not None:
        writers += [task for task in dataset.writers if task.memory.last_run_id > after_run_id]
    theirs = _outputs(board, writers, dataset) if writers else []
    if theirs and _covers(theirs, dataset):
        return None
    if not dataset.memory.present or dataset.error:
        within = None  # what is remembered of it may all be out of date
    if not theirs:
        return Look(dataset, within)
    return Look(dataset, within, lambda member: not _holds(theirs, dataset, member))


def unspoken(
    board: Board, dataset: Dataset, sighting: Sighting, after_run_id: int, *, announced: bool
) -> Sighting | None:
    """A sighting from outside, less what any run since it began may have been writing."""
    look = from_outside(board, dataset, announced=announced, after_run_id=after_run_id)
    if look is None or look.keep is None:
        return sighting if look else None
    changes = {path: seen for path, seen in sighting.changes.items() if look.keep(path)}
    return Sighting(changes, sighting.is_folder)


def is_being_written(board: Board, dataset: Dataset) -> bool:
    """By a run that will end, so not by a stream."""
    running = (task for task in _unfinished(board, dataset) if task.run)
    return bool(_outputs(board, running, dataset))


def at_outputs(board: Board, task: Task) -> list[Look]:
    """The looks that turn the files that a task wrote into versions."""
    local = (dataset for dataset in board.footprint(task) if dataset.name.is_local)
    return [_at_own_files(board, task, dataset) for dataset in local]


def suspect_partitions(board: Board, family: Family, listings: Listings) -> list[Partition]:
    """Those whose files are not as the store has them. May run in a thread."""
    known = board.recall.partitions(family.name.text)
    done_file = family.head.settings.done_file
    return discovery.suspects(family.name, family.template, known, done_file, listings)


def member_at(spellings: Iterable[Name], base: tuple[str, ...]) -> str | None:
    """What a dataset calls the path with these segments. None if that is not below its base."""
    for name in spellings:
        if base[: len(name.base)] == name.base:
            return "/".join(base[len(name.base) :])
    return None


def _at_own_files(board: Board, task: Task, dataset: Dataset) -> Look:
    if len(dataset.writers) == 1 and dataset in task.writes and not board.queue.strays:
        return Look(dataset)
    own = _outputs(board, [task], dataset)
    is_covered = _covers(own, dataset)
    if is_covered or not dataset.memory.present or not _are_plain(own):
        theirs = _outputs(board, [t for t in _unfinished(board, dataset) if t is not task], dataset)
        # In a shared folder, a file that another job declares by itself is that job's.
        narrower = [name for name in theirs if not any(name.contains(mine) for mine in own)]
    else:
        theirs = narrower = []

    def keep(member: str) -> bool:
        if _holds(own, dataset, member):
            return not _holds(narrower, dataset, member)
        return not dataset.memory.present and not _holds(theirs, dataset, member)

    if is_covered:
        return Look(dataset, keep=keep if narrower else None)
    members = [member_at(dataset.spellings, name.base) for name in own]
    within = [member for member in members if member is not None]
    is_narrow = dataset.memory.present and len(within) == len(members)
    return Look(dataset, within if is_narrow else None, keep)


def _are_plain(names: Iterable[Name]) -> bool:
    return not any(name.pattern for name in names)


def _unfinished(board: Board, dataset: Dataset) -> list[Task]:
    return board.unfinished_writers(dataset) + board.queue.strays


def _outputs(board: Board, writers: Iterable[Task], dataset: Dataset) -> list[Name]:
    """Each spelling of their outputs that overlaps the dataset."""
    outputs = (name for task in writers for name in board.outputs_of(task))
    return [name for name in outputs if any(map(name.overlaps, dataset.spellings))]


def _covers(outputs: Sequence[Name], dataset: Dataset) -> bool:
    return any(output.contains(name) for output in outputs for name in dataset.spellings)


def _holds(outputs: Sequence[Name], dataset: Dataset, member: str) -> bool:
    below = member.split("/") if member else []
    paths = [found((*name.base, *below)) for name in dataset.spellings]
    return any(output.contains(path) for output in outputs for path in paths)
