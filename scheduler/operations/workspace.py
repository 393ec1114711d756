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

from scheduler.core.definitions import Definitions
from scheduler.core.errors import RefusedError
from scheduler.core.graph import Graph
from scheduler.core.records import Leader
from scheduler.engine.leadership import Lead, Leadership
from scheduler.engine.loading import graph_of
from scheduler.engine.settings import Settings, load_settings
from scheduler.operations.access import Caller
from scheduler.operations.memo import Memo
from scheduler.operations.opening import Opener
from scheduler.state_folder import STATE_FOLDER, nearest_root
from scheduler.store import declared, memory
from scheduler.store.database import Store

T = TypeVar("T")


@dataclass
class Workspace:
    root: Path
    #: The folder that relative paths are read from.
    here: Path
    memo: Memo = field(default_factory=Memo)
    _supposed: Definitions | None = field(default=None, init=False)

    @classmethod
    def find(cls, here: Path, named: Path | None = None) -> "Workspace | None":
        """The one in the folder that is `named`, or else the nearest from `here` upwards."""
        here = here.resolve()
        if named is not None:
            return cls(named.resolve(), here) if (named / STATE_FOLDER).is_dir() else None
        if not (root := nearest_root(here)):
            return None
        # Whoever owns it decides which commands run, and they would run as us.
        if (root / STATE_FOLDER).stat().st_uid != os.geteuid():
            raise RefusedError(
                f"{root / STATE_FOLDER} belongs to another user. Work as that user, or name the "
                f"workspace on purpose with SCHED_WORKSPACE={root}."
            )
        return cls(root, here)

    def create(self, *, join: bool = False) -> bool:
        """Make it, or finish making it. False if it was there already.

        With `join`, it takes a shared store over from the `.sched/` that it was made with.
        """
        existed = self.state_dir.is_dir()
        if not join:
            self.opener.check()  # before anything is made
        elif not self.opener.store.is_shared:
            raise RefusedError("--join is for a store on PostgreSQL. Set SCHED_DATABASE_URL.")
        self.make_folder()
        if join:
            self.opener.take_over()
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
    def opener(self) -> Opener:
        return Opener(self.state_dir, self.settings.database_url)

    @cached_property
    def store(self) -> Store:
        return self.opener.open()

    @property
    def leadership(self) -> Leadership:
        """It works on a store that awaits an upgrade, too."""
        self.opener.check()
        return self.opener.leadership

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

    def supposing(self, definitions: Definitions) -> "Workspace":
        """As it would be with these definitions. Only for reading: its store is the real one."""
        other = self.used_by(self.caller)
        other.memo, other._supposed = Memo(), definitions
        return other

    def definitions(self) -> Definitions:
        return self._supposed or self.derived(_definitions)

    def graph(self) -> Graph:
        return self.definitions_and_graph()[1]

    def has_graph_at_hand(self) -> bool:
        return bool(
            self.memo.peek(_definitions_and_graph, self.store.counters().last_definition_event)
        )

    def definitions_and_graph(self) -> tuple[Definitions, Graph]:
        """The two as of one moment."""
        return self.derived(_definitions_and_graph)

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


def _definitions(workspace: Workspace) -> Definitions:
    with workspace.store.read() as connection:
        return declared.load(connection)


def _definitions_and_graph(workspace: Workspace) -> tuple[Definitions, Graph]:
    current = workspace.definitions()
    return current, graph_of(current, str(workspace.root))
