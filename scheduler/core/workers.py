"""Workers and their queues, as far as they decide what can start."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

DEFAULT_QUEUE = "default"

#: Only one that is ready takes runs.
WorkerState = Literal[
    "joining",  # No scheduler has yet seen that the two share the workspace's file system.
    "ready",
    "draining",
    "no broker",
    "no workspace",  # The scheduler that leads does not see its files.
    "silent",  # It has missed several renewals.
]


class Staffing(Struct, frozen=True):
    """What the leader knows of its workers. It changes only as they come and go."""

    #: Of the workers that are ready.
    slots: int = 0
    #: The same by queue. One that serves several counts for each.
    by_queue: dict[str, int] = {}
    #: By queue: why it has no worker that is ready, though it has some.
    troubles: dict[str, str] = {}


@dataclass(slots=True)
class Vacancy:
    """One worker's free slots."""

    queues: tuple[str, ...]
    slots: int


class Vacancies:
    """Any worker of a queue may claim its run, so until one has, a guess holds the place."""

    def __init__(self, vacancies: Iterable[Vacancy]) -> None:
        self._by_queue: dict[str, list[Vacancy]] = {}
        for vacancy in sorted(vacancies, key=lambda each: len(each.queues)):
            for queue in vacancy.queues:
                self._by_queue.setdefault(queue, []).append(vacancy)

    def has_room(self, queue: str) -> bool:
        return self._first(queue) is not None

    def take(self, queue: str) -> bool:
        if vacancy := self._first(queue):
            vacancy.slots -= 1
        return vacancy is not None

    def _first(self, queue: str) -> Vacancy | None:
        return next((each for each in self._by_queue.get(queue, ()) if each.slots > 0), None)
