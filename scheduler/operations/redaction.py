"""What a viewer is not shown: logs, commands' environments and data values.

An error quotes the last line of its log, and a probe's complaint may quote data.
"""

import re

from msgspec.structs import replace

from scheduler.core.board import Board
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Job
from scheduler.core.passwords import without_passwords
from scheduler.execution.outcomes import without_last_words
from scheduler.operations.access import Caller
from scheduler.store.history import Event, RunRecord

HIDDEN = "(hidden)"
POLL_FAILED = "its last poll failed"
_RETRY = re.compile(r"; again in [0-9.dhms]+$")

#: Any other figure is whatever the command chose to report.
_PLAIN_FIGURES = (
    *("rows_read", "rows_written", "bytes_read", "bytes_written"),
    *("duration_s", "cpu_s", "peak_memory_bytes"),
)


def job_for(caller: Caller, job: Job) -> Job:
    if caller.sees_all:
        return job
    return replace(job, command=without_passwords(job.command), env=dict.fromkeys(job.env, HIDDEN))


def settings_for(caller: Caller, settings: DatasetSettings) -> DatasetSettings:
    if caller.sees_all or not settings.probe:
        return settings
    return replace(settings, probe=without_passwords(settings.probe))


def run_for(caller: Caller, run: RunRecord) -> RunRecord:
    if caller.sees_all:
        return run
    figures = {
        k: v for k, v in run.figures.items() if k in _PLAIN_FIGURES and not isinstance(v, str)
    }
    return replace(run, error=run.error and without_last_words(run.error), figures=figures)


def event_for(caller: Caller, event: Event) -> Event:
    if caller.sees_all or event.kind not in ("run.failed", "poll.failed"):
        return event
    if event.kind == "poll.failed":
        return replace(event, text=POLL_FAILED)
    error, retry = _RETRY.split(event.text)[0], "".join(_RETRY.findall(event.text))
    return replace(event, text=without_last_words(error) + retry)


def redact(board: Board) -> None:
    """Take the quotes out of a copy of the state, so that no reason can repeat them."""
    for task in board.tasks.values():
        if failure := task.memory.failure:
            task.memory.failure = replace(failure, error=without_last_words(failure.error))
            board.agenda.reconsider(task)
    families = board.wiring.families.values()
    partitions = (d for family in families for d in (family.head, *family.datasets.values()))
    for dataset in (*board.wiring.datasets.values(), *partitions):
        if dataset.error and not dataset.name.is_local:
            dataset.error = POLL_FAILED
