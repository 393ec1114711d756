"""What folders hold, for looks that are taken together."""

import os

from scheduler.core.names import Segment
from scheduler.core.siblings import Siblings


class Listings:
    """Thousands of patterns may share a folder. It is listed for the first two, and indexed."""

    def __init__(self) -> None:
        self._by_folder: dict[str, Siblings[str] | None] = {}

    def candidates(self, folder: str, wanted: Segment | None) -> list[str]:
        """At least those entries that are `wanted`, if that is known."""
        if isinstance(wanted, str):
            return [wanted]
        if wanted is None:
            return os.listdir(folder)
        if folder not in self._by_folder:
            self._by_folder[folder] = None
            return os.listdir(folder)
        index = self._by_folder[folder] = self._by_folder[folder] or Siblings(os.listdir(folder))
        return index.meeting(wanted)
