"""Projects in temporary folders, driven through the real `sched` command."""

import os
import signal

import pytest

from tests.project import Project

pytest_plugins = ["tests.servers"]

# A background job begins with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores"):
        metafunc.parametrize("store_kind", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def store_kind(request):
    """TEST_STORE=postgresql puts the tests there that ask for no kind."""
    return getattr(request, "param", os.environ.get("TEST_STORE", "sqlite"))


@pytest.fixture
def new_store_url(request, store_kind):
    """Gives what SCHED_DATABASE_URL is for another empty store. On SQLite that is nothing."""
    if store_kind == "sqlite":
        return str
    return request.getfixturevalue("postgres_server").new_database


@pytest.fixture
def make_project(tmp_path, new_store_url):
    projects = []

    def make(name):
        projects.append(Project(tmp_path / name, new_store_url()))
        return projects[-1]

    yield make
    for project in projects:
        project.close()


@pytest.fixture
def project(make_project):
    return make_project("project")
