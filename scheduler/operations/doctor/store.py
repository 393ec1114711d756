"""Examining the store, without making or upgrading it."""

import statistics
import time
from collections.abc import Iterator

from scheduler.core.units import format_duration, format_size
from scheduler.execution.logs.folders import last_logged_run
from scheduler.operations.doctor.findings import (
    PATIENCE_S,
    Context,
    Finding,
    fine,
    problem,
    warning,
)
from scheduler.resources import resource_folder
from scheduler.store import declared, health, migrations
from scheduler.store.database import Store
from scheduler.store.sqlite import IF_DAMAGED, SqliteStore
from scheduler.store.tables import REVISION

#: A turn of the loop takes a few round trips, so this allows about ten turns a second.
_SLOW_ROUND_TRIP_MS = 25
_ROUND_TRIPS = 5


def opening(context: Context) -> Iterator[Finding]:
    workspace = context.workspace
    store = workspace.opener.check()
    revision = None if _is_missing(store) else migrations.revision_of(store)
    if revision is None:
        yield warning("store", f"{store.name} has not been made yet.", "Run `sched init`.")
    elif revision != REVISION:
        migrations.is_behind(store.name, revision, resource_folder("alembic"))
        yield warning(
            "store",
            f"{store.name} is of an earlier release, so its jobs were not examined.",
            "Run `sched down`. The next command upgrades it.",
        )
    else:
        with store.read() as connection:
            context.definitions, context.leader = (
                declared.load(connection),
                workspace.watcher(connection),
            )
            size = format_size(health.size_bytes(connection))
        context.has_store = True
        yield fine("store", f"{store.name}: {size}, revision {revision}.")


def integrity(context: Context) -> Iterator[Finding]:
    store, state_dir = context.workspace.opener.store, context.workspace.state_dir
    if isinstance(store, SqliteStore) and (damage := store.damage()):
        yield problem("integrity", f"{store.name} is damaged: {damage}.", IF_DAMAGED)
        return
    last_logged = last_logged_run(state_dir)  # first, since runs may begin meanwhile
    with store.read() as connection:
        faults, risks = health.faults(connection), health.risky_settings(connection)
    for fault in faults:
        remedy = "Run `sched restore FILE` with your latest backup, into an empty store."
        yield problem("integrity", f"{fault}.", remedy)
    if last_logged > (last_run := store.counters().last_run):
        yield problem(
            "integrity",
            f"The logs go up to run {last_logged} and the store to run {last_run}, as when a "
            "database is put back to an earlier day. New runs would be mixed up with old logs.",
            "Stop the scheduler, and move later runs' files out of .sched/logs and .sched/live.",
        )
    elif not faults:
        what = "Its tables and counters are" if store.is_shared else "The whole file is"
        yield fine("integrity", f"{what} in order.")
    for setting in risks:
        text = f"The server has {setting} off, so after its crash a finished run may run again."
        yield warning("integrity", text, f"Set {setting} = on in postgresql.conf.")


def latency(context: Context) -> Iterator[Finding]:
    store = context.workspace.opener.store
    trip_ms = 1000 * statistics.median(_round_trip_s(store) for _ in range(_ROUND_TRIPS))
    try:
        context.pool.submit(lambda: _take_the_lock(store)).result(PATIENCE_S)
    except TimeoutError:
        where = "pg_stat_activity" if store.is_shared else f"`fuser -v {store.name}`"
        yield problem(
            "latency",
            f"Another process has kept all writers out for over {format_duration(PATIENCE_S)}.",
            f"Unless it is a large import, find it with {where}, and end it.",
        )
        return
    text = f"A read takes {trip_ms:.2f} ms, and the store can be written."
    if trip_ms > _SLOW_ROUND_TRIP_MS:
        yield warning(
            "latency", text, "Run the scheduler nearer to the store, or lighten its load."
        )
    else:
        yield fine("latency", text)


def _is_missing(store: Store) -> bool:
    return isinstance(store, SqliteStore) and not store.path.exists()


def _round_trip_s(store: Store) -> float:
    began_s = time.perf_counter()
    store.counters()
    return time.perf_counter() - began_s


def _take_the_lock(store: Store) -> None:
    with store.rehearse() as tx:
        health.try_writing(tx)
