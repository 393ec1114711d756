"""What a run's page links to."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core.errors import NotFoundError
from scheduler.operations.access import needs
from scheduler.operations.reports import details
from scheduler.operations.workspace import Workspace
from scheduler.store import causation, history, relatives
from scheduler.store.history import RunRecord, RunSpan

MOST_ATTEMPTS_EACH_WAY = 10
MOST_LINKED = 100


class InputChange(Struct, frozen=True):
    dataset: str
    version: int
    #: None for a change from outside.
    run: int | None


class RunRelatives(Struct, frozen=True):
    #: Of the same job.
    previous: int | None
    next: int | None
    #: The last before it of the same task, or else of the same job.
    last_success: int | None
    #: Itself, and the runs that it is a retry of or that are retries of it, in order.
    attempts: list[int]
    #: The versions that made it due.
    causes: list[InputChange]
    #: The runs that its versions made due.
    effects: list[int]
    #: Each run that is named above, or that made one of its inputs.
    runs: list[RunSpan]


@needs("viewer")
def relatives_of(workspace: Workspace, run_id: int) -> RunRelatives:
    run = details.run(workspace, run_id)
    with workspace.store.read() as connection:
        if not (place := relatives.place(connection, run_id)):
            raise NotFoundError(f"run {run_id} never began, and was taken back.")
        previous, next_ = (relatives.neighbour(connection, place, later=x) for x in (False, True))
        last_success = relatives.last_success(connection, place)
        attempts = _attempts(connection, run, place)
        above, below = (
            causation.links(connection, [run_id], MOST_LINKED, up=x) for x in (True, False)
        )
        causes = [
            InputChange(k.dataset, k.version, k.cause) for k in above if k.dataset and k.version
        ]
        effects = sorted({link.effect for link in below if link.dataset})
        makers = [each.run for each in causes] + [each.run for each in run.inputs[:MOST_LINKED]]
        named = {previous, next_, last_success, *attempts, *effects, *makers}
        spans = history.spans(connection, [each for each in named if each])
    return RunRelatives(previous, next_, last_success, attempts, causes, effects, spans)


def _attempts(connection: Connection, run: RunRecord, place: relatives.Place) -> list[int]:
    def series(step: int, most: int) -> Iterator[int]:
        found = relatives.attempts(connection, place, most, later=step > 0)
        for (run_id, attempt), expected in zip(found, count(run.attempt + step, step)):
            if attempt != expected:
                return
            yield run_id

    earlier = list(series(-1, min(run.attempt - 1, MOST_ATTEMPTS_EACH_WAY)))
    return [*reversed(earlier), run.id, *series(1, MOST_ATTEMPTS_EACH_WAY)]
