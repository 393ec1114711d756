"""`sched restore`: unpack and check aside, and only then put everything in place."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout
from msgspec import Struct

from scheduler.core.errors import RefusedError, StoreError
from scheduler.core.records import Leader
from scheduler.engine.file_lead import FileLeadership
from scheduler.engine.settings import CONFIG_FILE
from scheduler.execution.live import LiveFolder
from scheduler.execution.outputs import flush
from scheduler.execution.start_records import has_keepers
from scheduler.operations.access import needs
from scheduler.operations.backups import config, staging
from scheduler.operations.backups.making import Contents
from scheduler.operations.steering.following import Leading
from scheduler.operations.workspace import Workspace
from scheduler.resources import resource_folder
from scheduler.store import belonging, history, migrations
from scheduler.store.belonging import NOTE_FILE, STORE_FILE
from scheduler.store.copying import copy_rows, is_empty
from scheduler.store.database import Store
from scheduler.store.file_systems import refuse_network
from scheduler.store.sqlite import SqliteStore

#: What goes with the earlier store, whether or not the backup has the like.
_OF_THE_OLD_STORE = (
    "logs",
    "live",
    f"{STORE_FILE}-wal",
    f"{STORE_FILE}-shm",
    STORE_FILE,
    NOTE_FILE,
)
#: A keeper leaves a moment after its scheduler.
_KEEPER_PATIENCE_S = 2.0


class Restore(Struct, frozen=True):
    store: str
    backed_up_at: datetime
    contents: Contents
    #: How many notifications were waiting at the backup. They are not sent.
    unsent: int
    #: Where the earlier store and logs of this folder now lie, if it had any.
    set_aside: str | None


@needs("admin")
def restore(workspace: Workspace, path: Path) -> Restore:
    store, state_dir = workspace.opener.store, workspace.state_dir
    if not path.is_file():
        raise RefusedError(f"there is no file {path}. Name one that `sched backup` has written.")
    if isinstance(store, SqliteStore):
        refuse_network(store.path)
    with _scratch(workspace) as staged:
        _refuse_if_in_use(workspace)
        found = staging.stage(path, staged, state_dir, workspace.author)
        _refuse_if_ahead(state_dir / STORE_FILE, found)
        config.merge(staged, state_dir)
        _refuse_if_in_use(workspace)
        aside = _install(store, staged, state_dir)
    if found.contents.running:
        _record_lost_runs(workspace)
    return Restore(store.name, history.moment(found.at), found.contents, found.unsent, aside)


@contextmanager
def _scratch(workspace: Workspace) -> Iterator[Path]:
    """A restore that fails leaves nothing behind, not even a workspace that it made."""
    state_dir, is_new = workspace.state_dir, not workspace.state_dir.is_dir()
    staged = state_dir / "restoring.tmp"
    workspace.make_folder()
    try:
        lock = FileLock(state_dir / "restore.lock").acquire(blocking=False)
    except Timeout:
        raise RefusedError(f"{state_dir}: another restore is under way. Let it end.") from None
    with lock:
        try:
            shutil.rmtree(staged, ignore_errors=True)
            staged.mkdir()
            yield staged
        except BaseException:
            if is_new:
                shutil.rmtree(state_dir, ignore_errors=True)
            raise
        finally:
            shutil.rmtree(staged, ignore_errors=True)


def _refuse_if_in_use(workspace: Workspace) -> None:
    store, state_dir = workspace.opener.store, workspace.state_dir
    # One on the file is in the way too, when the workspace moves to PostgreSQL.
    local = FileLeadership(SqliteStore(state_dir / STORE_FILE))
    if local.is_led() or local.is_served() or workspace.opener.leadership.is_served():
        raise RefusedError(f"{workspace.root}: a scheduler is up. Stop it with `sched down`.")
    if isinstance(store, SqliteStore):
        if belonging.has_content(store.path):
            raise _not_empty(store)
    elif revision := migrations.revision_of(store):
        migrations.is_behind(store.name, revision, resource_folder("alembic"))
        with store.read() as connection:
            if not is_empty(connection):
                raise _not_empty(store)
    deadline_s = time.monotonic() + _KEEPER_PATIENCE_S
    while has_keepers(LiveFolder(str(state_dir))):
        if time.monotonic() > deadline_s:
            raise RefusedError(
                f"{workspace.root}: commands, workers or a scheduler of its present store are "
                "still running. Stop them with `sched down --drain`, and stop the workers."
            )
        time.sleep(0.05)


def _not_empty(store: Store) -> RefusedError:
    remedy = "Restore in another folder, or move that file away first."
    if store.is_shared:
        remedy = "Name a new database in SCHED_DATABASE_URL."
    return RefusedError(f"{store.name} is not empty, and a restore overwrites nothing. {remedy}")


def _refuse_if_ahead(file: Path, found: staging.Staged) -> None:
    """In a move, whatever the old store took in after the backup would be left behind."""
    if not belonging.has_content(file):
        return
    with closing(SqliteStore(file)) as old, old.read() as connection:
        if not staging.holds_all_of(connection, found):
            raise RefusedError(
                f"{file} holds what this backup does not. Make a new backup with "
                "SCHED_DATABASE_URL unset, or move that file away to go on without it."
            )


def _install(store: Store, staged: Path, state_dir: Path) -> str | None:
    """Returns where the things that were in the way now lie, if any of them matter."""
    aside = Path(mkdtemp(prefix=time.strftime("replaced-%Y%m%d-%H%M-"), dir=state_dir))
    with ExitStack() as undo:
        undo.callback(aside.rmdir)
        if isinstance(store, SqliteStore):
            _swap_files(staged, state_dir, aside, undo)
        else:
            with migrations.upgrading(store, resource_folder("alembic")) as target:
                if not is_empty(target):
                    raise _not_empty(store)
                with closing(SqliteStore(staged / STORE_FILE)) as copy, copy.read() as source:
                    copy_rows(source, target)
                (staged / STORE_FILE).unlink()
                belonging.bind_within(target, store, staged)
                _swap_files(staged, state_dir, aside, undo)
                target.commit()
        undo.pop_all()
    return _unless_worthless(aside)


def _unless_worthless(aside: Path) -> str | None:
    """`sched init` alone leaves an empty store, and settings are merged."""
    others = {*os.listdir(aside)} - {STORE_FILE, NOTE_FILE, CONFIG_FILE, "live"}
    if others or belonging.has_content(aside / STORE_FILE):
        return str(aside)
    shutil.rmtree(aside)
    return None


def _swap_files(staged: Path, state_dir: Path, aside: Path, undo: ExitStack) -> None:
    """The store comes last, so that after a crash the workspace is refused and not half there."""

    def move(source: Path, target: Path) -> None:
        source.rename(target)
        undo.callback(target.rename, source)

    coming = sorted(os.listdir(staged), key=lambda name: name in (STORE_FILE, NOTE_FILE))
    for name in dict.fromkeys([*_OF_THE_OLD_STORE, *coming]):
        if os.path.lexists(state_dir / name):
            move(state_dir / name, aside / name)
    for name in coming:
        move(staged / name, state_dir / name)
    flush(str(state_dir))


def _record_lost_runs(workspace: Workspace) -> None:
    """Should this not get done, the first scheduler does it."""
    with suppress(StoreError):
        _ = workspace.store
        if lead := workspace.leadership.take():
            Leading(workspace, lead, Leader(os.getpid(), "brief", 0)).join()
            # The original may well have told of their real ends.
            with workspace.store.write() as tx:
                staging.pass_over_events(tx)
