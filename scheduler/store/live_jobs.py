"""Which jobs have a run that has not ended."""

from sqlalchemy import Connection, select

from scheduler.store import tables as t


def live_jobs(connection: Connection) -> set[str]:
    live = select(t.runs.c.job_id).where(t.runs.c.ended_at.is_(None))
    return set(connection.scalars(select(t.jobs.c.name).where(t.jobs.c.id.in_(live))))
