"""The child process that reads a SQLite or DuckDB file without getting in a writer's way.

A reader's lock would make writers of either fail. So the file is read with no lock, and the
result counts only if nobody wrote meanwhile.
"""

import errno
import os
import pickle
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from scheduler.datasets.readings import Reading
from scheduler.datasets.tables import Query, Table

T = TypeVar("T")

#: A second write within this time of the first may leave the file's times as they were.
_CLOCK_TICK_S = 0.02
_COARSE_CLOCK_TICK_S = 2.0
_PATIENT_TRIES = 5
_LASTING_S = 0.2


class Request(NamedTuple):
    backend: str
    path: str
    subject: Table | Query
    #: There is no earlier reading to fall back on.
    is_first: bool
    #: How many tries in a row a writer has spoilt.
    misses: int = 0


class Stamp(NamedTuple):
    written_at: float
    files: tuple[tuple[object, ...], ...]


def stamp_of(path: str) -> Stamp:
    """What any write changes: the stat of the file and of its write-ahead log."""
    files: list[tuple[object, ...]] = []
    written_at = 0.0
    for suffix in ("", "-wal", ".wal"):
        try:
            status = os.stat(path + suffix)
        except (FileNotFoundError, NotADirectoryError):
            continue
        # SQLite, as root, sets the owner of the log, and so its ctime, on merely opening it.
        changed_ns = status.st_mtime_ns if suffix else status.st_ctime_ns
        files.append((suffix, status.st_size, status.st_mtime_ns, changed_ns, status.st_ino))
        written_at = max(written_at, changed_ns / 1e9)
    return Stamp(written_at, tuple(files))


def main() -> None:
    request: Request = pickle.loads(bytes.fromhex(sys.argv[1]))
    reading = None
    try:
        for more in range(_PATIENT_TRIES + 1 if request.is_first else 1):
            if (reading := attempt(request._replace(misses=request.misses + more))) is not None:
                break
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
    sys.stdout.buffer.write(pickle.dumps(reading))


def attempt(request: Request) -> Reading | None:
    """None if a writer has the file now."""
    backend, path, _, is_first, misses = request
    return undisturbed(backend, path, partial(_read, request), is_first=is_first, misses=misses)


def undisturbed(
    backend: str, path: str, read: Callable[[bool], T], *, is_first: bool, misses: int
) -> T | None:
    """What `read` gives, unless a writer got in between. It is told whether to use the log."""
    if backend == "sqlite" and _has_lasting_log(path, misses):
        # The one case where readers and writers get along.
        return read(True)
    before = stamp_of(path)
    tick_s = _COARSE_CLOCK_TICK_S if before.written_at.is_integer() else _CLOCK_TICK_S
    time.sleep(min(max(before.written_at + tick_s - time.time(), 0), tick_s))
    if _must_wait(backend, path, is_first):
        return None
    try:
        result = read(False)
    except Exception:
        if stamp_of(path) == before:
            raise
        return None  # what was read was torn
    return result if stamp_of(path) == before else None


def _must_wait(backend: str, path: str, is_first: bool) -> bool:
    if backend == "duckdb":
        # The file is sound between writes, but a job that a change starts could not open it.
        return not is_first and _is_locked(path)
    return os.path.exists(f"{path}-wal") or _journal_is_hot(path) or _is_locked(path)


def _has_lasting_log(path: str, misses: int) -> bool:
    """Whether SQLite's write-ahead log stays, rather than coming and going with brief writers.

    Whoever opens such a file first locks it for an instant, so between those we must not,
    unless they leave no gap in which to read it otherwise.
    """
    try:
        with open(f"{path}-wal", "rb") as log:
            time.sleep(_LASTING_S if misses < _PATIENT_TRIES else 0)
            return os.fstat(log.fileno()).st_nlink > 0
    except FileNotFoundError:
        return False


def _journal_is_hot(path: str) -> bool:
    """Whether SQLite's file holds part of a transaction, perhaps of a writer that crashed."""
    try:
        with open(f"{path}-journal", "rb") as journal:
            return any(journal.read(1))
    except FileNotFoundError:
        return False


def _is_locked(path: str) -> bool:
    with open(path, "rb") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except OSError as error:
            return error.errno in (errno.EACCES, errno.EAGAIN)
    return False


def _read(request: Request, in_wal_mode: bool) -> Reading | None:
    if request.backend == "duckdb":
        from scheduler.datasets.databases.duckdb_files import read_duckdb

        return read_duckdb(request.path, request.subject)
    from scheduler.datasets.databases.sqlite_files import read_sqlite

    return read_sqlite(request.path, request.subject, in_wal_mode=in_wal_mode)
