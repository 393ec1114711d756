"""When a dataset with `fresh_within` is late."""

from typing import NamedTuple

from scheduler.core.records import Version


class Expectation(NamedTuple):
    within_s: float
    #: When the setting was made.
    since: float

    def fresh_until(self, version: Version | None) -> float:
        return ((version.changed_at if version else None) or self.since) + self.within_s
