"""The sockets at which a keeper's runs ask for errands. `errands.py` has the other ends."""

import os
import select
import socket
import sys
from contextlib import suppress

from scheduler.execution.live import LiveFolder
from scheduler.execution.process_table import REPORT_VARIABLE
from scheduler.execution.protocol import Launch
from scheduler.execution.spawning import start_session

SOCKET_VARIABLE = "SCHED_ERRANDS"
STORE_VARIABLE = "SCHED_DATABASE_URL"

_RUNNER = [sys.executable, "-P", "-m", "scheduler.cli.errand"]


class ErrandSockets:
    """A socket for each run, if the keeper has a store's URL to withhold."""

    def __init__(self, live: LiveFolder, poller: "select.poll") -> None:
        self._live = live
        self._poller = poller
        self._sockets: dict[int, socket.socket] = {}  # By run id.
        self._envs: dict[int, tuple[socket.socket, dict[str, str]]] = {}  # By file descriptor.

    def open(self, launch: Launch) -> Launch:
        """Returns the launch, told where its socket is."""
        if STORE_VARIABLE not in os.environ:
            return launch
        path = self._live.path(launch.run_id, "errands")
        listener = self._sockets[launch.run_id] = socket.socket(socket.AF_UNIX)
        # Only sched's own variables: the job's PGHOST or PYTHONPATH would lead it astray.
        env = {name: value for name, value in launch.env.items() if name.startswith("SCHED_")}
        env[REPORT_VARIABLE] = self._live.path(launch.run_id, "report")  # It is part of the run.
        # A file system that has no sockets fails the errands, and not the run.
        with suppress(OSError):
            os.chdir(self._live.folder)  # A socket's path may have only about 100 bytes.
            listener.bind(os.path.basename(path))
            listener.listen()
            listener.setblocking(False)
            self._envs[listener.fileno()] = listener, env
            self._poller.register(listener, select.POLLIN)
        return launch._replace(env=launch.env | {SOCKET_VARIABLE: path})

    def admit(self, fd: int) -> None:
        """Start an errand, if that is a socket of these and someone is calling."""
        if fd not in self._envs:
            return
        listener, env = self._envs[fd]
        with suppress(OSError), listener.accept()[0] as caller:  # The caller is hung up on.
            caller.setblocking(True)
            # Its output must not be the keeper's, which is the pipe to the scheduler.
            start_session(sys.executable, _RUNNER, os.environ | env, caller.fileno(), 2)

    def close(self, run_id: int) -> None:
        if listener := self._sockets.pop(run_id, None):
            if self._envs.pop(listener.fileno(), None):
                self._poller.unregister(listener)
            listener.close()
