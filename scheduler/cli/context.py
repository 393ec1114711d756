"""Which workspace a command means, and how it gets there.

A command calls a route's handler through `ask`: in this process, or with SCHED_SERVER over HTTP.
Only one that is bound to the scheduler's machine opens `workspace()` itself.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import click

from scheduler.cli import output
from scheduler.core.errors import RefusedError
from scheduler.operations.notifications import dispatch
from scheduler.operations.steering.following import BATCH_S, Following
from scheduler.operations.workspace import Workspace

if TYPE_CHECKING:
    from scheduler.cli.remote import Remote

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class Local:
    """A workspace that this process opens. `Remote` has the same methods."""

    workspace: Workspace
    follow_interval_s = BATCH_S

    def ask(
        self, handler: Callable[Concatenate[Workspace, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        is_new = not self.workspace.state_dir.is_dir()
        answer = handler(self.workspace, *args, **kwargs)
        if is_new and self.workspace.state_dir.is_dir():
            output.remark(f"Made a new workspace in {self.workspace.root}.")
        return answer

    def path(self, written: str) -> str:
        """A file of the caller's, as a request names it."""
        return written

    def check_prunable(self, written: str) -> None:
        """Refuse a path whose place in the workspace is only a guess."""

    def is_attended(self) -> bool:
        """Whether anything will take up what is stored."""
        return self.workspace.is_led()

    def following(self, request_id: int, slots: int | None) -> Following:
        return Following(self.workspace, request_id, slots or self.workspace.settings.slots)


def ask(handler: Callable[Concatenate[Workspace, P], R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    return target().ask(handler, *args, **kwargs)


def target(*, or_new: bool = False) -> "Local | Remote":
    """With `or_new`, a workspace that is not there yet is made by the first definition."""
    kept = click.get_current_context().meta
    if __name__ not in kept:
        if is_remote():
            from scheduler.cli.remote import Remote  # HTTP and TLS are slow to import

            kept[__name__] = Remote(*_existing_folders())
        elif or_new:
            found = Workspace.find(*_existing_folders())
            kept[__name__] = Local(_with_delivery(found or workspace_here()))
        else:
            kept[__name__] = Local(workspace())
    chosen: Local | Remote = kept[__name__]
    return chosen


def remark_if_unattended(what_runs: str) -> None:
    if not target().is_attended():
        output.remark(f"No scheduler is up. {what_runs} with `sched run` or `sched up`.")


def is_remote() -> bool:
    return bool(os.environ.get("SCHED_SERVER"))


def here() -> Path:
    """The folder that the caller's own files are read from."""
    return _existing_folders()[0].resolve()


def own_root() -> Path:
    """Of the workspace on this machine, or of what stands for one."""
    folder, named = _existing_folders()
    if is_remote():
        from scheduler.cli.remote import marked_root

        return named or marked_root(folder) or folder
    return (Workspace.find(folder, named) or workspace_here()).root


def workspace() -> Workspace:
    require_this_machine()
    folder, named = _existing_folders()
    if found := Workspace.find(folder, named):
        return _with_delivery(found)
    where = f"in {named} (SCHED_WORKSPACE)" if named else f"in {folder} or above it"
    raise RefusedError(f"there is no workspace {where}. Make one with `sched init`.")


def workspace_here() -> Workspace:
    """Where a new one would be made."""
    require_this_machine()
    folder, named = _folders()
    return Workspace((named or folder).resolve(), folder.resolve())


def require_this_machine() -> None:
    if is_remote():
        raise RefusedError(
            f"`{click.get_current_context().command_path}` works only on the machine where it is "
            "given, and SCHED_SERVER is set. Give it on the scheduler's machine, or unset that."
        )


def _with_delivery(opened: Workspace) -> Workspace:
    """With no scheduler up, a command that has made news delivers it as it ends."""

    def deliver() -> None:
        if opened.was_written and dispatch.flush(opened):
            output.remark(
                "Notifications wait for `sched up` or a later command. "
                "`sched subscription list` says why."
            )

    click.get_current_context().call_on_close(deliver)
    return opened


def _existing_folders() -> tuple[Path, Path | None]:
    folder, named = _folders()
    # A misspelt folder would otherwise mean whichever workspace lies above it.
    if not folder.is_dir():
        raise RefusedError(
            f"-C: there is no folder {folder}. Check the path, or make it with `sched -C DIR init`."
        )
    return folder, named


def _folders() -> tuple[Path, Path | None]:
    folder: Path | None = click.get_current_context().find_root().params.get("folder")
    if folder is not None:
        return Path(folder).absolute(), None
    named = os.environ.get("SCHED_WORKSPACE")
    return Path.cwd(), Path(named) if named else None
