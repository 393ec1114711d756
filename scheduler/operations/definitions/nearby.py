"""Planning a change of a few jobs against only the definitions around them."""

from collections.abc import Sequence
from contextlib import suppress

from scheduler.core.definitions import Definition, Definitions
from scheduler.core.errors import RefusedError
from scheduler.operations.definitions import planning
from scheduler.operations.definitions.downstream import reaches_others
from scheduler.operations.definitions.drafts import Draft, Plan
from scheduler.operations.naming import plain_job_name
from scheduler.operations.neighbourhood import Neighbourhood, TooWideError
from scheduler.operations.workspace import Workspace

_MOST_JOBS = 20


def plan(workspace: Workspace, draft: Draft) -> Plan | None:
    """None where all definitions are needed, as they are to word a refusal.

    Which datasets a job names is known only from a plan, since their spelling depends on the names
    around them. So it is planned again until it names nothing that has not been read.
    """
    if len(draft.jobs) > _MOST_JOBS or draft != Draft(jobs=draft.jobs, pools=draft.pools):
        return None
    with suppress(TooWideError, RefusedError):
        near = Neighbourhood(workspace)
        near.add_jobs(plain_job_name(written.name) for written in draft.jobs)
        while True:
            size, result = len(near), planning.plan(workspace, draft, near.definitions())
            if any(change.undeclared for change in result.changes):
                return None  # the flags that it suggests name tables that may lie anywhere
            _widen(near, result)
            if len(near) == size:
                return result
    return None


def below(workspace: Workspace, jobs: Sequence[Definition]) -> Definitions | None:
    """These jobs and all that they feed, unless that is too much."""
    with suppress(TooWideError):
        near = Neighbourhood(workspace)
        near.add_jobs(each.name for each in jobs)
        near.follow(text for each in jobs for text in each.job.outputs)
        return near.definitions()
    return None


def _widen(near: Neighbourhood, result: Plan) -> None:
    """A cycle through a job lies wholly below it, as do the SQL jobs whose columns it changes."""
    changes = {change.name: change for change in result.changes if change.kind == "job"}
    for name in changes.keys() | result.findings.keys():
        job, old = result.after.jobs[name].job, result.before.jobs.get(name)
        if not old or name in result.findings or reaches_others(changes[name]):
            near.follow(job.outputs + (old.job.outputs if old else ()))
        near.surround(job.reads + job.outputs)
