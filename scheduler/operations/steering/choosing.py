"""From a job and `--partition` to the tasks that are meant."""

from collections.abc import Sequence

from scheduler.core import periods, summons
from scheduler.core.board import Board
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError, at
from scheduler.core.layout import Layout
from scheduler.core.partitions import WHOLE, Partition
from scheduler.core.rosters import Roster
from scheduler.core.selections import MOST_SELECTED, Selection, select
from scheduler.core.tasks import Task


class PartitionWithoutJobError(RefusedError):
    def __init__(self) -> None:
        super().__init__("--partition needs a job. Name the one whose partition is meant.")


def selection_for(definition: Definition, written: Sequence[str]) -> Selection:
    layout = Layout(definition.job)
    with at(f'job "{definition.name}": --partition'):
        return select(written, layout.grain is not None, layout.free)


def selected(
    board: Board, roster: Roster, selection: Selection, most: int = MOST_SELECTED
) -> list[Task]:
    """Keys that the selection leaves open take each value that the job has, or has input for."""
    layout = roster.layout
    with at(f'job "{roster.definition.name}"'):
        given = selection.spelled_out(layout.grain, layout.zone, most)
        if not all(map(layout.fits, given)):
            known = {*roster.known(WHOLE), *summons.possible(board.wiring, roster, since=False)}
            given = sorted(filter(selection.admits, known))
        if not given:
            keys = ", ".join([*([layout.grain.name] if layout.grain else []), *layout.free])
            raise RefusedError(f"no such partition is known. Give all of its keys: {keys}.")
    return [board.wiring.task(roster, partition) for partition in given]


def failed(roster: Roster) -> list[Task]:
    return [task for task in roster.tasks.values() if task.memory.failure and not task.run]


def latest(board: Board, roster: Roster, now: float) -> list[Task]:
    """The last partitions to have succeeded; before any has, the newest that could."""
    if found := [task for task in roster.tasks.values() if task.is_latest]:
        return found
    open_ = [task for _, task in sorted(roster.tasks.items()) if task.standing == "open"]
    return open_[-1:] or on_the_clock(board, roster, now)


def on_the_clock(board: Board, roster: Roster, now: float) -> list[Task]:
    """For a cron job with time partitions, the period that has just ended."""
    layout = roster.layout
    if not (roster.definition.job.cron and layout.grain):
        return []
    keys = Partition(periods.just_ended(now, layout.grain, layout.zone))
    partitions = [keys] if layout.fits(keys) else summons.possible(board.wiring, roster, keys)
    return [board.wiring.task(roster, partition) for partition in partitions]
