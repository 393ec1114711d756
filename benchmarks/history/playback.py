"""The real board and store, on a clock that jumps from one appointment to the next."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from scheduler.core import asks, cron, cron_times
from scheduler.core.board import Board
from scheduler.core.records import Member, Outcome, Sighting
from scheduler.core.requests import Rerun
from scheduler.core.tasks import Dataset, Task
from scheduler.core.versions import Maker
from scheduler.datasets.recipes import Recipes
from scheduler.engine.loading import load_board
from scheduler.engine.observing.looks import Look
from scheduler.operations.access import Caller
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, journal, requests
from scheduler.store.database import Transaction

#: By name: fields as in a job file.
Entries = Mapping[str, Mapping[str, Any]]


class Playback:
    """Files stay in memory until `write_files`. One transaction holds many turns, for speed."""

    def __init__(self, root: Path, now: float, slots: int) -> None:
        self.now = now
        self.workspace = Workspace(root, root)
        self._store = self.workspace.store
        self._store.clock = lambda: self.now
        (self.workspace.state_dir / "config.toml").write_text(f"slots = {slots}\n")
        with self._store.read() as connection:
            self.board: Board = load_board(
                self._store,
                connection,
                self.workspace.definitions_and_graph(),
                str(root),
                slots=slots,
                autonomous=True,
            )
        self._recipes = Recipes(str(root))
        self._contents: dict[Dataset, bytes] = {}
        self._appointments: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self._dataset_ids: dict[str, int] = {}
        self._cron_times: dict[str, float] = {}
        self._open = ExitStack()
        self._tx: Transaction | None = None

    def at(self, when: float, action: Callable[[], object]) -> None:
        heappush(self._appointments, (when, next(self._order), action))

    def play(self, until: float, on_start: Callable[[Task], None]) -> None:
        while (due_at := self._due_at()) <= until:
            self.now = max(self.now, due_at)
            while self._appointments and self._appointments[0][0] <= self.now:
                heappop(self._appointments)[-1]()
            if min(self._cron_times.values(), default=until) <= self.now:
                self._strike()
            self._turn(on_start)

    def define(self, author: str, jobs: Entries, datasets: Entries) -> None:
        with self.acting_as(author) as workspace:
            draft = Draft()
            for kind, entries, written in (
                ("job", jobs, draft.jobs),
                ("dataset", datasets, draft.datasets),
            ):
                for name, values in entries.items():
                    written.append(defining.from_flags(workspace, kind, name, values, amends=False))
            defining.submit(workspace, draft)

    @contextmanager
    def acting_as(self, author: str) -> Iterator[Workspace]:
        """For an operation that changes definitions."""
        self._commit()
        yield self.workspace.used_by(Caller(author, "admin"))
        with self._store.read() as connection:
            self._dataset_ids = declared.dataset_ids(connection)
        definitions, graph = self.workspace.definitions_and_graph()
        self.board.define(definitions, graph)
        self._recipes.forget_definitions()
        expressions = {each.job.cron for each in definitions.jobs.values() if each.job.cron}
        self._cron_times = dict.fromkeys(expressions, self.now)

    def rerun(self, author: str, task: Task) -> None:
        tx = self._transaction()
        tx.author = author
        request_id = requests.add(tx, Rerun((task.key,)), f"sched rerun {task.name}")
        tx.author = None
        (request,) = requests.unanswered(tx.connection, after_id=request_id - 1)
        asks.open_request(self.board, request)

    def change(self, key: str, content: bytes) -> None:
        """Write to a source from outside."""
        dataset = self.board.wiring.at_key(key)
        assert dataset
        maker = Maker(self.now, f"{dataset.name.text} changed")
        self.board.data.observe(dataset, self._write(dataset, content), maker)

    def finish(self, task: Task, outcome: Outcome, content: bytes | None) -> None:
        """Without `content`, the outputs stay as they were."""
        seen = {d: self._write(d, content) if content else Sighting({}) for d in task.writes}
        self.board.finish(task, outcome, seen)

    def write_files(self) -> None:
        for dataset, content in self._contents.items():
            path = Path(dataset.name.base_path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        for dataset in filter(self.board.wiring.has, self._contents):
            look = Look(dataset)
            is_new = self.board.data.observe(
                dataset, look.sight(look.survey()), Maker(self.now, "")
            )
            assert not is_new
        self._save()

    def close(self) -> None:
        self._commit()
        self._store.close()

    def _due_at(self) -> float:
        times = list(self._cron_times.values())
        if self._appointments:
            times.append(self._appointments[0][0])
        if (alarm_at := self.board.agenda.next_alarm_at) is not None:
            times.append(alarm_at)
        return min(times, default=float("inf"))

    def _strike(self) -> None:
        cron_times.strike(self.board, self.now)
        for expression, at in self._cron_times.items():
            if at <= self.now:
                self._cron_times[expression] = next(cron.times_after(expression, "UTC", self.now))

    def _turn(self, on_start: Callable[[Task], None]) -> None:
        board, now = self.board, self.now
        board.advance(now)
        for scope in list(board.scopes.values()):
            if asks.is_served(board, scope):
                asks.close_request(board, scope, now)
        while task := board.next_to_start(now):
            board.start(task, self._recipes.of(task.job), now)
            on_start(task)
        self._save()

    def _write(self, dataset: Dataset, content: bytes) -> Sighting:
        self._contents[dataset] = content
        return Sighting({"": Member(xxh3_128_hexdigest(content), len(content), "", False)})

    def _save(self) -> None:
        if self.board.journal:
            journal.save(self._transaction(), self.board.take_journal(), self._dataset_ids)

    def _transaction(self) -> Transaction:
        self._tx = self._tx or self._open.enter_context(self._store.write())
        self._tx.now = self.now
        return self._tx

    def _commit(self) -> None:
        self._open.close()
        self._tx = None
