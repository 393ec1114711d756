"""Reading only the definitions around a few jobs or datasets, so that size does not matter.

The code that works on all definitions works on such a part of them, unchanged.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from scheduler.core import places
from scheduler.core.definitions import Definitions
from scheduler.core.names import parse
from scheduler.core.partitions import family_of
from scheduler.datasets.aliases import origins_of, proper_name
from scheduler.datasets.links import Resolver
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, mentions
from scheduler.store.mentions import Mention

#: Jobs and datasets together. Past this many, it is quicker to read all definitions at once.
MOST_MEMBERS = 400


class TooWideError(Exception):
    """The caller should work on all definitions instead."""


class Detours:
    """The stored names that a symlink or a connection's alias leads elsewhere.

    Symlinks come and go unannounced, so each stored path is asked about. That is one system call
    for each, and the only cost here that grows with the workspace.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._root, self._resolver = str(workspace.root), Resolver()
        #: By the place that they lead to, their stored places.
        self._stored: dict[str, list[str]] = defaultdict(list)
        with workspace.store.read() as connection:
            self._connections = declared.connections(connection)
            for stored, real in (*self._symlinked(connection), *self._aliased(connection)):
                self._stored[real].append(stored)
        self._ends = sorted(self._stored)

    def places_of(self, text: str) -> set[str]:
        """Where a name lies as it is written, and where it leads."""
        name = parse(text, self._root)
        link = self._resolver.links([name]).get(text) or parse(self._proper(text), self._root)
        return {places.place_of(name), places.place_of(link)}

    def leading_to(self, place: str) -> list[str]:
        """The stored places of those whose ends meet this one."""
        first, last = places.range_below(place)
        below = self._ends[bisect_left(self._ends, first) : bisect_left(self._ends, last)]
        ends = (*places.above(place), *below)
        return [stored for end in ends for stored in self._stored.get(end, ())]

    def _symlinked(self, connection: Connection) -> Iterator[tuple[str, str]]:
        for start, prefix in ((f"{places.ROOT}/", self._root.rstrip("/")), ("/", "")):
            for stored in mentions.places_from(connection, start):
                path, _, rest = f"{prefix}/{stored.removeprefix(start)}".rpartition("/")
                if path and (real := self._resolver.resolve(path)) != path:
                    yield stored, f"{real.rstrip('/')}/{rest}"

    def _aliased(self, connection: Connection) -> Iterator[tuple[str, str]]:
        for origin in origins_of(self._connections):
            for text in mentions.names_from(connection, origin.casefold()):
                yield places.stored_place(text), places.stored_place(self._proper(text))

    def _proper(self, text: str) -> str:
        return proper_name(text, self._connections)


class Neighbourhood:
    """It starts empty and only grows. Any step may raise `TooWideError`."""

    def __init__(self, workspace: Workspace, detours: Detours | None = None) -> None:
        self._store, self._root = workspace.store, str(workspace.root)
        self._detours = detours or Detours(workspace)
        self._job_ids: set[int] = set()
        self._datasets: set[str] = set()
        self._surrounded: set[str] = set()
        self._followed: set[str] = set()

    def __len__(self) -> int:
        return len(self._job_ids) + len(self._datasets)

    def definitions(self) -> Definitions:
        with self._store.read() as connection:
            return declared.load_part(connection, self._job_ids, self._datasets)

    def add_jobs(self, names: Iterable[str]) -> None:
        """Those of them that exist."""
        with self._store.read() as connection:
            self._job_ids.update(declared.current_job_ids(connection, names))

    def surround(self, texts: Iterable[str]) -> None:
        """Add every name that may share data with these, and every job that writes one.

        Of each name's readers only the oldest comes too, which makes the name known in its turn.
        """
        with self._store.read() as connection:
            for text in {*map(family_of, texts)} - self._surrounded:
                self._add_near(connection, text, every_reader=False)

    def follow(self, outputs: Iterable[str]) -> None:
        """Add every job that these may feed, at any distance, and surround what it is fed by."""
        waiting, read = {*map(family_of, outputs)}, set[str]()
        with self._store.read() as connection:
            while waiting := waiting - self._followed:
                self._followed |= waiting
                readers = set()
                for text in waiting:
                    for each in self._add_near(connection, text, every_reader=True):
                        if each.job_id and not each.is_output:
                            readers.add(each.job_id)
                            read.add(each.dataset)
                waiting = mentions.outputs_of(connection, readers)
        self.surround(read)

    def _add_near(self, connection: Connection, text: str, *, every_reader: bool) -> list[Mention]:
        self._surrounded.add(text)
        found = []
        for place in self._detours.places_of(text):
            led_here = self._detours.leading_to(place)
            if len(led_here) > MOST_MEMBERS:
                raise TooWideError
            for stored in places.as_stored(place, self._root):
                found += mentions.near(
                    connection, stored, led_here, every_reader=every_reader, most=MOST_MEMBERS
                )
        self._job_ids.update(each.job_id for each in found if each.job_id)
        self._datasets.update(each.dataset for each in found)
        if max(len(self), len(found)) >= MOST_MEMBERS:
            raise TooWideError
        return found
