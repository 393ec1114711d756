"""Listing the remote files that a name takes, and no more folders than its pattern can reach."""

import posixpath
import time
from contextlib import closing
from functools import partial

from scheduler.core.names import ANY_DEPTH, Name, Wildcard
from scheduler.core.units import format_duration
from scheduler.datasets import limits
from scheduler.datasets.files import is_ignored
from scheduler.datasets.impatient_pool import ImpatientPool
from scheduler.datasets.readings import Reading, SensorError
from scheduler.datasets.remote.stores import Listing, RemoteStore, opened

_PARALLEL_LISTINGS = 8


def read_remote_files(name: Name, done_file: str | None) -> Reading:
    path = "/".join(name.base[1:])
    with opened(name) as store:
        if not name.pattern and path and (entry := store.file(path)):
            beside = posixpath.dirname(path)
            marker = store.file(posixpath.join(beside, done_file)) if done_file else None
            return {"": entry, f"../{done_file}": marker} if marker else {"": entry}
        return _Walk(store, name, done_file).read()


class _Walk:
    """Folders are named from the dataset's base: "", or a path that ends in a slash."""

    def __init__(self, store: RemoteStore, name: Name, done_file: str | None) -> None:
        self._store = store
        self._name = name
        self._done_file = done_file
        self._base = "".join(f"{segment}/" for segment in name.base[1:])
        self._deadline = time.monotonic() + 2 * limits.TIMEOUT_S
        self._reading: Reading = {}

    def read(self) -> Reading:
        folders = [""]
        places = _PARALLEL_LISTINGS if self._store.is_flat else 1
        with closing(ImpatientPool(places, patience_s=None)) as pool:
            while folders:
                visits = [pool.submit(partial(self._visit, folder)) for folder in folders]
                folders = [inner for visit in visits for inner in visit.result()]
        return self._reading

    def _visit(self, folder: str) -> list[str]:
        """Take the folder's files, and give the folders in it that are still to be visited."""
        folders = []
        self._check_limits()
        for child, entry in self._listing(folder):
            member = folder + child
            if entry is None:
                if self._positions(member.split("/")):
                    folders.append(f"{member}/")
            elif self._is_member(member.split("/")):
                self._reading[member] = entry
            self._check_limits()
        return folders

    def _listing(self, folder: str) -> Listing:
        pattern = self._name.pattern
        positions = self._positions(folder.split("/")[:-1])
        # There are several positions only after `**`, which matches any name.
        prefix = self._prefix_at(min(positions)) if len(positions) == 1 else ""
        # Where whatever matches here is taken with all below it, one listing does for all.
        deep = self._store.is_flat and any(
            position == len(pattern) or ANY_DEPTH in pattern[position : position + 2]
            for position in positions
        )
        yield from self._store.listing(self._base + folder, prefix, deep=deep)
        marker = self._done_file
        if marker is None or marker.startswith(prefix):
            return
        if entry := self._store.file(self._base + folder + marker):
            yield marker, entry

    def _prefix_at(self, position: int) -> str:
        segment = self._name.pattern[position] if position < len(self._name.pattern) else ""
        if isinstance(segment, Wildcard):
            # Its spelling departs from its first part where the digits of a time key begin.
            return posixpath.commonprefix([segment.parts[0], str(segment)])
        return segment if isinstance(segment, str) else ""

    def _is_member(self, segments: list[str]) -> bool:
        if segments[-1] == self._done_file:
            return bool(self._positions(segments[:-1]))
        return len(self._name.pattern) in self._positions(segments)

    def _positions(self, segments: list[str]) -> frozenset[int]:
        """How far the pattern has come at this path. Empty if nothing there can match."""
        positions = self._name.start()
        for segment in segments:
            if not segment or is_ignored(self._name, segment):
                return frozenset()
            positions = self._name.advance(positions, segment)
        return positions

    def _check_limits(self) -> None:
        limits.check_member_count(len(self._reading))
        if time.monotonic() > self._deadline:
            raise SensorError(
                f"listing it took over {format_duration(2 * limits.TIMEOUT_S)}. "
                "Narrow its name, or give it a --probe."
            )
