"""Which folders to watch, so that no change to a dataset, or to the way there, goes unseen."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from scheduler.core.names import Name
from scheduler.datasets.links import Resolver

#: Each watch costs a thread, so past this many below one folder they become one.
_MOST_WATCHES_BELOW = 24


class Watch(NamedTuple):
    path: str
    recursive: bool


@dataclass(frozen=True)
class Plan:
    #: Each with its folder's device and inode, since a watch stays with the folder, not its name.
    watches: dict[Watch, tuple[int, int]]
    #: The folders and symlinks whose change calls for a new plan.
    signposts: set[str]
    links: dict[str, Name]


def plan(names: Collection[Name], root: str) -> Plan:
    resolver = Resolver()
    links = resolver.links(names)
    flat, deep = set(), set()
    for name in names:
        real = links.get(name.text, name).base_path
        flat.add(os.path.dirname(real))
        if name.pattern or os.path.isdir(real):
            resolver.passed.add(real)
            deep.add(real)
    flat |= {os.path.dirname(path) for path in resolver.passed if not _holds(path, root)}
    crowded = Counter(above for path in flat | deep for above in _ancestors(path))
    deep |= {
        path
        for path, count in crowded.items()
        if count > _MOST_WATCHES_BELOW and (path in resolver.passed) and _is_private(path, root)
    }
    wanted = {Watch(path, False) for path in flat}
    wanted |= {watch for path in deep for watch in _deep_watches(path, root)}
    recursive = {watch.path for watch in wanted if watch.recursive}
    watches = {}
    for watch in wanted:
        covered = not watch.recursive and watch.path in recursive
        if (
            not covered
            and recursive.isdisjoint(_ancestors(watch.path))
            and (id_ := _id(watch.path))
        ):
            watches[watch] = id_
    return Plan(watches, resolver.passed, links)


def _deep_watches(path: str, root: str) -> Iterator[Watch]:
    """Watch all below `path`, but for `.sched`, `.git` and virtual environments."""
    if not _holds(path, root):
        yield Watch(path, True)
        return
    yield Watch(path, False)
    try:
        entries = list(os.scandir(path))
    except OSError:
        return
    for entry in entries:
        skipped = entry.name.startswith(".") or os.path.exists(f"{entry.path}/pyvenv.cfg")
        if entry.is_dir(follow_symlinks=False) and not skipped:
            yield from _deep_watches(entry.path, root)


def _holds(path: str, root: str) -> bool:
    return f"{root}/".startswith(f"{path.rstrip('/')}/")


def _is_private(path: str, root: str) -> bool:
    """Whether a folder is specific enough to be watched whole: not the workspace, not `/mnt`."""
    return not _holds(path, root) and path.count("/") > 1


def _ancestors(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _id(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(f"{path}/")
    except OSError:
        return None
    return status.st_dev, status.st_ino
