"""The server's process. It serves on a socket that it inherits, until its input is closed."""

# ruff: noqa: E402
import gc

# A snapshot is many objects that live on, and collecting among them would double its cost.
# The same goes for what the imports make, so this comes before them.
gc.set_threshold(100_000, 3, 2)

import logging
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from flask import request
from waitress.server import create_server

from scheduler.core.errors import RefusedError
from scheduler.operations.lineage import pictures
from scheduler.operations.reports.overview import overview
from scheduler.operations.workspace import Workspace
from scheduler.server.app import create_app
from scheduler.server.every_route import ROUTES
from scheduler.server.feed import MAX_LISTENERS
from scheduler.server.guard import Site
from scheduler.store.tallies import count_jobs

#: Besides one for each listener.
_THREADS = 16
#: For the scheduler before any preparing, and for the first page before the graph is laid out.
_HEAD_START_S = 1.0
#: The states of so many are worked out in about the time that a browser takes to load a page.
_MOST_JOBS_PREPARED_LATE = 3000


def main(descriptor: str, root: str, host: str, url: str) -> None:
    # That requests queue up for a moment is no news to the terminal that `sched up` prints to.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    workspace = Workspace(Path(root), Path(root))
    app, is_visited = create_app(workspace, Site(host, url)), threading.Event()
    app.before_request(lambda: is_visited.set() if request.blueprint == "pages" else None)
    server = create_server(
        app,
        sockets=[socket.socket(fileno=int(descriptor))],
        threads=MAX_LISTENERS + _THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        # Waitress takes in a whole body before anyone's token is looked at.
        max_request_body_size=max(route.max_body_bytes for route in ROUTES) + 1,
        ident="sched",
    )
    gc.freeze()
    # The thread that does all the sending would wait this long for its turn after each call.
    sys.setswitchinterval(0.001)
    threading.Thread(target=server.run, daemon=True).start()
    threading.Thread(target=_prepare, args=[workspace, is_visited], daemon=True).start()
    sys.stdin.read()
    os._exit(0)  # waitress cannot be stopped from another thread


def _prepare(workspace: Workspace, is_visited: threading.Event) -> None:
    """Work out what the pages will ask for. That takes memory, so it may await a visit."""
    with suppress(RefusedError):  # whoever asks is told
        if not (is_visited.wait(_HEAD_START_S) or _is_large(workspace)):
            is_visited.wait()
        if workspace.is_led():
            overview(workspace)
            time.sleep(_HEAD_START_S)
            pictures.layout(workspace, None, None)


def _is_large(workspace: Workspace) -> bool:
    with workspace.store.read() as connection:
        return count_jobs(connection) > _MOST_JOBS_PREPARED_LATE


main(*sys.argv[1:])
