"""How far back the record is whole, and what to tell those who ask for more."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core.errors import NotFoundError
from scheduler.core.retention import Keeping, format_age
from scheduler.operations.access import needs
from scheduler.operations.workspace import Workspace
from scheduler.store import retention
from scheduler.store.history import RunSpan, moment


class Horizon(Struct, frozen=True):
    keep_logs: str
    keep_history: str
    #: Before these, some have been pruned. None where none has.
    logs_from: datetime | None
    history_from: datetime | None
    lineage_from: datetime | None

    @property
    def note_on_history(self) -> str:
        return _note("History", self.history_from, "keep_history", self.keep_history)


@needs("viewer")
def horizon(workspace: Workspace) -> Horizon:
    with workspace.store.read() as connection:
        state, ages = retention.load(connection), keeping_of(workspace, connection).ages
    times = state.logs_from, state.history_from, state.lineage_from
    logs, history, lineage = (moment(at) if at else None for at in times)
    return Horizon(format_age(ages.logs_s), format_age(ages.history_s), logs, history, lineage)


def keeping_of(workspace: Workspace, connection: Connection) -> Keeping:
    """The scheduler's settings may be in its environment only, and must hold for commands too."""
    return workspace.settings.keeping.over(retention.load(connection).keeping)


def whole_from(workspace: Workspace) -> float:
    """The time from which the graph and its states can be told, which is 0 until some is pruned."""
    with workspace.store.read() as connection:
        return retention.load(connection).history_from


def note_on_history(workspace: Workspace) -> str:
    """Empty until some has been pruned."""
    return horizon(workspace).note_on_history


def missing_run(workspace: Workspace, run_id: int) -> NotFoundError:
    with workspace.store.read() as connection:
        is_pruned = 0 < run_id <= retention.load(connection).last_run
    if is_pruned:
        return NotFoundError(f"run {run_id} is no longer on record. {note_on_history(workspace)}")
    return NotFoundError(f"there is no run {run_id}. `sched runs` lists them.")


def refuse_if_log_was_pruned(workspace: Workspace, run: RunSpan) -> None:
    """For a run that has no log, which it also lacks if it printed nothing."""
    known = horizon(workspace)
    if run.ended_at and known.logs_from and run.ended_at < known.logs_from:
        note = _note("Output", known.logs_from, "keep_logs", known.keep_logs)
        raise NotFoundError(f"the log of run {run.id} is no longer kept. {note}")


def refuse_states_at(workspace: Workspace, at: datetime | None) -> None:
    if at and at.timestamp() < whole_from(workspace):
        note = note_on_history(workspace)
        raise NotFoundError(f"the states of that time are no longer on record. {note}")


def refuse_graph_at(workspace: Workspace, at: datetime | None) -> None:
    """Definitions are all kept, so the graph is whole until a found edge has been pruned."""
    if at and (known := horizon(workspace)).lineage_from and at < known.lineage_from:
        note = _note("Imported lineage", known.lineage_from, "keep_history", known.keep_history)
        raise NotFoundError(f"the graph of that time is no longer whole. {note}")


def _note(what: str, since: datetime | None, setting: str, age: str) -> str:
    if not since:
        return ""
    return (
        f"{what} from before {since:%Y-%m-%d %H:%M:%S} has been pruned, "
        f"by `sched prune` or by the setting `{setting}` (now {age})."
    )
