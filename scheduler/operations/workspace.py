"""Finding, making and opening a workspace."""

import getpass
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scheduler.core.definitions import Catalog
from scheduler.core.errors import RefusedError
from scheduler.engine import leadership
from scheduler.engine.settings import Settings, load_settings
from scheduler.store import catalog
from scheduler.store.database import Store
from scheduler.store.migrations import ensure_current

STATE_FOLDER = ".sched"


@dataclass
class Workspace:
    root: Path
    #: The folder that relative paths are read from.
    here: Path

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

    def create(self) -> bool:
        """Make it, or finish making it. False if it was there already."""
        existed = self.state_dir.is_dir()
        _ = self.settings  # refused before anything is made
        try:
            self.state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.state_dir / ".gitignore").write_text("*\n")
        except OSError as error:
            raise RefusedError(
                f"{self.root}: cannot make a workspace: {error.strerror}. "
                "Choose a folder that you may write to."
            ) from None
        _ = self.store
        return not existed

    @property
    def state_dir(self) -> Path:
        return self.root / STATE_FOLDER

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.state_dir, os.environ)

    @cached_property
    def store(self) -> Store:
        _ = self.settings  # a setting may point at another store
        store = Store(self.state_dir / "sched.db")
        ensure_current(store, self.is_led)
        return store

    @cached_property
    def author(self) -> str:
        try:
            return getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return f"uid {os.geteuid()}"

    def catalog(self) -> Catalog:
        with self.store.read() as connection:
            return catalog.load(connection)

    def is_led(self) -> bool:
        return leadership.is_led(self.state_dir)

    def ring(self) -> None:
        leadership.ring(self.state_dir)
