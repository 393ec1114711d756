"""What the scheduler remembers. All of it is stored, and nothing else survives a restart."""

from typing import Literal, NamedTuple

from msgspec import Struct

from scheduler.core.definitions import Definition

#: The version number of each dataset that a run read.
Versions = dict[str, int]
#: A digest for the command and for each of its scripts.
Recipe = dict[str, str]
Ending = Literal["succeeded", "failed", "cancelled", "lost"]
Figures = dict[str, int | float | str]


class TaskKey(NamedTuple):
    job_id: int
    #: Empty for a job without partitions.
    partition: str = ""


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


class Sighting(Struct, frozen=True):
    """How a dataset's files differ from what was known. None stands for a file that is gone."""

    changes: dict[str, Member | None]
    #: A folder exists even when it is empty.
    is_folder: bool = False


class Version(Struct, frozen=True, gc=False):
    #: Counts from 1 for each dataset.
    number: int
    fingerprint: str
    size_bytes: int | None
    at: float
    #: None for a change from outside.
    run_id: int | None
    #: The outside change or request that began the chain, in words.
    origin: str


class DatasetMemory(Struct):
    version: Version | None = None
    #: A deleted dataset keeps its version, so that putting it back is no change.
    present: bool = False
    #: The last version that no rerun made.
    last_original: int = 0
    members: dict[str, Member] = {}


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


class Leader(Struct, frozen=True):
    """Who leads, and what only it knows. Meaningless once that process has stopped listening."""

    pid: int
    mode: Literal["up", "foreground", "brief"]
    slots: int
    url: str | None = None
    #: Datasets that are in the middle of changing, with the reason if there is one to give.
    unsettled: dict[str, str | None] = {}
    errors: dict[str, str] = {}
    #: By job name.
    withheld: dict[str, Versions] = {}


class Memory(Struct):
    """Everything that a scheduler starts from, besides the definitions."""

    datasets: dict[str, DatasetMemory] = {}
    tasks: dict[TaskKey, TaskMemory] = {}
    runs: list[Run] = []
    last_run_id: int = 0
