"""The state of each job and dataset at any moment, as the runs and versions on record tell it."""

import time
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from scheduler.core.protobuf import is_message
from scheduler.lineage.shapes import Node
from scheduler.operations.access import needs
from scheduler.operations.catalog.freshness.reporting import standings
from scheduler.operations.lineage.eras import eras_of
from scheduler.operations.lineage.pictures import Picture, View, picture
from scheduler.operations.naming import Filter
from scheduler.operations.openlineage import external_jobs
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import past_runs
from scheduler.store.history import moment
from scheduler.store.past_runs import BadRun, LastRun

#: A job is "new" until it has run, and "retrying" between a failed attempt and the next. Nothing
#: is known of how what is "imported" fares, and a "column" has no state. Only now is one "late".
NodeState = Literal[
    "running", "failed", "blocked", "retrying", "paused", "ok", "new",
    "present", "missing", "late", "imported", "gone", "column",
]  # fmt: skip
_Standing = tuple[NodeState, int | None]


class States(Struct, frozen=True):
    at: datetime
    #: How many changes the definitions had been through, whether or not they show here.
    era: int
    #: Of the layout that was in force. The lists below follow the order of its nodes.
    shape: str
    states: list[NodeState]
    #: A dataset's version, or the run that explains a job's state: for a blocked one, the failure.
    numbers: list[int | None]
    #: The positions of the jobs that ended a run after `since`, and of those where one went badly.
    ran: list[int]
    ran_badly: list[int]


@needs("viewer")
def states(
    workspace: Workspace, view: View | None, at: datetime | None, since: datetime | None = None
) -> States:
    horizon.refuse_states_at(workspace, at)
    seen, seconds = picture(workspace, view, at), at.timestamp() if at else time.time()
    with workspace.store.read() as connection:
        last = past_runs.last_runs(connection, seen.jobs_and_ancestors.ids, seconds)
        jobs = _job_standings(connection, seen, last, seconds)
        versions = past_runs.versions(connection, seen.datasets, seconds)
        gone = set() if at else past_runs.gone_now(connection)
        after = since.timestamp() if since else seconds
        failing = past_runs.failing_between(connection, after, seconds)
    ended = {run.job_id for run in last if run.ended_at > after}
    external: dict[str, NodeState] = {
        job.name: job.state for job in external_jobs.jobs(workspace, seconds)
    }
    late = set() if at else {each.dataset for each in standings(workspace, Filter()) if each.late}
    era = eras_of(workspace).number(seconds)
    found = States(moment(seconds), era, seen.drawing.shape, [], [], [], [])
    for position, (node, id_) in enumerate(zip(seen.drawing.nodes, seen.ids, strict=True)):
        state: NodeState
        if node.kind == "column":
            state, number = "column", None
        elif seen.era.graph.gone_at(Node(node.kind, node.name)):
            state, number = "gone", None
        elif node.imported:
            reported = external.get(node.name) if node.kind == "job" else None
            state, number = reported or "imported", None
        elif node.kind == "job":
            state, number = jobs.get(id_, ("new", None))
            if id_ in ended:
                (found.ran_badly if id_ in failing else found.ran).append(position)
        else:
            number = versions.get(id_)
            absent: NodeState = "imported" if is_message(node.name) else "missing"
            state = "present" if number and id_ not in gone else absent
            state = "late" if node.name in late else state
        found.states.append(state)
        found.numbers.append(number)
    return found


def _job_standings(
    connection: Connection, seen: Picture, last: list[LastRun], at: float
) -> dict[int, _Standing]:
    """By id. Each rule overrides those before it, as they do for the scheduler."""
    partitioned = seen.jobs_and_ancestors.partitioned
    plain = [r.job_id for r in last if r.state != "succeeded" and r.job_id not in partitioned]
    bad = past_runs.uncleared(connection, plain, partitioned, at)
    failures = [run for run in bad if not _was_to_be_retried(run)]
    found: dict[int, _Standing] = {run.job_id: ("ok", run.id) for run in last}
    last_of_task = {(run.job_id, run.partition): run for run in bad}
    found |= {run.job_id: ("failed", run.id) for run in failures}
    found |= {r.job_id: ("retrying", r.id) for r in last_of_task.values() if _was_to_be_retried(r)}
    paused = past_runs.paused(connection, at)
    last_ids = {run.job_id: run.id for run in last if run.job_id in paused}
    found |= _blocked(seen, failures)
    found |= {job: ("paused", last_ids.get(job)) for job in paused}
    running = past_runs.running(connection, seen.jobs, at)
    found |= {job: ("running", run) for job, run in running.items()}
    # A failed partition stays in view, whatever the others of its job are doing.
    for run in failures:
        is_resting = not _was_to_be_retried(last_of_task[run.job_id, run.partition])
        if run.partition and is_resting and run.job_id not in running:
            found[run.job_id] = "failed", run.id
    return found


def _blocked(seen: Picture, failures: list[BadRun]) -> dict[int, _Standing]:
    runs = {run.job_id: run.id for run in failures}
    jobs, declared = seen.era.definitions.jobs, seen.era.declared
    failed = [name for name in declared.order if jobs[name].job_id in runs]
    return {
        jobs[name].job_id: ("blocked", runs[jobs[blocker].job_id])
        for name, blocker in _beyond(failed, declared.downstream).items()
    }


def _was_to_be_retried(run: BadRun) -> bool:
    return run.job.streaming or (run.state != "cancelled" and run.attempt <= run.job.retries)


def _beyond(names: Iterable[str], neighbours: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """The jobs that lie beyond these, each with the first of these that it lies beyond."""
    found: dict[str, str] = {}
    for origin in names:
        todo = [origin]
        while todo:
            fresh = [other for other in neighbours[todo.pop()] if other not in found]
            found.update(dict.fromkeys(fresh, origin))
            todo += fresh
    return found
