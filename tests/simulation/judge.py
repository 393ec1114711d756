"""What every referee does, whatever the pipeline."""

from scheduler.core import requests as r
from scheduler.core.reasons import STATES, explain


class ViolationError(AssertionError):
    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


class Judge:
    def __init__(self, world, judged, truth):
        self._world, self._judged, self.truth = world, judged, truth

    def require(self, holds_true, rule, detail):
        if not holds_true and (self._judged is None or rule in self._judged):
            raise ViolationError(rule, detail)

    def ended(self, command):
        key = command.run.key
        if command.ending == "succeeded":
            self.truth.success[key] = command
            self.truth.failure.pop(key, None)
        else:
            self.truth.failure[key] = command

    def answered(self, request, answer):
        del self.truth.requests[request.id]
        if isinstance(request.wish, r.Accept) and answer.changed:
            for key in self.truth.failure.keys() & request.wish.tasks:
                self.truth.success[key] = self.truth.failure.pop(key)

    def after_turn(self):
        board = self._world.leader.board
        for task in board.tasks.values():
            state, reason, _ = explain(task, board.queue, self._world.now)
            is_whole = state in STATES and reason.endswith(".") and "  " not in reason
            self.require(is_whole, "always a reason", f"{task.name} is {state}: {reason!r}")

    def committed(self):
        """A turn is in the store, and its commands have yet to be launched."""

    def recorded(self, command):
        """The end of a command is in the store."""
