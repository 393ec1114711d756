"""Planning a look at a dataset, so that it sees only the files that are its business.

The files of a task that is running or has failed are nobody's version. A look from outside
passes them over, and the look at the end of a successful run takes only that run's own.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from scheduler.core.board import Board
from scheduler.core.definitions import Definition
from scheduler.core.names import Name, found, parse
from scheduler.core.records import Sighting
from scheduler.core.tasks import Dataset, Task
from scheduler.datasets import files

Keep = Callable[[str], bool]

_MOST_QUICK_FILES = 16


@dataclass(slots=True)
class Look:
    """Planned on the loop, and safe to carry out in a thread."""

    dataset: Dataset
    #: Only these members, which may be folders. None for all.
    within: Collection[str] | None = None
    keep: Keep | None = None

    def survey(self) -> files.Survey:
        dataset = self.dataset
        return files.survey(
            dataset.name, dataset.memory.members, within=self.within, keep=self.keep
        )

    def sight(self, survey: files.Survey) -> Sighting:
        return files.sight(survey, by_time=self.dataset.settings.fingerprint == "mtime")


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
    writers = _unfinished(board, dataset, after_run_id) + ([] if announced else dataset.streams)
    theirs = [name for task in writers for name in _outputs(board, _as_running(task), dataset)]
    if _covers(board, theirs, dataset):
        return None
    if not dataset.memory.present:
        within = None  # what is remembered of it may all be out of date
    if not theirs:
        return Look(dataset, within)
    return Look(dataset, within, lambda member: not _holds(board, theirs, dataset, member))


def at_outputs(board: Board, task: Task, writer: Definition) -> list[Look]:
    """The looks that turn what a task wrote into versions."""
    return [
        _at_own_files(board, task, writer, dataset)
        for dataset in board.footprint(task, writer)
        if dataset.name.is_local
    ]


def member_at(board: Board, dataset: Dataset, base: tuple[str, ...]) -> str | None:
    """What the dataset calls the path with these segments. None if that is not below its base."""
    for name in _spellings(board, dataset.name):
        if base[: len(name.base)] == name.base:
            return "/".join(base[len(name.base) :])
    return None


def _at_own_files(board: Board, task: Task, writer: Definition, dataset: Dataset) -> Look:
    if dataset.name.text in writer.job.outputs:
        return Look(dataset)
    own = _outputs(board, writer, dataset)
    if _covers(board, own, dataset):
        return Look(dataset)
    if not dataset.memory.present:
        others = [other for other in _unfinished(board, dataset) if other is not task]
        theirs = [name for other in others for name in _outputs(board, _as_running(other), dataset)]
        return Look(
            dataset,
            keep=lambda m: _holds(board, own, dataset, m) or not _holds(board, theirs, dataset, m),
        )
    members = [member_at(board, dataset, name.base) for name in own]
    within = [member for member in members if member is not None]
    return Look(
        dataset,
        within if len(within) == len(members) else None,
        lambda member: _holds(board, own, dataset, member),
    )


def _unfinished(board: Board, dataset: Dataset, after_run_id: int | None = None) -> list[Task]:
    return [
        task
        for task in (*dataset.writers, *board.queue.strays)
        if task.run
        or task.memory.failure
        or (after_run_id is not None and task.memory.last_run_id > after_run_id)
    ]


def _as_running(task: Task) -> Definition:
    return task.run.definition if task.run else task.definition


def _outputs(board: Board, writer: Definition, dataset: Dataset) -> list[Name]:
    """Each spelling of the writer's outputs that overlaps the dataset."""
    return [
        name
        for text in writer.job.outputs
        for name in _spellings(board, board.graph.names.get(text) or parse(text, board.root))
        if any(map(name.overlaps, _spellings(board, dataset.name)))
    ]


def _spellings(board: Board, name: Name) -> tuple[Name, ...]:
    link = board.graph.links.get(name.text)
    return (name, link) if link else (name,)


def _covers(board: Board, outputs: Sequence[Name], dataset: Dataset) -> bool:
    return any(out.contains(name) for out in outputs for name in _spellings(board, dataset.name))


def _holds(board: Board, outputs: Sequence[Name], dataset: Dataset, member: str) -> bool:
    below = member.split("/") if member else []
    paths = [found((*name.base, *below)) for name in _spellings(board, dataset.name)]
    return any(output.contains(path) for output in outputs for path in paths)
