"""Examining the scheduler and the workers, and what they need in their environments."""

import os
import socket
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import psutil

from scheduler.core.reasons import command
from scheduler.core.units import counted, listed
from scheduler.core.workers import DEFAULT_QUEUE, WorkerState
from scheduler.operations import workers
from scheduler.operations.doctor.findings import Context, Finding, fine, problem, warning

_FAULTS: dict[WorkerState, tuple[str, str]] = {
    "silent": ("has gone silent", "Check its machine, and that it reaches the database."),
    "no broker": ("cannot reach the broker", "Check SCHED_BROKER_URL and the network there."),
    "no workspace": ("does not see this workspace", "Mount it there, and start the worker in it."),
}


def scheduler(context: Context) -> Iterator[Finding]:
    if not (leader := context.leader):
        yield warning("scheduler", "None is up, so changes start nothing.", "Run `sched up`.")
    elif _is_suspended(context.scheduler):
        text = f"Process {leader.pid} is suspended, as by Ctrl-Z."
        yield problem("scheduler", text, f"Run `kill -CONT {leader.pid}`.")
    elif leader.draining:
        yield warning("scheduler", "It is draining.", "Run `sched up` once it has stopped.")
    else:
        yield fine("scheduler", f"Process {leader.pid} on {leader.host} leads.")
    if context.definitions.restored:
        text = "The workspace is paused since it was restored."
        yield warning("scheduler", text, "Go on with `sched resume --all`.")
    if leader and leader.errors:
        names = listed(sorted({key.partition("\t")[0] for key in leader.errors}))
        remedy = "`sched datasets` and `sched why JOB` say why."
        yield warning("scheduler", f"It cannot take in {names}.", remedy)


def worker_states(context: Context) -> Iterator[Finding]:
    if not _has_workers(context):
        return
    known = workers.listed(context.workspace)
    for worker in known:
        if fault := _FAULTS.get(worker.state):
            yield problem("workers", f"Worker {worker.name} {fault[0]}.", fault[1])
    # With no scheduler up, none can get further than joining.
    able = [w for w in known if w.state == "ready" or (w.state == "joining" and not context.leader)]
    served = {queue for worker in able for queue in worker.queues}
    jobs = defaultdict(list)
    for name, each in context.definitions.jobs.items():
        if not each.paused_by_hand:
            jobs[each.job.queue or DEFAULT_QUEUE].append(name)
    for queue in sorted(jobs.keys() - served):
        text = f"No worker serves queue {queue}, so {listed(jobs[queue])} cannot run."
        yield problem("workers", text, f"Run `{command('worker', '--queue', queue)}`.")
    if served >= jobs.keys():
        slots = counted(sum(worker.slots for worker in able), "slot")
        yield fine("workers", f"{counted(len(able), 'worker')} with {slots} serve every queue.")


def secrets(context: Context) -> Iterator[Finding]:
    """Only their names are looked at."""
    needing = {
        name: each.job for name, each in context.definitions.jobs.items() if each.job.secrets
    }
    if not needing:
        return
    places = list(_places(context))
    lacking: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, job in needing.items():
        for place, queues, environ in places:
            if queues is None or (job.queue or DEFAULT_QUEUE) in queues:
                for secret in (each for each in job.secrets if each not in environ):
                    lacking[secret, place].append(name)
    for (secret, place), names in lacking.items():
        text = f"{secret} is not set for {place}, and is needed by {listed(names)}."
        yield problem("secrets", text, "Export it wherever the scheduler or worker starts.")
    if not places:
        text = "Jobs run on other machines, whose variables cannot be seen from here."
        yield warning("secrets", text, "Run `sched doctor` on those machines.")
    elif not lacking:
        yield fine("secrets", f"They are set for {listed(place for place, *_ in places)}.")


def _places(context: Context) -> Iterator[tuple[str, tuple[str, ...] | None, Mapping[str, str]]]:
    """Who on this machine would start commands: its name, its queues and its environment."""
    if not _has_workers(context):
        if context.scheduler:
            yield "the scheduler", None, context.environ
        elif not context.leader or context.leader.host == socket.gethostname():
            yield "this shell", None, os.environ
        return
    for worker in workers.listed(context.workspace):
        with suppress(psutil.Error):
            process = psutil.Process(worker.pid) if worker.host == socket.gethostname() else None
            if process and "worker" in process.cmdline():
                yield f"worker {worker.name}", worker.queues, process.environ()


def _has_workers(context: Context) -> bool:
    if context.leader:
        return context.leader.staffing is not None
    return context.workspace.settings.broker_url is not None


def _is_suspended(process: psutil.Process | None) -> bool:
    return process is not None and process.status() == psutil.STATUS_STOPPED
