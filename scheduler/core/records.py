"""What the scheduler remembers. All of it is stored, and nothing else survives a restart."""

from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from scheduler.core.checks import CheckOutcome
from scheduler.core.definitions import Definition
from scheduler.core.workers import Staffing

#: The version number of each dataset that a run read, by `version_key`.
Versions = dict[str, int]
#: A digest for the command and for each of its scripts.
Recipe = dict[str, str]
Ending = Literal["succeeded", "failed", "cancelled", "lost"]
Figures = dict[str, int | float | str]
#: Whether a task has something to do or to wait for, has succeeded, or has never had its data.
Standing = Literal["open", "done", "void"]


def version_key(declared: str, partition: str, is_gather: bool = False) -> str:
    part = f"{partition}/*" if is_gather else partition
    return f"{declared}\t{part}" if part else declared


def split_version_key(key: str) -> tuple[str, str]:
    declared, _, part = key.partition("\t")
    return declared, part


class TaskKey(NamedTuple):
    job_id: int
    #: Empty for a job without partitions.
    partition: str = ""

    @property
    def whole(self) -> "TaskKey":
        return TaskKey(self.job_id)


class Member(Struct, frozen=True, gc=False):
    """One file of a dataset."""

    digest: str
    size_bytes: int
    #: Size, times and inode. While these stay the same, so does the content...
    stamp: str
    #: ...unless it was read within a clock tick of being written.
    trusted: bool
    #: The dataset's version in which the content last changed.
    since: int = 0

    @property
    def modified_at(self) -> float | None:
        """What its own time says, where it has one."""
        size_and_times = self.stamp.split(":")
        return int(size_and_times[1]) / 1e9 if size_and_times[1:] else None


class Sighting(Struct, frozen=True):
    """How a dataset's files differ from what was known. None stands for a file that is gone."""

    changes: dict[str, Member | None]
    #: A folder exists even when it is empty.
    is_folder: bool = False


class Version(Struct, frozen=True, gc=False, omit_defaults=True):
    #: Counts from 1 for each declared dataset, across all of its partitions.
    number: int
    fingerprint: str
    size_bytes: int | None
    at: float
    #: None for a change from outside.
    run_id: int | None
    #: The outside change or request that began the chain, in words.
    origin: str
    #: When the change was made, if that is known to be before it was seen.
    made_at: float | None = None
    #: It stands for a table that nothing can see, and not for a change.
    is_presumed: bool = False

    @property
    def changed_at(self) -> float | None:
        return None if self.is_presumed else self.made_at or self.at


class Mark(Struct, frozen=True, gc=False, omit_defaults=True):
    outcome: CheckOutcome
    #: It holds no value from the data.
    summary: str = ""


class Clearance(Struct, frozen=True):
    """How one version has fared with its preventive checks."""

    version: int
    #: By the seal of each check.
    marks: dict[str, Mark] = {}
    #: When it was last checked, and how often it has been.
    at: float = 0
    tries: int = 0

    @property
    def is_flawed(self) -> bool:
        return any(mark.outcome != "passed" for mark in self.marks.values())


class DatasetMemory(Struct):
    version: Version | None = None
    #: A deleted dataset keeps its version, so that putting it back is no change.
    present: bool = False
    #: The last version that no rerun made.
    last_original: int = 0
    members: dict[str, Member] = {}
    #: Of the last version that was checked, so a hold lasts until a later one has passed.
    clearance: Clearance | None = None


class Success(Struct, frozen=True, gc=False):
    #: None for a baseline.
    run_id: int | None
    read: Versions
    recipe: Recipe


class Failure(Struct, frozen=True, gc=False):
    run_id: int
    read: Versions
    error: str
    origin: str


class TaskMemory(Struct, omit_defaults=True):
    success: Success | None = None
    #: Set by a failed run; cleared only by a success or by accepting its outputs.
    failure: Failure | None = None
    last_run_id: int = 0
    attempt: int = 0
    retry_at: float | None = None
    #: When the first input of a `--when all` job changed.
    first_change_at: float | None = None
    #: What it wrote that has since been deleted.
    deleted: tuple[str, ...] = ()
    #: The cron times for which it has yet to run.
    owed: tuple[float, ...] = ()
    standing: Standing = "void"


class JobMemory(Struct, omit_defaults=True):
    #: The last cron time that has been turned into owed runs.
    cron_cursor: float = 0
    #: The partitions that changed code would outdate.
    latest: tuple[str, ...] = ()
    #: A digest of the fields that decide which partitions it has, as of when those were found.
    shape: str = ""


class Run(Struct, frozen=True):
    """A run that has not ended."""

    id: int
    key: TaskKey
    definition: Definition
    attempt: int
    cause: str
    origin: str
    read: Versions
    recipe: Recipe
    queued_at: float
    started_at: float
    #: The size of its file inputs.
    bytes_read: int | None = None
    cron_time: float | None = None
    #: Its branches had read different versions of one source.
    mixed: bool = False
    #: It is part of a rerun.
    replay: bool = False
    #: The scheduler would have started it without being asked.
    unasked: bool = False


class Outcome(Struct, frozen=True):
    ending: Ending
    ended_at: float
    exit_code: int | None = None
    error: str | None = None
    figures: Figures = {}
    #: When its process began, if it did.
    started_at: float | None = None
    worker: str | None = None


class Leader(Struct, frozen=True):
    """Who leads, and what only it knows. Meaningless once that process has stopped listening."""

    pid: int
    mode: Literal["up", "foreground", "brief"]
    slots: int
    url: str | None = None
    draining: bool = False
    #: By version key: the datasets in the middle of changing, with the reason if there is one.
    unsettled: dict[str, str | None] = {}
    #: Each with whether it leaves the dataset as good as missing.
    errors: dict[str, tuple[str, bool]] = {}
    #: By task label.
    withheld: dict[str, Versions] = {}
    #: The definition event as of which it has looked at every dataset with `fresh_within`.
    looked_as_of: int | None = None
    host: str = ""
    #: None unless workers run the commands.
    staffing: Staffing | None = None


class Memory(Struct):
    """What a scheduler starts from, besides the definitions."""

    #: By version key.
    datasets: dict[str, DatasetMemory] = {}
    jobs: dict[int, JobMemory] = {}
    #: Those that are open.
    tasks: dict[TaskKey, TaskMemory] = {}
    runs: list[Run] = []
    last_run_id: int = 0


class Recall(Protocol):
    """The rest of what is remembered, fetched when it is needed: partitions that are at rest."""

    def partition(self, family: str, partition: str) -> DatasetMemory | None: ...

    def partitions(self, family: str) -> dict[str, DatasetMemory]: ...

    def flawed(self, family: str) -> dict[str, Clearance]:
        """Of the partitions that are present and have not passed some check."""

    def task(self, key: TaskKey) -> TaskMemory | None: ...

    def task_partitions(self, job_id: int) -> list[str]:
        """Of the tasks that are not void."""
