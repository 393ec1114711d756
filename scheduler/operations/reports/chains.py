"""What caused a run and what it caused, all the way up and down."""

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.operations.access import needs
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import causation, history
from scheduler.store.causation import RunLink
from scheduler.store.history import RunSpan

#: A job that reads its own previous day has a chain as long as its history.
_DEEPEST = 100


class Chain(Struct, frozen=True):
    #: The run itself, its causes and its effects, oldest first.
    runs: list[RunSpan]
    links: list[RunLink]
    #: The jobs whose next runs could make it longer.
    followers: list[str]
    #: It goes on beyond these, which are the nearest, or into runs that have been pruned.
    truncated: bool


@needs("viewer")
def chain(workspace: Workspace, run_id: int, most_links: int) -> Chain:
    """With at most so many links each way."""
    with workspace.store.read() as connection:
        causes, has_more_causes = _walk(connection, run_id, most_links, up=True)
        effects, has_more_effects = _walk(connection, run_id, most_links, up=False)
        below = {run_id, *(link.effect for link in effects)}
        runs = history.spans(connection, below | {link.cause for link in causes if link.cause})
    if all(run.id != run_id for run in runs):
        raise horizon.missing_run(workspace, run_id)
    downstream = workspace.graph().downstream
    jobs = {run.job for run in runs if run.id in below}
    followers = jobs.union(*(downstream.get(job, ()) for job in jobs))
    has_more_causes |= bool({link.cause for link in causes} - {None, *(run.id for run in runs)})
    return Chain(runs, causes + effects, sorted(followers), has_more_causes or has_more_effects)


def _walk(connection: Connection, start: int, most: int, *, up: bool) -> tuple[list[RunLink], bool]:
    """Breadth first. Also says whether a limit stopped it."""
    found: list[RunLink] = []
    seen, edge = {start}, {start}
    for _ in range(_DEEPEST):
        links = causation.links(connection, edge, most + 1 - len(found), up=up)
        found += links
        edge = {end for link in links if (end := link.cause if up else link.effect)} - seen
        seen |= edge
        if not edge or len(found) > most:
            return found[:most], len(found) > most
    return found, True
