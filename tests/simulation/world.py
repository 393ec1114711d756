"""A clock, a disk, commands and people around the real board. The referee watches all of it."""

from heapq import heappop, heappush
from itertools import count

from msgspec.structs import replace

from scheduler.core import requests as r
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definition, Job
from scheduler.core.journal import Answered, Ended, Started, Versioned
from scheduler.core.reasons import explain
from scheduler.core.records import TaskKey
from tests.simulation.commands import Command, Program, digest
from tests.simulation.disk import Disk, is_uri
from tests.simulation.leader import Leader
from tests.simulation.referee import Referee
from tests.simulation.store import Store, graph_of

_KILL_S = 0.1
_MOST_STEPS = 20_000


class World:
    """`judged` names the properties to enforce: all of them unless given."""

    start_s = 100.0
    referee_type, command_type = Referee, Command

    def __init__(self, slots=4, autonomous=True, pools=None, judged=None):
        self.now, self.slots = self.start_s, slots
        self.disk = Disk(lambda path: self.leader and self.leader.watcher.stir(path))
        self.store = Store()
        self.store.definitions = replace(self.store.definitions, pools=pools or {})
        self.programs = {}
        #: Every command that was ever launched, by run, and those of them that still run.
        self.commands, self.running = {}, []
        self.trace = []
        self.referee = self.referee_type(self, judged)
        self._events, self._ids = [], count(1)
        self._reported = 0
        self.leader_is_doomed = False
        self.leader = Leader(self, autonomous)

    # Definitions

    @property
    def jobs(self):
        return self.store.definitions.jobs

    def job(self, name, reads=(), writes=(), uses=(), does=digest, takes_s=1.0, **fields):
        """Register a job, or redefine it."""
        data = {"inputs": tuple(reads), "outputs": tuple(writes), "uses": tuple(uses)}
        job, id_ = Job(command=name, **data, **fields), next(self._ids)
        old = self.jobs.get(name) or Definition(id_, id_, name, job, scheduled_at=self.now)
        self._define(self.jobs | {name: replace(old, id=id_, job=job)})
        self.programs.setdefault(name, Program(does, takes_s))
        self.note(f"define {name}: {data | fields}, {does.__name__}, {takes_s}s")

    def declare(self, name):
        """Track a dataset even while no job touches it."""
        datasets = self.store.definitions.datasets | {name: DatasetSettings()}
        self.store.definitions = replace(self.store.definitions, datasets=datasets)

    def unregister(self, name):
        self.note(f"unregister {name}")
        self._define({other: each for other, each in self.jobs.items() if other != name})

    def pause(self, name, paused=True):
        self.note(f"{'pause' if paused else 'resume'} {name}")
        self._define(self.jobs | {name: replace(self.jobs[name], paused=paused)})

    def resume(self, name):
        self.pause(name, paused=False)

    def fail(self, name, times=float("inf")):
        self.note(f"{name} will fail {times} times")
        self.programs[name].failures = times

    def fix(self, name):
        self.fail(name, times=0)

    # Data

    def write(self, path, content, takes_s=0.0):
        self.note(f"{'open' if takes_s else 'write'} {path}: {content}")
        self.disk.foreign.add(path)
        if takes_s:
            self.disk.open.add(path)
            self.disk.tear(path)
            self.after(takes_s, lambda: self.write(path, content))
            return
        self.disk.open.discard(path)
        self.disk.put(path, content)
        if is_uri(path):
            self._ask(r.Notify((path,)), f"notify {path}")

    def delete(self, path):
        self.write(path, None)

    # Requests. Each returns the id under which `store.answers` will hold its answer.

    def run(self, *names):
        return self._ask(r.Update(self.keys(*names)), "run", *names)

    def rerun(self, *names, force=False):
        return self._ask(r.Rerun(self.keys(*names), force), "rerun" + force * " --force", *names)

    def cancel(self, *names):
        return self._ask(r.Cancel(self.keys(*names)), "cancel", *names)

    def accept(self, *names):
        return self._ask(r.Accept(self.keys(*names)), "accept", *names)

    def withdraw(self, request_id):
        return self._ask(r.Withdraw(request_id), f"withdraw {request_id}")

    def keys(self, *names):
        return tuple(TaskKey(self.jobs[name].job_id) for name in names)

    def status(self, name):
        board = self.leader.board
        task = board.wiring.find(*self.keys(name))
        board.advance(self.now)
        return explain(task, board.queue, self.now)

    # The scheduler's process

    def crash(self, mid_turn=False):
        """Lose the board: now, or between the next decisions and their commit."""
        self.leader_is_doomed = mid_turn
        if not mid_turn:
            self.note("crash")
            self.leader = None

    def restart(self, autonomous=True):
        self.note("start a scheduler" if autonomous else "lead in the foreground")
        self.leader, self.leader_is_doomed = Leader(self, autonomous), False

    def screen(self, leader):
        """Begin the checks that are due. See `holds`."""

    # Time

    def after(self, delay_s, action):
        heappush(self._events, (self.now + delay_s, next(self._ids), action))

    def wait(self, seconds):
        """Let time pass. Returns the jobs that started since the last `wait` or `settle`."""
        until = self.now + seconds
        self._step_until(until)
        self.now = until
        return self._newly_started()

    def settle(self):
        """Like `wait`, until nothing more can happen."""
        self._step_until(float("inf"))
        self.referee.at_quiet()
        return self._newly_started()

    def note(self, text):
        self.trace.append(f"{self.now - self.start_s:8.2f}  {text}")

    def _step_until(self, until):
        for _ in range(_MOST_STEPS):
            if self.leader:
                self._turn()
            times = (self.leader and self.leader.wakes_at, self._events and self._events[0][0])
            next_at = min(filter(None, times), default=None)
            # Cron times never end, so they alone do not keep the world from being quiet.
            if self.leader and self.leader.strikes_at and (next_at or until < float("inf")):
                next_at = min(next_at or float("inf"), self.leader.strikes_at)
            if next_at is None or next_at > until:
                return
            self.now = max(self.now, next_at)
            while self._events and self._events[0][0] <= self.now:
                heappop(self._events)[2]()
        self.referee.require(False, "goes quiet", f"still going after {_MOST_STEPS} steps")

    def _turn(self):
        journal = self.leader.turn()
        if journal and self.leader_is_doomed:
            self.crash()
            return
        self.store.save(journal)
        self.referee.committed()
        for fact in journal.facts:
            self._act_on(fact)
        while self.leader.to_cancel:
            command = self.commands[self.leader.to_cancel.pop().id]
            self.after(_KILL_S, lambda command=command: self._end(command, "cancelled"))
        if journal:
            self.referee.after_turn()

    def _act_on(self, fact):
        match fact:
            case Started(run):
                self._launch(run)
            case Ended(run):
                self.referee.recorded(self.commands[run.id])
            case Versioned(dataset, version):
                self.note(f"  {dataset.name.text} is at version {version.number}")
            case Answered(request, answer):
                self.note(f"  request {request.id} is {answer.verdict}")
                self.referee.answered(request, answer)

    def _launch(self, run):
        program = self.programs[run.definition.name]
        command = self.commands[run.id] = self.command_type(run, program, self.disk, self.now)
        self.note(f"  run {run.id} of {command.name} starts: {run.cause}")
        self.referee.starting(command)
        self.running.append(command)
        command.begin()
        ending = "failed" if self._fails(command, program) else "succeeded"
        self.after(program.takes_s, lambda: self._end(command, ending))

    def _fails(self, _command, program):
        fails, program.failures = program.failures > 0, max(program.failures - 1, 0)
        return fails

    def _end(self, command, ending):
        if not command.ending:
            self.note(f"  run {command.run.id} of {command.name} {ending}")
            self.running.remove(command)
            command.end(ending, self.now)
            self.referee.ended(command)

    def _define(self, jobs):
        definitions = replace(self.store.definitions, jobs=jobs)
        graph_of(definitions)  # refuses a cycle
        self.store.definitions = definitions
        self.referee.truth.redefined()

    def _ask(self, wish, *words):
        request_id = self.store.submit(wish, " ".join(words), self.now)
        self.note(f"request {request_id}: {' '.join(words)}")
        self.referee.truth.requests[request_id] = wish
        return request_id

    def _newly_started(self):
        started, self._reported = list(self.commands.values())[self._reported :], len(self.commands)
        return [command.name for command in started]
