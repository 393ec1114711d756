"""Creating the store, and bringing one from an earlier release up to date."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import inspect, text

from scheduler.core.errors import RefusedError
from scheduler.resources import resource_folder
from scheduler.store.database import Store
from scheduler.store.tables import REVISION


def ensure_current(store: Store, scheduler_is_up: Callable[[], bool]) -> None:
    if store.path.exists() and revision_of(store) == REVISION:
        return
    from filelock import FileLock  # slow to import, like Alembic

    with FileLock(store.path.with_name("migration.lock")):
        store.prepare()
        migrate(store, resource_folder("alembic"), scheduler_is_up)


def revision_of(store: Store) -> str | None:
    with store.read() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return None
        revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        return revision


def migrate(store: Store, scripts: Path, scheduler_is_up: Callable[[], bool]) -> None:
    """Run the migrations that the store lacks, in one transaction and after a backup."""
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    newest_first = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
    found = revision_of(store)
    if found == newest_first[0]:
        return
    if found is not None:
        if found not in newest_first:
            raise RefusedError(
                f"{store.path}: this store was written by a newer release of sched. Upgrade sched."
            )
        if scheduler_is_up():
            raise RefusedError(
                f"{store.path}: the store needs upgrading, but an older scheduler is using it. "
                "Run `sched down` first; running commands carry on."
            )
        store.copy_to(store.path.with_name(f"backup-{found}.db"))
    with store.exclusive() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.commit()
