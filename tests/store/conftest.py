from contextlib import closing

import pytest

from scheduler.operations.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(tmp_path, tmp_path)
    made.create()
    with closing(made.store):
        yield made


@pytest.fixture
def store(workspace):
    return workspace.store
