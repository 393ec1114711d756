"""The pause that follows a restore. It lies over the jobs, and leaves their own pauses alone."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection, select, update

from scheduler.core.definitions import Definition, Definitions, Restored
from scheduler.core.units import listed
from scheduler.store import tables as t
from scheduler.store.database import Transaction

_PAUSE = select(t.workspace.c.restored)


def pause(connection: Connection) -> Restored | None:
    found: Restored | None = connection.scalar(_PAUSE)
    return found


def begin(tx: Transaction, text: str) -> None:
    event = tx.definition_event("workspace.restored", text)
    tx.connection.execute(update(t.workspace), {"restored": Restored(event)})


def resume(tx: Transaction, definitions: Definitions, jobs: Sequence[Definition]) -> None:
    """Take these jobs out of the pause, and end it if it then holds no other."""
    assert definitions.restored
    resumed = definitions.restored.resumed | {each.job_id for each in jobs}
    if not any(d.paused_by_restore and d.job_id not in resumed for d in definitions.jobs.values()):
        tx.definition_event("workspace.resumed", "the pause after the restore is over")
        tx.connection.execute(update(t.workspace), {"restored": None})
    elif resumed != definitions.restored.resumed:
        names = listed(each.name for each in jobs)
        tx.definition_event("workspace.resuming", f"{names} may run, ahead of the rest")
        left = replace(definitions.restored, resumed=resumed)
        tx.connection.execute(update(t.workspace), {"restored": left})
