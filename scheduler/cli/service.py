"""`sched init`, `sched up` and `sched down`."""

import gc
import os
import select
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TypeVar

import click

from scheduler.cli import context, options, output
from scheduler.cli.lists import present_events
from scheduler.core.passwords import without_passwords
from scheduler.engine.settings import Settings
from scheduler.operations import credentials, service
from scheduler.operations.workspace import Workspace
from scheduler.server.process import serving
from scheduler.store.history import Event

T = TypeVar("T")

_PATIENCE_S = 0.5


@options.command("init", "sched init")
@click.option(
    "--join",
    is_flag=True,
    help="Take over the PostgreSQL store of a workspace whose own .sched/ is gone.",
)
@options.as_json
def init_command(join: bool, as_json: bool) -> None:
    """Everything that sched keeps lies in .sched/, which is private to you and ignored by git."""
    workspace = context.workspace_here()
    created = workspace.create(join=join)
    if as_json:
        output.json({"workspace": str(workspace.root), "created": created})
    elif join:
        output.say(f"{workspace.root} now has its store in {workspace.store.name}.")
    elif created:
        output.say(f"Made a workspace in {workspace.root}. Add a job with `sched register`.")
    else:
        output.say(f"{workspace.root} is a workspace already.")


@options.command("up", "sched up", "sched up -j 16 --port 9000")
@options.fields(Settings)
@click.option("--no-web", is_flag=True, help="Serve nothing.")
@click.option(
    "--link/--no-link",
    default=None,
    help="Print a login link. Default: on a terminal, and not into a log.",
)
@click.option("-q", "--quiet", is_flag=True, help="Print nothing once it is ready.")
def up_command(no_web: bool, link: bool | None, quiet: bool, **flags: str | None) -> None:
    """Jobs now run when their inputs change.
    It stays in the foreground and prints what happens. Stopping it, by Ctrl-C or otherwise,
    leaves running commands running, and the next scheduler adopts them. On PostgreSQL, a second
    one stands by."""
    workspace = context.workspace()
    workspace.settings.export_urls()
    slots, host, port, url = (
        options.setting(workspace.settings, key, flags[key])
        for key in ("slots", "host", "port", "url")
    )

    # While a thread scans, the loop waits this long for its turn after each system call.
    sys.setswitchinterval(0.0005)
    # Unlike a short command it has to collect, but need not go through what it has imported.
    gc.freeze()
    gc.set_threshold(100_000)

    def server() -> AbstractContextManager[str | None]:
        return nullcontext() if no_web else serving(workspace.root, host, port, url)

    # In a log, a link would make an admin of whoever reads it first.
    gives_link = sys.stdout.isatty() if link is None else link
    terminal = _Terminal(workspace, slots, quiet, gives_link, lambda: scheduler.is_leaving)
    scheduler: service.Service = service.Service(workspace, slots, terminal)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: scheduler.stop())
    scheduler.run(server)


@dataclass
class _Terminal:
    """Whoever waited for "ready" may stop reading, which must neither end nor trap a scheduler."""

    workspace: Workspace
    slots: int
    is_quiet: bool
    gives_link: bool
    is_leaving: Callable[[], bool]

    def waiting(self, url: str | None) -> None:
        if self.workspace.store.is_shared:
            self._print(output.say, f"Standing by while another scheduler leads{self._at(url)}")
        else:
            words = "Waiting for the command that leads this workspace to end"
            self._print(output.remark, words + self._at(url))

    def ready(self, url: str | None) -> None:
        means = "workers" if self.workspace.settings.broker_url else f"{self.slots} slots"
        words = f"sched is ready: watching {self.workspace.root} with {means}"
        self._print(output.say, words + self._at(url))
        if service.condition(self.workspace).restored:
            self._print(output.say, service.RESTORED)

    def happened(self, events: list[Event]) -> None:
        for event in () if self.is_quiet else events:
            self._print(present_events, [event])

    def troubled(self, problem: str) -> None:
        self._print(output.say, f"Not leading, and trying again: {without_passwords(problem)}")

    def _at(self, url: str | None) -> str:
        if not url:
            return ""
        if not self.gives_link:
            return f", serving {url}\nFor a link that signs a browser in, run `sched login`."
        link = credentials.login_link(self.workspace, url=url)
        return f", serving {url}\nSign in to the dashboard, once: {link}"

    def _print(self, present: Callable[[T], None], news: T) -> None:
        while not select.select([], [sys.stdout], [], 0 if self.is_leaving() else _PATIENCE_S)[1]:
            if self.is_leaving():
                return
        try:
            present(news)
        except BrokenPipeError:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), sys.stdout.fileno())
        except OSError:
            pass  # its log is on a full disk, and the events have it all


@options.command("down", "sched down --drain")
@click.option(
    "--drain",
    is_flag=True,
    help="Start nothing new, stop streaming jobs, and let the other running jobs end first.",
)
@options.as_json
def down_command(drain: bool, as_json: bool) -> None:
    """Running commands carry on, and the next scheduler adopts them."""
    was_up = service.down(context.workspace(), drain=drain)
    if as_json:
        output.json({"stopped": was_up})
    else:
        output.say("The scheduler has stopped." if was_up else "No scheduler is up.")
