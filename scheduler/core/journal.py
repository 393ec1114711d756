"""What has changed in memory since the last commit."""

from dataclasses import dataclass, field

from msgspec import Struct

from scheduler.core.checks import CheckResult
from scheduler.core.records import Outcome, Run, TaskKey, Version, Versions
from scheduler.core.requests import Answer, Request
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Dataset, Task

#: By version key, the inputs whose change started a run, each with the run that changed it.
Causes = dict[str, int | None]


class Started(Struct, frozen=True):
    run: Run
    causes: Causes


class Ended(Struct, frozen=True):
    run: Run
    outcome: Outcome
    written: Versions
    retry_at: float | None
    checked: tuple[CheckResult, ...] = ()


class Deferred(Struct, frozen=True):
    """A run was recorded and never began: it got no slot in time, or its scheduler died."""

    run: Run


class Accepted(Struct, frozen=True):
    """A task's failure is over, without another run."""

    key: TaskKey
    run_id: int
    by: str


class Versioned(Struct, frozen=True):
    dataset: Dataset
    version: Version


class Vanished(Struct, frozen=True):
    dataset: Dataset


class Polled(Struct, frozen=True):
    """A dataset's polls have begun to fail, or with no error, have recovered."""

    dataset: Dataset
    error: str | None


class SourceChecked(Struct, frozen=True):
    """A version that no run had checked has been through its checks."""

    version: int
    results: tuple[CheckResult, ...]


class Waived(Struct, frozen=True):
    """A person has taken a version as it stands, in spite of its checks."""

    dataset: Dataset
    version: int
    by: str


class Answered(Struct, frozen=True):
    request: Request
    answer: Answer


Fact = (
    Started
    | Ended
    | Deferred
    | Accepted
    | Versioned
    | Vanished
    | Polled
    | SourceChecked
    | Waived
    | Answered
)


@dataclass(slots=True)
class Journal:
    #: What happened, in order. Each becomes an event.
    facts: list[Fact] = field(default_factory=list)
    #: Whose memory changed; for a dataset, with the members that did.
    tasks: dict[Task, None] = field(default_factory=dict)
    datasets: dict[Dataset, set[str]] = field(default_factory=dict)
    rosters: dict[Roster, None] = field(default_factory=dict)
    requests: dict[int, Request] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.facts or self.tasks or self.datasets or self.rosters or self.requests)
