"""File events, from watchdog. They only say where to look; the look decides what changed."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum, auto

from watchdog import events as e
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from scheduler.core.names import Name
from scheduler.datasets.watch_plan import Plan, Watch, plan

log = logging.getLogger(__name__)


class Hint(Enum):
    WRITTEN = auto()
    #: Closed by a writer, or renamed into place.
    FINISHED = auto()
    TOUCHED = auto()
    #: Anything below may have changed.
    FOLDER = auto()


_HINTS: dict[type[e.FileSystemEvent], Hint] = {
    e.FileModifiedEvent: Hint.WRITTEN,
    e.FileClosedEvent: Hint.FINISHED,
    e.FileCreatedEvent: Hint.TOUCHED,
    e.FileDeletedEvent: Hint.TOUCHED,
    e.FileMovedEvent: Hint.TOUCHED,
    e.FileAttribEvent: Hint.TOUCHED,
    e.DirCreatedEvent: Hint.FOLDER,
    e.DirDeletedEvent: Hint.FOLDER,
    e.DirMovedEvent: Hint.FOLDER,
    e.EventsLostEvent: Hint.FOLDER,
}


@dataclass
class News:
    hints: dict[str, Hint] = field(default_factory=dict)
    #: Where symlinks lead, each time that has been looked up.
    links: dict[str, Name] | None = None


class Watcher(e.FileSystemEventHandler):
    """Keeps the right folders watched as they come and go. `wake` is called from its threads."""

    def __init__(self, root: str, wake: Callable[[], None]) -> None:
        self._root = root
        self._wake = wake
        self._names: Collection[Name] = ()
        self._plan = Plan({}, set(), {})
        self._watches: dict[Watch, tuple[tuple[int, int], ObservedWatch]] = {}
        self._unwatchable: set[Watch] = set()
        self._lock = threading.Lock()
        self._news = News()
        #: Watched folders that were deleted. A new one of that name may even get the same inode.
        self._deleted: set[str] = set()
        self._stale = threading.Event()
        self._closed = threading.Event()
        # Otherwise inotify reports a file that is renamed in from elsewhere as merely created.
        options = {"generate_full_events": True} if sys.platform == "linux" else {}
        self._observer = Observer(**options)
        self._planner = threading.Thread(target=self._keep_planning, daemon=True)

    def start(self, names: Collection[Name]) -> None:
        """Returns once the watches are in place."""
        self._names = names
        self._observer.start()
        self._replan()
        self.take()
        self._planner.start()

    def watch(self, names: Collection[Name]) -> None:
        self._names = names
        self._stale.set()

    def take(self) -> News:
        with self._lock:
            news, self._news = self._news, News()
        return news

    def close(self) -> None:
        self._closed.set()
        self._stale.set()
        self._planner.join()
        self._observer.stop()

    def on_any_event(self, event: e.FileSystemEvent) -> None:
        if (hint := _HINTS.get(type(event))) is None:
            return
        source, target = os.fsdecode(event.src_path), os.fsdecode(event.dest_path)
        if isinstance(event, e.DirDeletedEvent | e.EventsLostEvent):
            with self._lock:
                self._deleted.add(source)
        if source:
            self._tell(source, hint)
        if target:
            self._tell(target, hint if event.is_directory else Hint.FINISHED)
        if hint is Hint.FOLDER or not self._plan.signposts.isdisjoint((source, target)):
            self._stale.set()

    def _tell(self, path: str, hint: Hint) -> None:
        with self._lock:
            hints = self._news.hints
            first, last = not hints, hints.get(path)
            if last is not Hint.FOLDER and (last is None or hint is not Hint.TOUCHED):
                hints[path] = hint
        if first:
            self._wake()

    def _keep_planning(self) -> None:
        while self._stale.wait() and not self._closed.is_set():
            self._stale.clear()
            began = time.thread_time()
            self._replan()
            # Folders that come and go all the time must not take the loop's processor.
            self._closed.wait(4 * (time.thread_time() - began))

    def _replan(self) -> None:
        with self._lock:
            deleted, self._deleted = self._deleted, set()
        self._plan = plan(self._names, self._root)
        for watch, (identity, scheduled) in list(self._watches.items()):
            if watch.path in deleted or self._plan.watches.get(watch) != identity:
                self._observer.unschedule(scheduled)
                del self._watches[watch]
        for watch, identity in self._plan.watches.items():
            if watch not in self._watches:
                self._add(watch, identity)
        with self._lock:
            self._news.links = self._plan.links
        self._wake()

    def _add(self, watch: Watch, identity: tuple[int, int]) -> None:
        try:
            scheduled = self._observer.schedule(
                self, watch.path, recursive=watch.recursive, event_filter=list(_HINTS)
            )
        except OSError as error:
            if not isinstance(error, FileNotFoundError) and watch not in self._unwatchable:
                self._unwatchable.add(watch)
                log.warning("%s is left to the periodic scan: %s", watch.path, error.strerror)
            return
        self._watches[watch] = (identity, scheduled)
        # Files and folders may have arrived before the watch did.
        self._tell(watch.path, Hint.FOLDER)
        self._stale.set()
