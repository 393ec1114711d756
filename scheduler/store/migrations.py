"""Creating the store, and bringing one from an earlier release up to date."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, inspect, select

from scheduler.core.errors import RefusedError
from scheduler.core.units import listed
from scheduler.resources import resource_folder
from scheduler.store.copying import copy_rows
from scheduler.store.database import REVISION_NOW, Store
from scheduler.store.sqlite import SqliteStore
from scheduler.store.tables import REVISION, metadata

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATING = 0x7363686D  # an advisory lock
#: The store of every release has these tables.
_MARKS = {"alembic_version", "workspace", "run_versions"}
_REVISION = select(REVISION_NOW)


def ensure_current(store: Store, state_dir: Path, scheduler_is_up: Callable[[], bool]) -> None:
    is_new = isinstance(store, SqliteStore) and not store.path.exists()
    if is_new or revision_of(store) != REVISION:
        migrate(store, state_dir, resource_folder("alembic"), scheduler_is_up)


def revision_of(store: Store) -> str | None:
    with store.read() as connection:
        present = {*inspect(connection).get_table_names()}
        # Many applications have an `alembic_version`, and `jobs` or `events`.
        if (clashing := present & {*metadata.tables, "alembic_version"}) and not present >= _MARKS:
            raise RefusedError(
                f"{store.name}: another application has tables there ({listed(sorted(clashing))}). "
                "Give sched a database of its own."
            )
        if "alembic_version" not in present:
            return None
        revision: str | None = connection.scalar(_REVISION)
        return revision


def migrate(
    store: Store, state_dir: Path, scripts: Path, scheduler_is_up: Callable[[], bool]
) -> None:
    """Run the migrations that the store lacks, in one transaction and after a backup."""
    with _turn_to_migrate(store):
        found = revision_of(store)
        if not is_behind(store.name, found, scripts):
            return
        if found is not None:
            if scheduler_is_up():
                raise RefusedError(
                    f"{store.name}: the store needs upgrading, but an older scheduler is using it. "
                    "Run `sched down` first; running commands carry on."
                )
            draft = state_dir / "backup.tmp"
            copy_to_file(store, draft, scripts)
            draft.replace(state_dir / f"backup-{found}.db")
        with upgrading(store, scripts) as connection:
            connection.commit()


def is_behind(name: str, revision: str | None, scripts: Path) -> bool:
    """Refuses a revision that is ahead."""
    from alembic.script import ScriptDirectory

    every = ScriptDirectory.from_config(_config(scripts)).walk_revisions()
    newest_first = [each.revision for each in every]
    if revision is not None and revision not in newest_first:
        raise RefusedError(f"{name} was written by a newer release of sched. Upgrade sched.")
    return revision != newest_first[0]


@contextmanager
def upgrading(store: Store, scripts: Path) -> Iterator[Connection]:
    """A transaction in which the store is of the newest revision. The caller commits it."""
    with store.reshaping() as connection:
        _upgrade(connection, scripts, "head")
        yield connection


def copy_to_file(store: Store, path: Path, scripts: Path) -> None:
    """As of one moment, and as a SQLite store whichever kind it is."""
    path.unlink(missing_ok=True)
    if isinstance(store, SqliteStore):
        store.copy_to(path)
        return
    with closing(SqliteStore(path)) as copy, copy.reshaping() as target, store.read() as source:
        _upgrade(target, scripts, source.execute(_REVISION).scalar_one())
        copy_rows(source, target)
        target.commit()


@contextmanager
def _turn_to_migrate(store: Store) -> Iterator[None]:
    if isinstance(store, SqliteStore):
        from filelock import FileLock  # slow to import, like Alembic

        with FileLock(store.path.with_name("migration.lock")):
            store.prepare()
            yield
        return
    from scheduler.store.postgres import PostgresStore

    assert isinstance(store, PostgresStore)
    store.refuse_shared_sessions()  # or the lock might never be released
    with store.connect() as connection:
        connection.execute(select(func.pg_advisory_lock(_MIGRATING)))
        try:
            yield
        finally:
            connection.execute(select(func.pg_advisory_unlock(_MIGRATING)))


def _upgrade(connection: Connection, scripts: Path, revision: str) -> None:
    from alembic import command

    config = _config(scripts)
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def _config(scripts: Path) -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config
