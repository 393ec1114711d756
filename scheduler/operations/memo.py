"""Keeping what was worked out from the store, in a process that is asked again and again."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass
class _Slot:
    lock: threading.RLock = field(default_factory=threading.RLock)
    stamp: object = field(default_factory=object)
    value: Any = None


class Memo:
    """One value under each key, kept while its stamp stays the same. It is safe in any thread."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, _Slot] = {}

    def get(self, key: Hashable, stamp: object, make: Callable[[], T]) -> T:
        with self.held(key, stamp, make) as value:
            return value

    def peek(self, key: Hashable, stamp: object) -> Any:
        """None unless it is there already. This waits for no other thread."""
        slot = self._slots.get(key)
        return slot.value if slot and slot.stamp == stamp else None

    @contextmanager
    def held(self, key: Hashable, stamp: object, make: Callable[[], T]) -> Iterator[T]:
        """No other thread has the value until this one leaves."""
        slot = self._slots.setdefault(key, _Slot())
        with slot.lock:
            if slot.stamp != stamp:
                slot.value, slot.stamp = make(), stamp
            yield slot.value
