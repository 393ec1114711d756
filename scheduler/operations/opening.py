"""Opening a workspace's store: choosing it, checking that it is the right one, and upgrading it."""

from pathlib import Path

from scheduler.core.errors import RefusedError
from scheduler.engine.file_lead import FileLeadership
from scheduler.engine.leadership import Leadership
from scheduler.store import belonging
from scheduler.store.database import Store
from scheduler.store.file_systems import refuse_network
from scheduler.store.migrations import ensure_current
from scheduler.store.sqlite import SqliteStore


class Opener:
    """Making one touches nothing. Only backups, restores and the like stop short of `open`."""

    def __init__(self, state_dir: Path, database_url: str | None) -> None:
        self._state_dir = state_dir
        #: The store may be missing, another workspace's, or of another release.
        self.store, self.leadership = _store_and_leadership(state_dir, database_url)
        #: Whether it is tied to this folder. None until it has been checked.
        self._is_bound: bool | None = None

    def check(self) -> Store:
        """Refuse a store that is not this workspace's. It may still await an upgrade."""
        if self._is_bound is not None:
            return self.store
        if isinstance(self.store, SqliteStore):
            belonging.check_file(self.store)
            refuse_network(self.store.path)
            self._is_bound = True
        else:
            self._is_bound = belonging.check_shared(self.store, self._state_dir)
        return self.store

    def open(self) -> Store:
        """Check it, and make or upgrade its tables."""
        self.check()
        self._migrate()
        if not self._is_bound:
            self._bind()
        return self.store

    def take_over(self) -> None:
        """Tie a shared store to this folder, instead of the one that it was made with."""
        self._migrate()
        self._bind()

    def _migrate(self) -> None:
        is_up = self.leadership.is_served if self.store.is_shared else self.leadership.is_led
        ensure_current(self.store, self._state_dir, is_up)

    def _bind(self) -> None:
        belonging.bind(self.store, self._state_dir)
        self._is_bound = None


def _store_and_leadership(state_dir: Path, database_url: str | None) -> tuple[Store, Leadership]:
    if not database_url:
        file = SqliteStore(state_dir / belonging.STORE_FILE)
        return file, FileLeadership(file)
    try:
        from scheduler.engine.lease_lead import LeaseLeadership
        from scheduler.store.postgres import PostgresStore
    except ModuleNotFoundError:
        raise RefusedError(
            "the driver for PostgreSQL is missing. Run: pip install 'sched-workflows[postgres]'"
        ) from None
    server = PostgresStore(database_url)
    return server, LeaseLeadership(server, state_dir)
