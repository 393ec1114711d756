"""A workspace that is driven in this process, which is far quicker than the command."""

import os
from contextlib import closing
from textwrap import dedent

import pytest

from scheduler.core.errors import RefusedError
from scheduler.operations.definitions import job_files
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from tests.project import Project
from tests.receivers import Hook


class Office:
    def __init__(self, root):
        self.root = root
        self.workspace = Workspace(root, root)
        self.workspace.create()

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).encode()
        (self.root / path).write_bytes(data)

    def apply(self, content=None, *, paths=("jobs.yaml",), variables=None, prune=False, **how):
        """Returns what happened to each name."""
        if content is not None:
            self.write(paths[0], content)
        files = job_files.gather(self.workspace.here, paths, variables, prune=prune)
        pruned = paths if prune else ()
        self.changes = job_files.apply(self.workspace, files, pruned, variables, **how)
        return {change.name: change.action for change in self.changes}

    def refusal(self, content=None, **how):
        before = self.stored()
        with pytest.raises(RefusedError) as caught:
            self.apply(content, **how)
        assert self.stored() == before
        return str(caught.value)

    def stored(self):
        with self.workspace.store.read() as connection:
            return self.workspace.definitions(), history.last_event_id(connection)

    @property
    def jobs(self):
        return {name: each.job for name, each in self.workspace.definitions().jobs.items()}


@pytest.fixture
def office(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("SCHED_")]:
        monkeypatch.delenv(name)
    made = Office(tmp_path.resolve() / "workspace")
    yield made
    made.workspace.store.close()


@pytest.fixture
def project_on(tmp_path):
    """Makes projects on SQLite or on the database that is given, whatever the test's store."""
    made = []

    def make(name, store_url=""):
        made.append(Project(tmp_path / name, store_url))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def hook():
    with closing(Hook()) as made:
        yield made
