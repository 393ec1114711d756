"""Examining what lies outside: databases, the broker, and the receivers of messages."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from sqlalchemy import literal_column, select

from scheduler.core.reasons import command
from scheduler.core.units import counted, format_duration, listed
from scheduler.datasets import connections as urls
from scheduler.datasets.databases.servers import visit
from scheduler.datasets.guard import safe_line, secrets_among
from scheduler.notifications import addresses
from scheduler.operations.doctor.findings import (
    PATIENCE_S,
    Context,
    Finding,
    fine,
    problem,
    warning,
)
from scheduler.operations.notifications import subscribing
from scheduler.operations.notifications.receivers import receivers
from scheduler.operations.openlineage import sending as lineage_sender
from scheduler.store import history
from scheduler.store.belonging import STORE_FILE

#: How each kind of database file begins: from which byte, and with what.
_MAGIC = {"sqlite": (0, b"SQLite format 3\0"), "duckdb": (8, b"DUCK")}
_TROUBLES = tuple(f"{lineage_sender.NAME}.{verb}" for verb in ("failed", "resumed", "stopped"))


def connections(context: Context) -> Iterator[Finding]:
    """All at once, and with the scheduler's variables."""
    known = {name: each.url for name, each in context.definitions.connections.items() if each.url}
    deadline_s = time.monotonic() + PATIENCE_S
    visits = {name: context.pool.submit(partial(_visit, context, name)) for name in known}
    for name, url in known.items():
        try:
            yield _within(visits[name], deadline_s)
        except Exception as error:  # each driver has errors of its own
            secrets = [*urls.secrets_in(url, context.environ), *secrets_among(context.environ)]
            yield problem(
                f"connection {name}",
                safe_line(error, also=secrets).rstrip(".") + ".",
                f"Check the database, or correct it with `{command('connection add', name)} URL`.",
            )


def broker(context: Context) -> Iterator[Finding]:
    settings = context.workspace.settings
    if not (url := settings.broker_url):
        return
    settings.require_celery()
    from scheduler.execution.workers.broker import Broker

    def connect() -> Finding:
        with Broker(url, "doctor").connection() as connection:
            connection.channel()
            return fine("broker", f"{connection.hostname}:{connection.port} answers.")

    try:
        yield _within(context.pool.submit(connect), time.monotonic() + PATIENCE_S)
    except Exception as error:  # each transport has errors of its own
        text = safe_line(error, url).rstrip(".") + "."
        yield problem("broker", text, "Start it, or check SCHED_BROKER_URL.")


def notifications(context: Context) -> Iterator[Finding]:
    listings = subscribing.listing(context.workspace)
    faults = []
    for receiver, listing in zip(receivers(context.workspace), listings, strict=True):
        name, url = receiver.name, receiver.subscription.url or ""
        if unset := addresses.unset_variables(url, context.environ):
            text = f"The URL of {name} names {listed(unset)}, which is not set."
            faults.append(problem("notifications", text, "Set it where the scheduler starts."))
        elif listing.error:
            waiting = counted(listing.waiting, "message")
            text = f"{name} fails, with {waiting} waiting: {listing.error.rstrip('.')}."
            remedy = f"Mend it, and try it with `{command('subscription test', name)}`."
            faults.append(problem("notifications", text, remedy))
    yield from faults
    if listings and not faults:
        yield fine("notifications", f"None of {counted(len(listings), 'receiver')} is failing.")


def openlineage(context: Context) -> Iterator[Finding]:
    url = context.workspace.settings.openlineage_url
    if not (url or context.environ.get("SCHED_OPENLINEAGE_URL")):
        return
    with context.workspace.store.read() as connection:
        last = history.events(connection, kinds=_TROUBLES, last=1)
    if last and last[0].kind == _TROUBLES[0]:
        yield problem("openlineage", last[0].text, "Check the receiver, and openlineage_url.")
    else:
        yield fine("openlineage", "Its receiver is not failing.")


def _within(outcome: Future[Finding], deadline_s: float) -> Finding:
    try:
        outcome.exception(max(deadline_s - time.monotonic(), 0))
    except TimeoutError:
        raise TimeoutError(f"There was no answer within {format_duration(PATIENCE_S)}") from None
    return outcome.result()


def _visit(context: Context, name: str) -> Finding:
    root, subject = str(context.workspace.root), f"connection {name}"
    url = urls.expanded(context.definitions.connections[name].url or "", context.environ, root)
    backend = urls.backend_of(url)
    if backend in _MAGIC:
        return _of_file(subject, backend, urls.file_of(url))
    if extra := urls.missing_extra(url):
        remedy = f"Run: pip install 'sched-workflows[{extra}]'"
        return problem(subject, "Its driver is missing.", remedy)
    began_s = time.monotonic()
    with visit(url, root, PATIENCE_S) as connection:
        connection.execute(select(literal_column("1")))
    return fine(subject, f"It answers in {1000 * (time.monotonic() - began_s):.0f} ms.")


def _of_file(subject: str, backend: str, path: str | None) -> Finding:
    """It is not opened as a database: a lock on it would make a job's writer fail."""
    if path is None:
        return fine(subject, "It names no file, and was not tried.")
    if not os.path.exists(path):
        text = f"{path} does not exist yet."
        return warning(subject, text, "Unless a job is to make it, correct the connection's URL.")
    if os.path.basename(os.path.realpath(path)) == STORE_FILE:
        return fine(subject, f"{path} is there.")  # closing it would drop this process's locks
    offset, magic = _MAGIC[backend]
    with open(path, "rb") as file:
        head = file.read(offset + len(magic))
    if head and head[offset:] != magic:
        return problem(subject, f"{path} is no {backend} file.", "Correct the connection's URL.")
    return fine(subject, f"{path} is there.")
