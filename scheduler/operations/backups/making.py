"""`sched backup`."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct
from sqlalchemy import func, select

from scheduler import __version__
from scheduler.core.errors import RefusedError, StoreError
from scheduler.engine.settings import CONFIG_FILE
from scheduler.execution.outputs import flush
from scheduler.operations.access import needs
from scheduler.operations.backups import archive, config
from scheduler.operations.steering import following
from scheduler.operations.workspace import Workspace
from scheduler.resources import resource_folder
from scheduler.scratch import scratch_folder
from scheduler.store import migrations
from scheduler.store import tables as t
from scheduler.store.belonging import STORE_FILE
from scheduler.store.sqlite import SqliteStore


class Contents(Struct, frozen=True):
    jobs: int
    runs: int
    #: Runs that had not ended. A restore records them as lost.
    running: int
    last_run: int


class Backup(Struct, frozen=True):
    file: str
    size_bytes: int
    contents: Contents


@needs("admin")
def back_up(workspace: Workspace, path: Path, *, overwrite: bool = False) -> Backup:
    """It leaves a store of an earlier release as it is, so that it can precede an upgrade."""
    _check_target(workspace, path, overwrite)
    # Beside the target: it can be renamed from there, and does not fill the store's own disk.
    with scratch_folder(".sched-backup-", path.parent) as scratch:
        copy, draft = scratch / STORE_FILE, scratch / "draft"
        contents = _copy_store(workspace, copy)
        manifest = archive.Manifest(archive.FORMAT, __version__, time.time())
        with archive.writing(draft, manifest) as writer:
            writer.add_file(STORE_FILE, copy)
            copy.unlink()
            writer.add_bytes(CONFIG_FILE, config.travelling(workspace.state_dir).encode())
            for name in files_to_keep(workspace.state_dir, contents.last_run):
                writer.add_file(name, workspace.state_dir / name)
        _check_target(workspace, path, overwrite)
        draft.replace(path)
    flush(str(path.parent))
    return Backup(str(path), path.stat().st_size, contents)


def contents_of(store: SqliteStore) -> Contents:
    queries = (
        select(func.count()).where(t.jobs.c.removed_at.is_(None)),
        select(func.count()).select_from(t.runs),
        select(func.count()).where(t.runs.c.ended_at.is_(None)),
        select(t.workspace.c.last_run),
    )
    with store.read() as connection:
        return Contents(*(connection.execute(query).scalar_one() for query in queries))


def files_to_keep(state_dir: Path, last_run: int) -> Iterator[str]:
    """The logs of later runs are left out, since their ids will be given out again."""
    for top in sorted(os.listdir(state_dir)):
        if top != CONFIG_FILE and not archive.is_local(top):
            # At the top a symlink is followed: the logs may be kept on another disk.
            for name in _files_in(state_dir, top) if (state_dir / top).is_dir() else [top]:
                if _run_of(name) <= last_run and (state_dir / name).is_file():
                    yield name


def _files_in(state_dir: Path, folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError), os.scandir(state_dir / folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _files_in(state_dir, f"{folder}/{entry.name}")
            elif not entry.is_symlink():
                yield f"{folder}/{entry.name}"


def _run_of(name: str) -> int:
    match name.split("/"):
        case ["logs", _, leaf, *_] if (stem := leaf.partition(".")[0]).isdecimal():
            return int(stem)
    return 0


def _copy_store(workspace: Workspace, path: Path) -> Contents:
    store, scripts = workspace.opener.check(), resource_folder("alembic")
    is_missing = isinstance(store, SqliteStore) and not store.path.exists()
    revision = None if is_missing else migrations.revision_of(store)
    if revision is None or not migrations.is_behind(store.name, revision, scripts):
        following.record_ended_runs(workspace.used_by(workspace.caller))
    migrations.copy_to_file(store, path, scripts)
    with closing(SqliteStore(path)) as copy:
        if damage := copy.damage():
            raise StoreError(
                f"{store.name} is damaged, so no backup was made: {damage}. "
                "Keep your earlier backups, and run `sched doctor`."
            )
        return contents_of(copy)


def _check_target(workspace: Workspace, path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise RefusedError(f"there is no folder {path.parent}. Make it first.")
    if path.parent.resolve().is_relative_to(workspace.state_dir.resolve()):
        raise RefusedError(f"{path} would be lost with what it backs up. Put it outside .sched/.")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise RefusedError(f"{path} is not a plain file. Name one, such as backup.tar.gz.")
    if path.exists() and not overwrite:
        raise RefusedError(f"{path} exists. Choose another name, or replace it with --force.")
