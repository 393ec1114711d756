"""Finding, making and opening a workspace."""

import copy
import getpass
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from scheduler.core.definitions import Catalog
from scheduler.core.errors import RefusedError
from scheduler.core.graph import Graph
from scheduler.core.records import Leader
from scheduler.engine.file_lead import FileLeadership
from scheduler.engine.leadership import Lead, Leadership
from scheduler.engine.loading import graph_of
from scheduler.engine.settings import Settings, load_settings
from scheduler.operations.access import Caller
from scheduler.operations.memo import Memo
from scheduler.store import belonging, catalog, memory
from scheduler.store.database import Store
from scheduler.store.file_systems import refuse_network
from scheduler.store.migrations import ensure_current
from scheduler.store.sqlite import SqliteStore

STATE_FOLDER = ".sched"

T = TypeVar("T")


@dataclass
class Workspace:
    root: Path
    #: The folder that relative paths are read from.
    here: Path
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def find(cls, here: Path, named: Path | None = None) -> "Workspace | None":
        """The one in the folder that is `named`, or else the nearest from `here` upwards."""
        here = here.resolve()
        if named is not None:
            return cls(named.resolve(), here) if (named / STATE_FOLDER).is_dir() else None
        for folder in (here, *here.parents):
            state_dir = folder / STATE_FOLDER
            if not state_dir.is_dir():
                continue
            # Whoever owns it decides which commands run, and they would run as us.
            if state_dir.stat().st_uid != os.geteuid():
                raise RefusedError(
                    f"{state_dir} belongs to another user. Work as that user, or name the "
                    f"workspace on purpose with SCHED_WORKSPACE={folder}."
                )
            return cls(folder, here)
        return None

    def create(self, *, join: bool = False) -> bool:
        """Make it, or finish making it. False if it was there already.

        With `join`, it takes a shared store over from the `.sched/` that it was made with.
        """
        existed = self.state_dir.is_dir()
        store = self.bare_store if join else self.unmigrated_store()  # before anything is made
        if join and not store.is_shared:
            raise RefusedError("--join is for a store on PostgreSQL. Set SCHED_DATABASE_URL.")
        self.make_folder()
        if join:
            self._migrate()
            belonging.bind(store, self.state_dir)
        _ = self.store
        return not existed

    def make_folder(self) -> None:
        try:
            self.state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.state_dir / ".gitignore").write_text("*\n")
        except OSError as error:
            raise RefusedError(
                f"{self.root}: cannot make a workspace: {error.strerror}. "
                "Choose a folder that you may write to."
            ) from None

    @property
    def state_dir(self) -> Path:
        return self.root / STATE_FOLDER

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.state_dir, os.environ)

    @cached_property
    def store(self) -> Store:
        self.upgrade()
        return self.bare_store

    @property
    def bare_store(self) -> Store:
        """The one that the settings name, be it missing, another's or of another release."""
        return self._parts[0]

    def unmigrated_store(self) -> Store:
        """Refuses one that is not this workspace's."""
        _ = self._is_bound
        return self.bare_store

    @property
    def leadership(self) -> Leadership:
        """It works on a store that awaits an upgrade, too."""
        self.unmigrated_store()
        return self.bare_leadership

    @property
    def bare_leadership(self) -> Leadership:
        return self._parts[1]

    def upgrade(self) -> None:
        store = self.unmigrated_store()
        self._migrate()
        if not self._is_bound:
            belonging.bind(store, self.state_dir)
            del self._is_bound

    def _migrate(self) -> None:
        store, leadership = self._parts
        is_up = leadership.is_served if store.is_shared else leadership.is_led
        ensure_current(store, self.state_dir, is_up)

    @cached_property
    def _is_bound(self) -> bool:
        if not isinstance(store := self.bare_store, SqliteStore):
            return belonging.check_shared(store, self.state_dir)
        belonging.check_file(store)
        refuse_network(store.path)
        return True

    @cached_property
    def _parts(self) -> tuple[Store, Leadership]:
        if not (url := self.settings.database_url):
            file = SqliteStore(self.state_dir / belonging.STORE_FILE)
            return file, FileLeadership(file)
        try:
            from scheduler.engine.lease_lead import LeaseLeadership
            from scheduler.store.postgres import PostgresStore
        except ModuleNotFoundError:
            raise RefusedError(
                "the driver for PostgreSQL is missing. Run: pip install 'sched-workflows[postgres]'"
            ) from None
        server = PostgresStore(url)
        return server, LeaseLeadership(server, self.state_dir)

    @cached_property
    def caller(self) -> Caller:
        try:
            return Caller(getpass.getuser(), "admin")
        except (KeyError, OSError):  # a container's user may have no name
            return Caller(f"uid {os.geteuid()}", "admin")

    @property
    def author(self) -> str:
        return self.caller.name

    def used_by(self, caller: Caller) -> "Workspace":
        """The same store and memo, for someone else."""
        _ = self.store
        other = copy.copy(self)
        other.caller = caller
        return other

    def led(self, lead: Lead) -> "Workspace":
        """For what a leader does beside its loop, which must end with its term as well."""
        other = self.used_by(self.caller)
        other.store = lead.store
        return other

    def catalog(self) -> Catalog:
        return self.derived(_catalog)

    def graph(self) -> Graph:
        return self.definitions()[1]

    def has_graph_at_hand(self) -> bool:
        return bool(self.memo.peek(_definitions, self.store.counters().last_definition_event))

    def definitions(self) -> tuple[Catalog, Graph]:
        """The two as of one moment."""
        return self.derived(_definitions)

    def derived(self, make: Callable[["Workspace"], T]) -> T:
        """What follows from the definitions alone. It is shared, so it must not be changed."""
        stamp = self.store.counters().last_definition_event
        return self.memo.get(make, stamp, lambda: make(self))

    def traced(self, make: Callable[["Workspace"], T]) -> T:
        """Likewise, what follows from the definitions and from the lineage that was found."""
        return self.memo.get(make, self.store.counters().of_lineage, lambda: make(self))

    @property
    def was_written(self) -> bool:
        """By this process. Asking does not open the store."""
        return "store" in vars(self) and self.store.was_written

    def is_led(self) -> bool:
        return self.leadership.is_led()

    def watcher(self, connection: Connection) -> Leader | None:
        """The scheduler, if `sched up` is leading now."""
        leader = memory.leader(connection)
        return leader if leader and leader.mode == "up" and self.is_led() else None

    def ring(self) -> None:
        self.leadership.ring()


def _catalog(workspace: Workspace) -> Catalog:
    with workspace.store.read() as connection:
        return catalog.load(connection)


def _definitions(workspace: Workspace) -> tuple[Catalog, Graph]:
    current = workspace.catalog()
    return current, graph_of(current, str(workspace.root))
