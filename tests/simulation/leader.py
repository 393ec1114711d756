"""One scheduler process: the engine's loop around the real board, without threads or I/O."""

from scheduler.core import asks, cron, cron_times
from scheduler.core import requests as r
from scheduler.core.journal import Answered
from scheduler.core.records import Outcome, Success
from scheduler.core.scope import jobs_of
from scheduler.core.versions import Maker
from tests.simulation.store import graph_of
from tests.simulation.watcher import Watcher


def recipe_of(task):
    return {"the command": task.job.command}


class Leader:
    def __init__(self, world, autonomous):
        self._world = world
        self.board = world.store.load_board(world.slots, autonomous)
        self.watcher = Watcher(world, self.board)
        #: The runs to stop once the turn is committed.
        self.to_cancel = []
        self._last_request_id = 0
        #: The next cron time of any job.
        self.strikes_at = world.now
        self._look_at_everything()

    @property
    def wakes_at(self):
        has_answer = any(asks.is_served(self.board, s) for s in self.board.scopes.values())
        if has_answer or self.board.journal or self.board.agenda.is_stale:
            return self._world.now
        alarms = (self.watcher.due_at, self.board.agenda.next_alarm_at)
        return min((at for at in alarms if at is not None), default=None)

    def turn(self):
        """Observe and decide. Returns the journal to commit."""
        board, store, now = self.board, self._world.store, self._world.now
        self._collect()
        if board.definitions is not store.definitions:
            board.define(store.definitions, graph_of(store.definitions))
            self._look_at_everything()
            self.strikes_at = now
        if self.strikes_at and self.strikes_at <= now:
            self._strike(now)
        for request in store.unanswered(self._last_request_id):
            self._last_request_id = request.id
            self._take(request)
        self.watcher.tick()
        board.advance(now)
        for scope in list(board.scopes.values()):
            if asks.is_served(board, scope):
                asks.close_request(board, scope, now)
        while task := board.next_to_start(now):
            if self._confirm_inputs(task):
                board.start(task, recipe_of(task), now)
        self._world.screen(self)
        return board.take_journal()

    def tidy(self):
        """As the engine does, only at a quiet moment. True if it was one."""
        board = self.board
        is_busy = board.scopes or board.queue or board.journal or self.watcher.due_at
        if not is_busy:
            board.tidy()
        return not is_busy

    def _strike(self, now):
        jobs = [each.job for each in self.board.definitions.jobs.values() if each.job.cron]
        coming = (next(cron.times_after(job.cron, job.timezone or "UTC", now)) for job in jobs)
        self.strikes_at = min(coming, default=None) if self.board.autonomous else None
        if self.strikes_at:
            cron_times.strike(self.board, now)

    def _confirm_inputs(self, task):
        """Nothing watches for a foreground run, so it looks just before each start."""
        if not self.board.autonomous:
            self.watcher.refresh(task.reads)
        return not self.board.agenda.is_stale

    def _look_at_everything(self):
        if self.board.autonomous:
            self.watcher.refresh(map(self.board.wiring.declared, self.board.graph.names))

    def _collect(self):
        for task in list(self.board.queue.running):
            run = task.run
            command = self._world.commands[run.id]
            if command.ending:
                succeeded = command.ending == "succeeded"
                seen = self.watcher.at_outputs(task) if succeeded else {}
                self.board.finish(task, Outcome(command.ending, command.ended_at), seen)
                if run.definition.job.outputs != task.job.outputs:
                    self._look_at_everything()  # stands in for the periodic scan

    def _take(self, request):
        board, changed = self.board, ()
        match request.wish:
            case r.Update() | r.Rerun():
                return self._open(request)
            case r.Notify(texts):
                for text in board.wiring.datasets.keys() & texts:
                    maker = Maker(self._world.now, request.summary)
                    board.data.announce(board.wiring.datasets[text], maker)
            case r.Cancel(keys):
                for task in self._tasks(keys):
                    asks.drop(board, task)
                    self.to_cancel += [task.run] if task.run else []
            case r.Withdraw(request_id) if request_id in board.scopes:
                self.to_cancel += asks.withdraw(board, board.scopes[request_id])
            case r.Accept(keys):
                failed = [t for t in self._tasks(keys) if t.memory.failure and not t.run]
                changed = tuple(self._accept(request, task) for task in failed)
        return board.journal.facts.append(Answered(request, r.Answer(changed=changed)))

    def _open(self, request):
        wiring = self.board.wiring
        self.watcher.refresh(wiring.declared_by(jobs_of(request, wiring)))
        for task in asks.open_request(self.board, request).asks:
            task.recipe = recipe_of(task)

    def _accept(self, request, task):
        failure = task.memory.failure
        self.watcher.refresh(task.files_read())
        maker = Maker(self._world.now, request.summary, failure.run_id, wrote=True)
        read, seen = dict(failure.read), self.watcher.at_outputs(task)
        self.board.publish(task, seen, maker, read)
        self.board.count_as_done(task, Success(failure.run_id, read, recipe_of(task)))
        task.memory.deleted = tuple(d.name.text for d in task.writes if not d.memory.present)
        return task.name

    def _tasks(self, keys):
        return [self.board.tasks[key] for key in keys if key in self.board.tasks]
