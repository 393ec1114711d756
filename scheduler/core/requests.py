"""What people ask of the scheduler. A request is stored first, and served by whoever leads."""

from typing import Literal

from msgspec import Struct

from scheduler.core.records import TaskKey


class Update(Struct, frozen=True, tag="run"):
    """Bring these tasks and what they need up to date. With none, every data-triggered task.

    Here and in `Cancel` and `Baseline`, a key without a partition stands for all of the job's.
    """

    tasks: tuple[TaskKey, ...] = ()


class Rerun(Struct, frozen=True, tag="rerun"):
    """Run these tasks now, and then whatever below them needs it, or with `force` all of it."""

    tasks: tuple[TaskKey, ...]
    force: bool = False


class Backfill(Rerun, frozen=True, tag="backfill"):
    """A rerun that gives way to fresh data."""

    #: How many of its runs may go at once. By default, half of a scheduler's slots.
    slots: int | None = None


class Notify(Struct, frozen=True, tag="notify"):
    #: By version key.
    datasets: tuple[str, ...]
    #: The run that says so.
    run_id: int | None = None


class Cancel(Struct, frozen=True, tag="cancel"):
    tasks: tuple[TaskKey, ...]
    #: Leave alone any run but this one.
    run_id: int | None = None


class Withdraw(Struct, frozen=True, tag="withdraw"):
    """Take a request back, and cancel the runs that only it asked for."""

    request_id: int


class Accept(Struct, frozen=True, tag="accept"):
    """Declare the outputs of failed tasks good as they stand."""

    tasks: tuple[TaskKey, ...]


class Waive(Struct, frozen=True, tag="waive"):
    """Declare datasets good as they stand, in spite of their checks."""

    #: By version key.
    datasets: tuple[str, ...]


class Recheck(Struct, frozen=True, tag="recheck"):
    """Run again the preventive checks that datasets have not passed."""

    #: By version key.
    datasets: tuple[str, ...]


class Baseline(Struct, frozen=True, tag="baseline"):
    """Take what exists as already done."""

    tasks: tuple[TaskKey, ...]


#: The requests that start commands.
Work = Update | Rerun | Backfill
Wish = Work | Notify | Cancel | Withdraw | Accept | Waive | Recheck | Baseline
#: "stored" is what a caller is told who leaves before any scheduler has answered.
Verdict = Literal["done", "failed", "withdrawn", "stored"]


class Request(Struct):
    id: int
    wish: Wish
    #: The request in words, with who made it.
    summary: str
    at: float = 0
    #: The last run before it was taken up. Later runs count towards it, also after a restart.
    after_run_id: int | None = None
    #: The last run before it was answered.
    until_run_id: int | None = None
    #: The jobs that it may run, and how many of their tasks it began with.
    job_ids: tuple[int, ...] = ()
    size: int = 0
    #: Tasks that were cancelled out of it.
    dropped: tuple[TaskKey, ...] = ()
    author: str = ""


class Leftover(Struct, frozen=True):
    """A task that is not up to date when a request ends."""

    job: str
    partition: str | None
    state: str
    reason: str
    #: The request passed it over on purpose.
    skipped: bool = False


class Answer(Struct, frozen=True):
    verdict: Verdict = "done"
    leftovers: tuple[Leftover, ...] = ()
    #: The datasets that got a new version, or the jobs that were acted on.
    changed: tuple[str, ...] = ()
    #: The runs that were told to stop.
    stopping: tuple[int, ...] = ()
