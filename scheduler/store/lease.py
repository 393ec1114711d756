"""The lease by which one scheduler leads a shared store. It runs out by the server's clock."""

from sqlalchemy import column, exists, func, or_, select, table, update

from scheduler.store import tables as t
from scheduler.store.postgres import PostgresStore
from scheduler.store.server_clock import SERVER_NOW

#: The advisory lock that every `sched up` shares, whether it leads or stands by.
SCHEDULERS = 0x73636864

_LEASE = t.lease.c
_SESSIONS = table("pg_stat_activity", *map(column, ("pid", "application_name", "datname")))
_LOCKS = table("pg_locks", *map(column, ("pid", "locktype", "classid", "objid")))


def take(store: PostgresStore, length_s: float) -> int | None:
    """The new epoch, or None while another holds it. No earlier leader can write afterwards."""
    is_free = or_(_LEASE.expires_at < SERVER_NOW, _LEASE.holder == store.client)
    with store.connect() as connection:
        if not (last := connection.execute(select(t.lease).where(is_free)).first()):
            return None
        epoch: int = last.epoch + 1
        mine = {"epoch": epoch, "holder": store.client, "expires_at": SERVER_NOW + length_s}
        taking = update(t.lease).where(is_free, _LEASE.epoch == last.epoch).values(mine)
        if not connection.execute(taking).rowcount:
            return None
        if last.holder not in ("", store.client):
            # It may be frozen in mid-write, with the workspace's row locked.
            its = _SESSIONS.c.application_name == last.holder
            connection.execute(select(func.pg_terminate_backend(_SESSIONS.c.pid)).where(its))
        fence = update(t.workspace).where(t.workspace.c.epoch < epoch).values(epoch=epoch)
        return epoch if connection.execute(fence).rowcount else None


def renew(store: PostgresStore, epoch: int, length_s: float) -> bool:
    """False if another has taken it."""
    with store.connect() as connection:
        renewal = (
            update(t.lease).where(_LEASE.epoch == epoch).values(expires_at=SERVER_NOW + length_s)
        )
        return bool(connection.execute(renewal).rowcount)


def release(store: PostgresStore, epoch: int) -> None:
    with store.connect() as connection:
        connection.execute(
            update(t.lease).where(_LEASE.epoch == epoch).values(holder="", expires_at=0)
        )


def is_held(store: PostgresStore) -> bool:
    with store.connect() as connection:
        return bool(connection.scalar(select(_LEASE.expires_at >= SERVER_NOW)))


def has_schedulers(store: PostgresStore) -> bool:
    """It needs no table, so that it can be asked of a store of any release."""
    lock = _LOCKS.c
    holds = (lock.locktype == "advisory", lock.classid == SCHEDULERS, lock.objid == store.scope)
    is_here = (_SESSIONS.c.pid == _LOCKS.c.pid, _SESSIONS.c.datname == func.current_database())
    with store.connect() as connection:
        return bool(connection.scalar(select(exists().where(*holds, *is_here))))
