"""Which workspace a command means."""

import os
from pathlib import Path

import click

from scheduler.cli import output
from scheduler.core.definitions import Catalog
from scheduler.core.errors import RefusedError
from scheduler.operations import backlog, defining
from scheduler.operations.drafts import Draft
from scheduler.operations.notifications import dispatch
from scheduler.operations.workspace import Workspace


def workspace(ctx: click.Context | None = None) -> Workspace:
    here, named = _existing_folders(ctx)
    if found := Workspace.find(here, named):
        return found if ctx else _with_delivery(found)
    where = f"in {named} (SCHED_WORKSPACE)" if named else f"in {here} or above it"
    raise RefusedError(f"there is no workspace {where}. Make one with `sched init`.")


def workspace_here() -> Workspace:
    """Where a new one would be made."""
    here, named = _folders(None)
    return Workspace((named or here).resolve(), here.resolve())


def workspace_or_new() -> Workspace:
    return _with_delivery(Workspace.find(*_existing_folders(None)) or workspace_here())


def make_if_new(target: Workspace, draft: Draft) -> None:
    if not target.state_dir.is_dir():
        # A refused job leaves no workspace behind.
        backlog.check(target, defining.check(target, draft, Catalog()))
        if target.create():
            output.remark(f"Made a new workspace in {target.root}.")


def _with_delivery(target: Workspace) -> Workspace:
    """With no scheduler up, a command that has made news delivers it as it ends."""

    def deliver() -> None:
        if target.was_written and dispatch.flush(target):
            output.remark(
                "Notifications wait for `sched up` or a later command. "
                "`sched subscription list` says why."
            )

    click.get_current_context().call_on_close(deliver)
    return target


def _existing_folders(ctx: click.Context | None) -> tuple[Path, Path | None]:
    here, named = _folders(ctx)
    # A misspelt folder would otherwise mean whichever workspace lies above it.
    if not here.is_dir():
        raise RefusedError(
            f"-C: there is no folder {here}. Check the path, or make it with `sched -C DIR init`."
        )
    return here, named


def _folders(ctx: click.Context | None) -> tuple[Path, Path | None]:
    folder: Path | None = (ctx or click.get_current_context()).find_root().params.get("folder")
    if folder is not None:
        return Path(folder).absolute(), None
    named = os.environ.get("SCHED_WORKSPACE")
    return Path.cwd(), Path(named) if named else None
