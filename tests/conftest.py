"""Projects in temporary folders, driven through the real `sched` command."""

import os
import signal
from contextlib import closing
from importlib import import_module

import pytest

from tests import stores
from tests.project import Project

pytest_plugins = ["tests.servers"]

# A background job begins with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores"):
        metafunc.parametrize("store_kind", ["sqlite", "postgresql"], indirect=True)
    elif metafunc.definition.get_closest_marker("sqlite_only"):
        metafunc.parametrize("store_kind", ["sqlite"], indirect=True)


@pytest.fixture(scope="module", autouse=True)
def store_kind(request):
    """TEST_STORE=postgresql puts the tests there that ask for no kind."""
    kind = getattr(request, "param", os.environ.get("TEST_STORE", "sqlite"))
    with stores.kept_on(None if kind == "sqlite" else request.getfixturevalue("postgres_server")):
        yield kind


@pytest.fixture(autouse=True)
def commands_lead(request, store_kind, monkeypatch):
    """See `tests/leading.py`. A story that asks for PostgreSQL by name gets the real command."""
    given = getattr(request.node, "callspec", None)
    is_named = given and "store_kind" in given.params
    do = store_kind != "sqlite" and (not is_named or "both_stores" in request.keywords)
    if do:
        import_module("tests.leading").allow(monkeypatch.setattr)
    with stores.dropping_new_ones():
        yield do


@pytest.fixture
def new_store_url(request, store_kind):
    """Gives what SCHED_DATABASE_URL is for another empty store. On SQLite that is nothing."""
    if store_kind == "sqlite":
        return str
    return request.getfixturevalue("postgres_server").new_database


@pytest.fixture
def make_project(tmp_path, commands_lead):
    projects = []

    def make(name):
        projects.append(Project(tmp_path / name, leads=commands_lead))
        return projects[-1]

    yield make
    for project in projects:
        project.close()


@pytest.fixture
def project(make_project):
    return make_project("project")


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory, store_kind):
    """One for all the tests of a module."""
    root = tmp_path_factory.mktemp("shared") / "project"
    with closing(Project(root, leads=store_kind != "sqlite")) as made:
        yield made
