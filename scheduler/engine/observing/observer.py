"""Looking at datasets of any kind, by whichever means each needs."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from scheduler.core.board import Board
from scheduler.core.families import Family
from scheduler.core.partitions import Partition
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.datasets.files import unreadable
from scheduler.datasets.listings import Listings
from scheduler.datasets.writing import Writes
from scheduler.engine.background import Background, after_all
from scheduler.engine.observing import looks
from scheduler.engine.observing.file_observer import FileObserver
from scheduler.engine.observing.poller import Poller

if TYPE_CHECKING:
    from scheduler.engine.observing.alarms import Alarms


class Observer:
    """Without `writes` and `alarms`, it looks only when asked, and takes files as they stand."""

    def __init__(
        self,
        board: Board,
        background: Background,
        writes: Writes | None = None,
        alarms: "Alarms | None" = None,
    ) -> None:
        self.files = FileObserver(board, background, writes)
        self.poller = Poller(board, background, alarms)
        self._board = board
        self._background = background
        self._unlistable: set[Dataset] = set()

    @property
    def troubled(self) -> set[Dataset]:
        """What others cannot see for themselves: the datasets left waiting or in error."""
        return self.files.troubled | self.poller.troubled | self._unlistable

    def refresh(
        self,
        datasets: Iterable[Dataset],
        then: Callable[[], None] = lambda: None,
        announced_by: Maker | None = None,
        *,
        as_they_stand: bool = False,
    ) -> None:
        """Look now, and call `then` once all are seen. A family's head stands for all of it."""
        wiring, wanted = self._board.wiring, dict.fromkeys(datasets)
        local = [dataset for dataset in wanted if dataset.name.is_local]
        families = [family for dataset in local if (family := wiring.family_headed_by(dataset))]
        single = [dataset for dataset in local if not wiring.family_headed_by(dataset)]
        count_down = after_all(3, then)

        def look_at(found: list[Dataset]) -> None:
            self.files.refresh(found, count_down, announced_by, as_they_stand=as_they_stand)

        look_at(single)
        self.discover(families, look_at)
        self.poller.refresh(wanted, count_down, announced_by)

    def confirm_inputs(self, task: Task) -> bool:
        """False if one of them has to be looked at before the task starts."""
        return self.files.confirm_inputs(task) and self.poller.confirm_inputs(task)

    def discover(self, families: Collection[Family], then: Callable[[list[Dataset]], None]) -> None:
        """Find the partitions on disk that may have changed, and put them on the board."""
        board, listings = self._board, Listings()

        def search(family: Family) -> list[Partition] | OSError:
            try:
                return looks.suspect_partitions(board, family, listings)
            except OSError as error:
                return error

        def put_on_board(results: dict[Family, list[Partition] | OSError]) -> None:
            found = []
            for family, result in results.items():
                error = unreadable(result) if isinstance(result, OSError) else None
                board.data.report_error(family.head, error)
                (self._unlistable.add if error else self._unlistable.discard)(family.head)
                if isinstance(result, list) and board.wiring.family_headed_by(family.head):
                    found += [board.wiring.part(family, partition) for partition in result]
            then(found)

        self._background.do(
            lambda: {f: search(f) for f in families}, put_on_board, quick=not families
        )
