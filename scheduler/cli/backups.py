"""`sched backup` and `sched restore`."""

import signal
from pathlib import Path

import click

from scheduler.cli import context, options, output
from scheduler.core.units import counted, format_size
from scheduler.operations import service
from scheduler.operations.backups import making, restoring
from scheduler.operations.backups.making import Contents

_file = click.argument("file", type=click.Path(path_type=Path))


@options.command("backup", "sched backup /backups/monday.tar.gz")
@_file
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@options.as_json
def backup_command(file: Path, force: bool, as_json: bool) -> None:
    """It shows one moment, and does not hold up a running scheduler. Only you may read it. Your
    data and scripts are not in it, and neither are the URLs of the store and the broker."""
    workspace = context.workspace()
    _tidy_up_if_terminated()
    made = making.back_up(workspace, workspace.here / file, overwrite=force)
    if as_json:
        output.json(made)
        return
    output.say(f"Backed up {_summed(made.contents)} to {file} ({format_size(made.size_bytes)}).")
    if running := made.contents.running:
        output.remark(f"A restore would record {counted(running, 'run')} under way as lost.")


@options.command(
    "restore",
    "sched restore backup.tar.gz",
    "SCHED_DATABASE_URL=postgresql://sched@db.internal/sched sched restore backup.tar.gz",
)
@_file
@options.as_json
def restore_command(file: Path, as_json: bool) -> None:
    """All or nothing, in the current folder, into SQLite or the database that SCHED_DATABASE_URL
    names. No job starts and no notification is sent until `sched resume --all`."""
    workspace = context.workspace_here()
    _tidy_up_if_terminated()
    done = restoring.restore(workspace, workspace.here / file)
    if as_json:
        output.json(done)
        return
    as_of = output.when(done.backed_up_at)
    output.say(f"Restored {_summed(done.contents)}, as of {as_of}, into {done.store}.")
    if running := done.contents.running:
        output.say(f"Lost, since under way then: {counted(running, 'run')}. See `sched status`.")
    if done.unsent:
        output.say(f"Dropped, since perhaps sent by now: {counted(done.unsent, 'notification')}.")
    if done.set_aside:
        output.say(f"What this folder held before is in {done.set_aside}.")
    output.say(service.RESTORED)


def _summed(contents: Contents) -> str:
    return f"{counted(contents.jobs, 'job')} and {counted(contents.runs, 'run')}"


def _tidy_up_if_terminated() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
