"""`sched doctor`. It changes nothing, and a part that cannot be examined does not stop the rest."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.passwords import without_passwords
from scheduler.datasets.guard import safe_line
from scheduler.datasets.impatient_pool import ImpatientPool
from scheduler.operations.access import needs
from scheduler.operations.doctor import machine, outside, processes, store, watcher
from scheduler.operations.doctor.findings import Context, Finding, problem
from scheduler.operations.workspace import Workspace

Examination = Callable[[Context], Iterable[Finding]]

#: Each with its subject, and whether it needs the store. The first fills in the context.
_EXAMINATIONS: tuple[tuple[str, Examination, bool], ...] = (
    ("store", store.opening, False),
    ("integrity", store.integrity, True),
    ("latency", store.latency, True),
    ("folder", machine.folder, False),
    ("disk", machine.disk, False),
    ("clock", machine.clock, True),
    ("time zones", machine.time_zones, False),
    ("watcher", watcher.limits, True),
    ("open files", machine.open_files, False),
    ("scheduler", processes.scheduler, True),
    ("broker", outside.broker, False),
    ("workers", processes.worker_states, True),
    ("secrets", processes.secrets, True),
    ("connections", outside.connections, True),
    ("notifications", outside.notifications, True),
    ("openlineage", outside.openlineage, True),
)
_SERVERS_AT_ONCE = 64


class Diagnosis(Struct, frozen=True):
    #: False if any finding is a problem.
    ok: bool
    findings: list[Finding]


@needs("admin")
def examine(workspace: Workspace) -> Diagnosis:
    with closing(ImpatientPool(_SERVERS_AT_ONCE)) as pool:
        context = Context(workspace, pool)
        findings = list(_of("settings", _settings, context))
        for subject, examination, needs_store in () if findings else _EXAMINATIONS:
            if context.has_store or not needs_store:
                findings += _of(subject, examination, context)
    return Diagnosis(all(each.state != "problem" for each in findings), findings)


def _settings(context: Context) -> Iterable[Finding]:
    """Everything else depends on them."""
    _ = context.workspace.settings
    return ()


def _of(subject: str, examination: Examination, context: Context) -> Iterator[Finding]:
    try:
        yield from examination(context)
    except RefusedError as error:
        text, _, remedy = without_passwords(str(error)).partition(". ")
        yield problem(subject, text.rstrip(".") + ".", remedy or "Correct it.")
    except Exception as error:  # damage shows in any number of ways
        text = f"It could not be examined: {safe_line(error).rstrip('.')}."
        yield problem(subject, text, "Mend what else is wrong, and run `sched doctor` again.")
