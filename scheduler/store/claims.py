"""The runs that the leader offers to workers, and that each is claimed by one of them.

A worker writes in single statements that skip locked rows. So a process that is frozen at any
moment holds up no other, and the two sides cannot deadlock.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, func, select, update

from scheduler.store import tables as t
from scheduler.store.workers import RESULTS

_CLAIM = t.claims.c
_NOW = "extract(epoch FROM clock_timestamp())::float8"

# These run for every command, so they go straight to the driver.
_CLOSE_AND_OFFER = """
    WITH closed AS (DELETE FROM claims WHERE run_id = ANY(%b::bigint[]))
    INSERT INTO claims (as_of, is_cancelled, run_id, queue, takes_slot, assignment)
    SELECT %s, false, * FROM unnest(%b::bigint[], %b::text[], %b::boolean[], %b::text[])
"""
_CLAIM_RUNS = """
    UPDATE claims SET worker = %s WHERE run_id IN (
        SELECT run_id FROM claims
        WHERE run_id = ANY(%s::bigint[]) AND worker IS NULL AND queue = ANY(%s::text[])
            AND as_of = (SELECT last_definition_event FROM workspace)
            AND %s = (SELECT version_num FROM alembic_version)
        FOR UPDATE SKIP LOCKED
    ) RETURNING as_of, assignment
"""
_REPORT = f"""
    UPDATE claims SET result = given.result, reported_at = {_NOW}
    FROM unnest(%s::bigint[], %b::text[]) AS given (run_id, result)
    WHERE claims.run_id = given.run_id AND claims.run_id IN (
        SELECT run_id FROM claims WHERE run_id = ANY(%s::bigint[]) AND worker = %s
        FOR UPDATE SKIP LOCKED
    ) RETURNING claims.run_id, pg_notify(%s, '{RESULTS}')
"""
_NEWS = f"""
    SELECT run_id, worker, result, {_NOW} - reported_at FROM claims
    WHERE result IS NOT NULL OR (worker IS NOT NULL AND run_id = ANY(%s::bigint[]))
"""


class Offer(NamedTuple):
    run_id: int
    queue: str
    takes_slot: bool
    assignment: str


class News(NamedTuple):
    run_id: int
    worker: str
    result: str | None
    #: Since the result was reported.
    age_s: float | None


def close_and_offer(
    connection: Connection, over: Collection[int], offers: Collection[Offer], as_of: int
) -> None:
    columns = ([getattr(offer, name) for offer in offers] for name in Offer._fields)
    _run(connection, _CLOSE_AND_OFFER, list(over), as_of, *columns)


def take_back(connection: Connection, run_ids: Collection[int]) -> list[int]:
    """Those of the runs that no worker has claimed, and that none can claim now."""
    taking = delete(t.claims).where(_CLAIM.run_id.in_(run_ids), _CLAIM.worker.is_(None))
    return list(connection.scalars(taking.returning(_CLAIM.run_id)))


def cancel(connection: Connection, run_ids: Collection[int]) -> None:
    connection.execute(update(t.claims).where(_CLAIM.run_id.in_(run_ids)).values(is_cancelled=True))


def news(connection: Connection, unclaimed: Collection[int]) -> list[News]:
    """The runs that have a result, and those of the `unclaimed` that have been claimed since."""
    return [News(*row) for row in _run(connection, _NEWS, list(unclaimed)).fetchall()]


def live(connection: Connection) -> list[Row[int, str, bool, str | None, bool]]:
    columns = _CLAIM["run_id", "queue", "takes_slot", "worker", "is_cancelled"]
    return list(connection.execute(select(*columns)))


def claim(
    connection: Connection,
    worker: str,
    run_ids: Collection[int],
    queues: Collection[str],
    revision: str,
) -> list[tuple[int, str]]:
    """For each run that it got: the definition event that it rests on, and its assignment."""
    found = _run(connection, _CLAIM_RUNS, worker, list(run_ids), list(queues), revision)
    return list(found.fetchall())


def report(
    connection: Connection, worker: str, results: Mapping[int, str], channel: str
) -> list[int]:
    """The runs whose results were taken. The others are locked, or are no longer the worker's."""
    run_ids = list(results)
    found = _run(connection, _REPORT, run_ids, list(results.values()), run_ids, worker, channel)
    return [row[0] for row in found.fetchall()]


def held_by(connection: Connection, worker: str) -> dict[int, bool]:
    """The worker's runs that have no result yet, each with whether it is cancelled."""
    query = select(*_CLAIM["run_id", "is_cancelled"])
    rows = connection.execute(query.where(_CLAIM.worker == worker, _CLAIM.result.is_(None)))
    return dict(rows.all())


def slots_in_use(connection: Connection) -> dict[str, int]:
    """By worker."""
    query = select(_CLAIM.worker, func.count()).where(_CLAIM.takes_slot, _CLAIM.result.is_(None))
    return dict(connection.execute(query.group_by(_CLAIM.worker)).all())


def workers_of(connection: Connection, run_ids: Collection[int]) -> dict[int, str]:
    """Of those of these live runs that have been claimed."""
    query = select(*_CLAIM["run_id", "worker"]).where(_CLAIM.run_id.in_(run_ids))
    return dict(connection.execute(query.where(_CLAIM.worker.is_not(None))).all())


def _run(connection: Connection, statement: str, *parameters: object) -> Any:
    cursor = connection.connection.cursor()
    cursor.execute(statement, parameters)
    return cursor
