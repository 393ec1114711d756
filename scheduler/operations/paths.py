"""Between paths as people write them in some folder, and as the workspace stores them."""

import os
import posixpath
from collections.abc import Container
from functools import cache

from scheduler.core import names
from scheduler.core.errors import RefusedError
from scheduler.core.partitions import template_of
from scheduler.state_folder import STATE_FOLDER


class Folder:
    """A folder in which paths are written: the current one, or that of a job file."""

    def __init__(self, path: str, root: str) -> None:
        self.location = path
        self._root = root

    def other(self, path: str) -> "Folder":
        return Folder(path, self._root)

    def dataset(self, written: str, known: Container[str] = ()) -> str:
        """The canonical name. A folder gets its slash, unless it is `known` without one."""
        if written.startswith("~/"):
            written = names.escape(os.path.expanduser("~")) + written[1:]
        text = names.canonical(written, self._root, self.location)
        name = names.parse(text, self._root)
        template_of(text)  # refuses keys that contradict each other
        if text.startswith("/") and (door := _door_to(self._root, name.base)):
            inside = names.escape(self._root) + text[len(names.escape(door)) :]
            text = names.canonical(inside, self._root, self.location)
        if name.is_local and text.split("/")[0] == STATE_FOLDER:
            raise RefusedError(f'"{written}" lies in the store of sched. Keep data outside it.')
        if name.kind is names.Kind.FILE and not template_of(text) and text not in known:
            is_folder = f"{text}/" in known or os.path.isdir(name.base_path)
            return f"{text}/" if is_folder else text
        return text

    def path(self, written: str) -> str:
        """A plain path, relative to the workspace if it lies inside."""
        text = self.dataset(names.escape(written))
        path = names.parse(text, self._root).base_path
        return path if text.startswith("/") else posixpath.relpath(path, self._root)

    def spell_dataset(self, text: str) -> str:
        """The inverse of `dataset`."""
        if names.is_uri(text) or text.startswith("/"):
            return text
        root, here = names.escape(self._root), names.escape(self.location)
        relative = _unambiguous(posixpath.relpath(posixpath.join(root, text), here))
        return f"{relative}/" if text.endswith("/") else relative

    def spell_path(self, stored: str) -> str:
        """The inverse of `path`."""
        if stored.startswith("/"):
            return "." if stored == self.location else stored
        return _unambiguous(posixpath.relpath(posixpath.join(self._root, stored), self.location))


def _unambiguous(relative: str) -> str:
    return f"./{relative}" if relative.startswith("~") else relative


@cache
def _door_to(root: str, base: tuple[str, ...]) -> str | None:
    """The part of a path that leads into the workspace through a symlink, if any does."""
    if len(base) < 2:
        return None
    path = "/".join(base)
    return _door_to(root, base[:-1]) or (path if os.path.realpath(path) == root else None)
