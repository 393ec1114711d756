"""Following symlinks, and remembering the way."""

import os
from collections.abc import Iterable

from scheduler.core.names import Name

_MAX_LINKS = 40


class Resolver:
    """Like `realpath`, but it looks at each folder once and notes what it passed."""

    def __init__(self) -> None:
        #: Every folder and symlink on the way, existing or not, each under its real parent.
        self.passed: set[str] = set()
        self._folders = {"/": "/"}

    def resolve(self, path: str, links_followed: int = 0) -> str:
        parent, _, leaf = path.rpartition("/")
        parent = parent.rstrip("/") or "/"
        if parent not in self._folders:
            self._folders[parent] = self.resolve(parent, links_followed)
            self.passed.add(self._folders[parent])
        real_parent = self._folders[parent]
        if leaf in ("", ".", ".."):
            return os.path.dirname(real_parent) if leaf == ".." else real_parent
        place = f"{real_parent.rstrip('/')}/{leaf}"
        try:
            target = os.readlink(place)
        except OSError:
            return place
        self.passed.add(place)
        if links_followed >= _MAX_LINKS:
            return place
        return self.resolve(os.path.join(real_parent, target), links_followed + 1)

    def links(self, names: Iterable[Name]) -> dict[str, Name]:
        """Where each name that crosses a symlink really is."""
        return {
            name.text: name.moved_to(real)
            for name in names
            if name.is_local and (real := self.resolve(name.base_path)) != name.base_path
        }
