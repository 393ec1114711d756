"""Which store a test's workspaces are on, be they opened by a command or in this process."""

from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from scheduler.engine.settings import load_settings
from scheduler.operations.workspace import Workspace
from scheduler.store.tables import metadata

_server = None
_made = []
#: By the workspace's folder.
urls = {}


def url_of(root, like=None):
    """Its SCHED_DATABASE_URL, which on SQLite is nothing. A new one is empty, or `like` another."""
    root = Path(root).resolve()
    if _server and root not in urls:
        urls[root] = _server.new_store(like and url_of(like))
        _made.append(root)
    return urls.get(root, "")


@contextmanager
def kept_on(server):
    """Meanwhile, each new workspace gets a database on this PostgreSQL server, if one is given."""

    def settings(state_dir, environ):
        found = load_settings(state_dir, environ)
        return replace(found, database_url=found.database_url or url_of(state_dir.parent) or None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(globals(), "_server", server)
        patch.setattr("scheduler.operations.workspace.load_settings", settings)
        with dropping_new_ones():
            yield


@contextmanager
def dropping_new_ones():
    before = len(_made)
    yield
    while _made[before:]:
        _server.drop(urls.pop(_made.pop()))


@contextmanager
def writing(root):
    """A transaction, for a story that reaches into the store."""
    with closing(Workspace(root, root).store) as store, store.write() as tx:
        yield tx.connection


def dump_of(root):
    """All that the store holds, as text."""
    with writing(root) as connection:
        return str([connection.execute(table.select()).all() for table in metadata.sorted_tables])
