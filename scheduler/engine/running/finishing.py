"""From a command's exit to what its run made. A successor can safely repeat every step."""

from collections.abc import Callable

from msgspec.structs import replace

from scheduler.core import summons
from scheduler.core.board import Board, Sightings
from scheduler.core.records import Outcome, Sighting
from scheduler.core.tasks import Task
from scheduler.core.units import printable
from scheduler.datasets.listings import Listings
from scheduler.engine.background import Background
from scheduler.engine.observing import looks
from scheduler.engine.observing.observer import Observer
from scheduler.engine.observing.poller import must_exist
from scheduler.engine.observing.polls import Poll
from scheduler.execution.outputs import OutputError, Outputs, in_words


class Finishing:
    """Publishes, finds new partitions, fingerprints, and then calls `then`. The locks stay held."""

    def __init__(
        self,
        board: Board,
        observer: Observer,
        background: Background,
        task: Task,
        outcome: Outcome,
        then: Callable[[Outcome, Sightings], None],
    ) -> None:
        self._board = board
        self._observer = observer
        self._background = background
        self._task = task
        self._outcome = outcome
        self._then = then

    def begin(self, outputs: Outputs, *, publishes: bool) -> None:
        def publish() -> str | None:
            try:
                if publishes:
                    outputs.publish()
            except (OutputError, OSError) as error:
                return in_words(error)
            finally:
                outputs.clear_staging()
            return None

        def go_on(problem: str | None) -> None:
            if publishes and not problem:
                self.take_outputs()
            else:
                self._end(problem, {})

        self._background.do(publish, go_on, quick=not outputs.is_atomic)

    def take_outputs(self) -> None:
        # A board that was just loaded or tidied does not have the task's readers on it yet.
        if self._board.wiring.families:
            summons.downstream(self._board.wiring, self._task, uses=False)
        # A job that writes a whole folder may have made partitions that nobody knows of.
        written = summons.families_written(self._board.wiring, self._task)
        unknown = [f for f, keys in written if f.name.is_local and not f.template.is_complete(keys)]
        self._observer.discover(unknown, lambda _: self._fingerprint())

    def _fingerprint(self) -> None:
        board = self._board
        planned = looks.at_outputs(board, self._task)
        polls = self._observer.poller.at_outputs(self._task)

        def look_at_all() -> Sightings | str:
            for poll in polls:
                poll.carry_out(board)
            listings = Listings()
            try:
                return {look.dataset: look.sight(look.survey(listings)) for look in planned}
            except OSError as error:
                return in_words(error)

        def end(seen: Sightings | str) -> None:
            if isinstance(seen, str):
                self._end(seen, {})
                return
            for poll in polls:
                seen |= self._shown_by(poll)
            self._end(self._lacking(polls), seen)

        is_quick = not polls and looks.are_quick(planned)
        self._background.do(look_at_all, end, quick=is_quick, remote=bool(polls))

    def _shown_by(self, poll: Poll) -> Sightings:
        """Where a poll shows nothing, the write counts as a change, as it does without one."""
        if poll.error or not any(found.entries for found in poll.found.values()):
            return {}
        differing = {d: sighting for d, (_, sighting) in poll.differences(self._board).items()}
        polled = (
            d for d in self._board.footprint(self._task) if d.declared == poll.dataset.declared
        )
        return {
            d: differing.get(d, Sighting({})) for d in polled if d in differing or d.memory.members
        }

    def _lacking(self, polls: list[Poll]) -> str | None:
        for poll in polls:
            is_empty = not poll.error and not any(found.entries for found in poll.found.values())
            is_promised = poll.dataset in self._task.writes and must_exist(poll.dataset)
            if is_promised and is_empty:
                return f"exit code 0, but its output {poll.dataset.name.text} is missing"
        return None

    def _end(self, problem: str | None, seen: Sightings) -> None:
        if problem:
            self._then(replace(self._outcome, ending="failed", error=printable(problem)), {})
        else:
            self._then(self._outcome, seen)
