"""What survives a crash: the records that a journal names, as bytes."""

from msgspec import msgpack

from scheduler.core.board import Board
from scheduler.core.definitions import Catalog
from scheduler.core.graph import Graph, names_in
from scheduler.core.journal import Answered, Ended, Started
from scheduler.core.records import DatasetMemory, Memory, Run, TaskMemory
from scheduler.core.requests import Request

ROOT = "/workspace"


def graph_of(catalog):
    jobs = {name: definition.job for name, definition in catalog.jobs.items()}
    return Graph(jobs, names_in(jobs.values(), catalog.datasets, ROOT), {})


class Store:
    def __init__(self):
        self.catalog = Catalog()
        self.answers = {}
        self._last_run_id = 0
        self._datasets, self._tasks, self._runs, self._requests = {}, {}, {}, {}

    def submit(self, wish, summary):
        request = Request(len(self._requests) + len(self.answers) + 1, wish, summary)
        self._requests[request.id] = msgpack.encode(request)
        return request.id

    def unanswered(self, after_id=0):
        stored = self._requests.items()
        return [msgpack.decode(raw, type=Request) for id_, raw in stored if id_ > after_id]

    def task(self, key):
        return msgpack.decode(self._tasks[key], type=TaskMemory)

    def dataset(self, text):
        raw = self._datasets.get(text)
        return msgpack.decode(raw, type=DatasetMemory) if raw else DatasetMemory()

    def save(self, journal):
        for request in journal.requests.values():
            self._requests[request.id] = msgpack.encode(request)
        for fact in journal.facts:
            match fact:
                case Started(run):
                    self._runs[run.id], self._last_run_id = msgpack.encode(run), run.id
                case Ended(run):
                    del self._runs[run.id]
                case Answered(request, answer):
                    del self._requests[request.id]
                    self.answers[request.id] = answer
        for dataset in journal.datasets:
            self._datasets[dataset.name.text] = msgpack.encode(dataset.memory)
        for task in journal.tasks:
            self._tasks[task.key] = msgpack.encode(task.memory)

    def load_board(self, slots, autonomous):
        job_ids = {definition.job_id for definition in self.catalog.jobs.values()}
        memory = Memory(
            datasets={text: self.dataset(text) for text in self._datasets},
            tasks={key: self.task(key) for key in self._tasks if key.job_id in job_ids},
            runs=[msgpack.decode(raw, type=Run) for raw in self._runs.values()],
            last_run_id=self._last_run_id,
        )
        graph = graph_of(self.catalog)
        return Board(self.catalog, graph, memory, root=ROOT, slots=slots, autonomous=autonomous)
