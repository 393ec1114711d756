"""Polling a SQLite or DuckDB file: stat it, and read it only when that shows a change."""

import os
import pickle
import sys
import time

from scheduler.datasets.children import last_line, run_child
from scheduler.datasets.connections import backend_of, expanded, file_of
from scheduler.datasets.databases.file_queries import Request, stamp_of
from scheduler.datasets.readings import BusyError, Reading, SensorError
from scheduler.datasets.tables import Query, Table

POLL_INTERVAL_S = 1.0
#: Until then a second write may leave the times alone, or a commit may still be syncing.
TRUST_AFTER_S = 3.0


class DatabaseFile:
    def __init__(self, url: str, root: str, subject: Table | Query) -> None:
        self._url = url
        self._root = root
        self._subject = subject
        self._last: Reading | None = None
        self._trusted_stamp: object = None
        self._misses = 0

    def read_if_changed(self) -> Reading:
        if self._last is not None and stamp_of(self._path()) == self._trusted_stamp:
            return dict(self._last)
        return self.read()

    def read(self) -> Reading:
        path = self._path()
        stamp = stamp_of(path)
        is_old = time.time() - stamp.written_at >= TRUST_AFTER_S
        reading = self._ask_child(path) if os.path.exists(path) else {}
        self._misses = self._misses + 1 if reading is None else 0
        if reading is not None:
            self._last, self._trusted_stamp = reading, stamp if is_old else None
        if self._last is None:
            raise BusyError(f"{path} is being written. It will be read once that is over.")
        return dict(self._last)

    def _path(self) -> str:
        path = file_of(expanded(self._url, os.environ, self._root))
        if path is None:
            raise SensorError("the connection's URL names no file, so there is nothing to poll.")
        return os.path.realpath(path)

    def _ask_child(self, path: str) -> Reading | None:
        """In a process of its own, which can be killed and does not hold up our threads."""
        backend = backend_of(self._url, os.environ)
        request = Request(backend, path, self._subject, self._last is None, self._misses)
        module = "scheduler.datasets.databases.file_queries"
        argv = [sys.executable, "-P", "-c", f"import {module} as m; m.main()"]
        what = f"reading {os.path.basename(path)}"
        finished = run_child(what, [*argv, pickle.dumps(request).hex()], self._root, os.environ)
        if finished.exit_code:
            reason = last_line(finished.complaints) or f"exit code {finished.exit_code}"
            raise SensorError(f"{what} failed: {reason}")
        reading: Reading | None = pickle.loads(finished.output)
        return reading
