"""Getting a backup ready in a scratch folder: unpacked, checked, migrated and paused."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection, delete, select, update

from scheduler.core.errors import RefusedError
from scheduler.execution.live import LiveFolder
from scheduler.execution.outputs import flush
from scheduler.execution.protocol import Exit
from scheduler.operations.backups import archive
from scheduler.operations.backups.making import Contents, contents_of, files_to_keep
from scheduler.operations.notifications.sorting import CURSOR
from scheduler.resources import resource_folder
from scheduler.store import cursors, history, mailboxes, memory, migrations, restored
from scheduler.store import tables as t
from scheduler.store.belonging import STORE_FILE
from scheduler.store.database import Transaction
from scheduler.store.sqlite import SqliteStore

_LOST = "it was running when the backup was made, and how it ended is unknown"
_EVENT = t.events.c


class Staged(Struct, frozen=True):
    at: float
    contents: Contents
    unsent: int
    #: The id and time of the last event that a user or the data caused.
    last_news: tuple[int, float] | None


def stage(path: Path, staged: Path, state_dir: Path, author: str) -> Staged:
    # What an upgrade keeps is the store alone, and the logs beside it are its own.
    is_bare = path.match("backup-*.db") and path.parent.samefile(state_dir)
    if is_bare:
        shutil.copyfile(path, staged / STORE_FILE)
    at = path.stat().st_mtime if is_bare else archive.unpack(path, staged).at
    with closing(SqliteStore(staged / STORE_FILE)) as store:
        _bring_up_to_date(store, path)
        contents = contents_of(store)
        with store.write(author) as tx:
            last_news = _last_news(tx.connection)
            _lose_running(tx, staged, at)
            unsent = _pause(tx, f"from a backup of {history.moment(at):%Y-%m-%d %H:%M:%S %Z}")
    for name in files_to_keep(state_dir, contents.last_run) if is_bare else ():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(state_dir / name, staged / name)
    return Staged(at, contents, unsent, last_news)


def holds_all_of(other: Connection, staged: Staged) -> bool:
    """Whether nothing has happened in the store since the backup, but for its own upkeep."""
    return _last_news(other) == staged.last_news


def pass_over_events(tx: Transaction) -> None:
    """The original may have sent all that it had yet to send, after the backup."""
    if mailboxes.has_receivers(tx.connection):
        cursors.start(tx, CURSOR)
    tx.connection.execute(update(t.cursors), {"event_id": tx.last_event})


def _bring_up_to_date(store: SqliteStore, path: Path) -> None:
    scripts = resource_folder("alembic")
    if damage := store.damage():
        raise archive.damaged(path, damage)
    revision = None
    with suppress(RefusedError):
        revision = migrations.revision_of(store)
    if revision is None:
        raise archive.damaged(path, "its store is not one of sched's")
    store.prepare()
    if migrations.is_behind(str(path), revision, scripts):
        with migrations.upgrading(store, scripts) as connection:
            connection.commit()


def _lose_running(tx: Transaction, staged: Path, at: float) -> None:
    """Each gets a result, so that a leader ends it like any other, and does not launch it."""
    live = LiveFolder(str(staged))
    for run_id in memory.live_run_ids(tx.connection).values():
        live.create()
        live.write_result(Exit.without_status(run_id, "lost", _LOST)._replace(ended_at=at))
        flush(live.path(run_id, "exit"))


def _pause(tx: Transaction, text: str) -> int:
    """Returns how many notifications it drops."""
    tx.connection.execute(update(t.workspace), {"leader": None, "epoch": 0, "identity": None})
    for of_the_original in (t.workers, t.claims):
        tx.connection.execute(delete(of_the_original))
    restored.begin(tx, text)
    pass_over_events(tx)
    return tx.connection.execute(delete(t.letters)).rowcount


def _last_news(connection: Connection) -> tuple[int, float] | None:
    is_upkeep = _EVENT.kind.startswith("scheduler.") | (_EVENT.kind == "history.pruned")
    news = select(_EVENT.id, _EVENT.at).where(~is_upkeep)
    last = connection.execute(news.order_by(_EVENT.id.desc()).limit(1)).first()
    return (last.id, last.at) if last else None
