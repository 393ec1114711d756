"""`sched worker` and `sched workers`."""

import signal
from contextlib import suppress

import click

from scheduler.cli import context, options, output
from scheduler.core import fields
from scheduler.core.errors import at
from scheduler.core.passwords import without_passwords
from scheduler.core.units import counted, format_elapsed, listed
from scheduler.core.workers import DEFAULT_QUEUE, WorkerState
from scheduler.engine.settings import Settings
from scheduler.operations import workers
from scheduler.server.api.parameters import ALL, Paging
from scheduler.server.api.workers import list_workers

_DOINGS: dict[WorkerState, str] = {
    "joining": "waits for a scheduler to see that the two share this workspace.",
    "draining": "takes no more runs, and stops once its own have ended. Ctrl-C again stops them.",
    "no workspace": "takes no runs: the scheduler that leads now does not see this workspace.",
}


@options.command("worker", "sched worker", "sched worker --queue gpu --queue default -j 2")
@click.option(
    "--queue",
    "queues",
    multiple=True,
    metavar="NAME",
    help=f"Run the jobs of this queue. Default: {DEFAULT_QUEUE}. Repeatable.",
)
@options.fields(Settings, only=["slots"])
def worker_command(queues: tuple[str, ...], slots: str | None) -> None:
    """It needs the scheduler's database_url and broker_url, and its workspace, mounted at any path.
    Ctrl-C or TERM lets its commands end first, and a second one stops them."""
    workspace = context.workspace()
    workspace.settings.export_urls()
    with at("--queue"):
        served = tuple(dict.fromkeys(map(fields.queue, queues or [DEFAULT_QUEUE])))
    count = options.setting(workspace.settings, "slots", slots)

    def tell(name: str, state: WorkerState, trouble: str | None) -> None:
        if trouble:
            doing = f"keeps trying, but {without_passwords(trouble)}"
        elif state == "ready":
            doing = f"is ready: {counted(count, 'slot')} for {listed(served)}, in {workspace.root}"
        elif not (doing := _DOINGS.get(state, "")):
            return
        with suppress(OSError):  # whoever waited for "ready" may have stopped reading
            output.say(f"Worker {name} {doing}")

    worker = workers.new_worker(workspace, served, count, tell)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: worker.stop())
    worker.run()


@options.command("workers", "sched workers")
@options.as_json
def workers_command(as_json: bool) -> None:
    """One that has gone silent stays in the list until the scheduler gives it up."""
    found = context.ask(list_workers, Paging(ALL)).items
    if as_json:
        output.json(found)
        return
    output.table(
        ("WORKER", "STATE", "HOST", "QUEUES", "IN USE", "LAST SEEN"),
        (
            (
                *(each.name, each.state, each.host, ", ".join(each.queues)),
                *(f"{each.in_use}/{each.slots}", f"{format_elapsed(each.unseen_s)} ago"),
            )
            for each in found
        ),
        empty="There are no workers. With broker_url set, `sched worker` starts one.",
    )
