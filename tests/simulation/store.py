"""What survives a crash: the records that a journal names, as bytes. It mirrors the real store."""

from collections import defaultdict

from msgspec import msgpack
from msgspec.structs import replace

from scheduler.core.board import Board
from scheduler.core.definitions import Definitions
from scheduler.core.graph import Graph, names_in
from scheduler.core.journal import Answered, Ended, Started
from scheduler.core.records import DatasetMemory, JobMemory, Memory, Run, TaskMemory, version_key
from scheduler.core.requests import Request

ROOT = "/workspace"


def graph_of(definitions):
    jobs = {name: definition.job for name, definition in definitions.jobs.items()}
    return Graph(jobs, names_in(jobs.values(), definitions.datasets, ROOT), {})


class Store:
    """It is also the board's `Recall`."""

    def __init__(self):
        self.definitions = Definitions()
        self.answers = {}
        self.standings = {}
        self._last_run_id = 0
        self._jobs, self._tasks, self._runs, self._requests = {}, {}, {}, {}
        #: By declared name, then by partition.
        self._datasets = defaultdict(dict)

    def submit(self, wish, summary, now):
        request = Request(len(self._requests) + len(self.answers) + 1, wish, summary, now)
        self._requests[request.id] = msgpack.encode(request)
        return request.id

    def unanswered(self, after_id=0):
        stored = self._requests.items()
        return [msgpack.decode(raw, type=Request) for id_, raw in stored if id_ > after_id]

    def task(self, key):
        raw = self._tasks.get(key)
        return raw and msgpack.decode(raw, type=TaskMemory)

    def task_partitions(self, job_id):
        standings = self.standings.items()
        return [key.partition for key, it in standings if key.job_id == job_id and it != "void"]

    def partition(self, family, partition):
        raw = self._datasets[family].get(partition)
        return raw and msgpack.decode(raw, type=DatasetMemory)

    def partitions(self, family):
        return {part: self.partition(family, part) for part in self._datasets[family] if part}

    def flawed(self, family):
        found = ((part, it.clearance) for part, it in self.partitions(family).items() if it.present)
        return {part: clearance for part, clearance in found if clearance and clearance.is_flawed}

    def dataset(self, text, partition=""):
        return self.partition(text, partition) or DatasetMemory()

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
        for dataset, paths in journal.datasets.items():
            self._save_dataset(dataset, paths)
        for task in journal.tasks:
            self.standings[task.key] = task.memory.standing = task.standing
            self._tasks[task.key] = msgpack.encode(task.memory)
        for roster in journal.rosters:
            self._jobs[roster.definition.job_id] = msgpack.encode(roster.memory)

    def load_board(self, slots, autonomous):
        job_ids = {definition.job_id for definition in self.definitions.jobs.values()}
        open_ = (key for key, standing in self.standings.items() if standing == "open")
        memory = Memory(
            datasets={text: self.dataset(text) for text in self._datasets},
            jobs={id_: msgpack.decode(raw, type=JobMemory) for id_, raw in self._jobs.items()},
            tasks={key: self.task(key) for key in open_ if key.job_id in job_ids},
            runs=[msgpack.decode(raw, type=Run) for raw in self._runs.values()],
            last_run_id=self._last_run_id,
        )
        graph = graph_of(self.definitions)
        return Board(
            self.definitions, graph, memory, self, root=ROOT, slots=slots, autonomous=autonomous
        )

    def touched_by(self, journals):
        """What these commits wrote, as it is now."""
        keys = {(d.declared, d.partition.text) for each in journals for d in each.datasets}
        job_ids = {roster.definition.job_id for each in journals for roster in each.rosters}
        return Memory(
            datasets={version_key(*key): self.dataset(*key) for key in sorted(keys)},
            jobs={id_: msgpack.decode(self._jobs[id_], type=JobMemory) for id_ in job_ids},
            tasks={task.key: self.task(task.key) for each in journals for task in each.tasks},
            runs=[msgpack.decode(raw, type=Run) for raw in self._runs.values()],
            last_run_id=self._last_run_id,
        )

    def _save_dataset(self, dataset, changed_paths):
        """Of a folder's members, only those that the journal names are written."""
        declared, part, memory = dataset.declared, dataset.partition.text, dataset.memory
        members = self.dataset(declared, part).members
        members |= {path: memory.members.get(path) for path in sorted({"", *changed_paths})}
        kept = {path: member for path, member in members.items() if member}
        self._datasets[declared][part] = msgpack.encode(replace(memory, members=kept))
