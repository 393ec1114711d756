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

from waitress.server import create_server

from scheduler.core.errors import RefusedError
from scheduler.operations.lineage import pictures
from scheduler.operations.reports.overview import overview
from scheduler.operations.workspace import Workspace
from scheduler.server.app import create_app
from scheduler.server.every_route import ROUTES
from scheduler.server.feed import MAX_LISTENERS
from scheduler.server.guard import Site

#: Besides one for each listener.
_THREADS = 16
_HEAD_START_S = 1.0


def main(descriptor: str, root: str, host: str, url: str) -> None:
    # That requests queue up for a moment is no news to the terminal that `sched up` prints to.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    workspace = Workspace(Path(root), Path(root))
    server = create_server(
        create_app(workspace, Site(host, url)),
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
    threading.Thread(target=_prepare, args=[workspace], daemon=True).start()
    sys.stdin.read()
    os._exit(0)  # waitress cannot be stopped from another thread


def _prepare(workspace: Workspace) -> None:
    """Work out what the first page will ask for, once the scheduler has got going."""
    time.sleep(_HEAD_START_S)
    with suppress(RefusedError):  # whoever asks is told
        if workspace.is_led():
            overview(workspace)
            pictures.layout(workspace, None, None)


main(*sys.argv[1:])
