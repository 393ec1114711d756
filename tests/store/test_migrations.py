import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from scheduler.core.errors import RefusedError
from scheduler.resources import resource_folder
from scheduler.store import catalog
from scheduler.store.database import Store
from scheduler.store.migrations import ensure_current, migrate, revision_of
from scheduler.store.tables import REVISION, metadata

NEXT = f"""
import sqlalchemy as sa
from alembic import op

revision = "next"
down_revision = "{REVISION}"

def upgrade():
    op.add_column("pools", sa.Column("note", sa.Text))
"""


def nothing_is_up():
    return False


@pytest.fixture
def open_store(tmp_path):
    stores = []

    def opened(name):
        stores.append(Store(tmp_path / name))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


@pytest.fixture
def store(open_store):
    made = open_store("sched.db")
    ensure_current(made, nothing_is_up)
    with made.write("someone") as tx:
        catalog.set_pools(tx, {"db": 2})
    return made


@pytest.fixture
def next_release(tmp_path):
    scripts = shutil.copytree(resource_folder("alembic"), tmp_path / "100% scripts")
    (scripts / "versions" / "next.py").write_text(NEXT)
    return scripts


def state_of(store):
    """Its revision, its pools, and whether it has the next release's column."""
    with store.read() as connection:
        columns = [column["name"] for column in inspect(connection).get_columns("pools")]
        return revision_of(store), catalog.load(connection).pools, "note" in columns


def indexes_of(store):
    with store.read() as connection:
        query = "SELECT sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
        return set(connection.exec_driver_sql(query).scalars())


def test_the_migrated_schema_equals_the_tables(store, open_store):
    with store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    # Alembic does not compare the conditions of partial indexes.
    fresh = open_store("fresh.db")
    with fresh.exclusive() as connection:
        metadata.create_all(connection)
        connection.commit()
    assert indexes_of(store) == indexes_of(fresh)


def test_the_revision_in_the_code_is_the_newest_migration():
    assert ScriptDirectory(str(resource_folder("alembic"))).get_heads() == [REVISION]


def test_an_upgrade_keeps_the_data_and_a_backup(store, next_release, open_store):
    migrate(store, next_release, nothing_is_up)
    assert state_of(store) == ("next", {"db": 2}, True)
    assert state_of(open_store(f"backup-{REVISION}.db")) == (REVISION, {"db": 2}, False)


def test_an_upgrade_is_refused_while_a_scheduler_is_up(store, next_release):
    with pytest.raises(RefusedError, match="sched down"):
        migrate(store, next_release, lambda: True)
    assert state_of(store) == (REVISION, {"db": 2}, False)


def test_an_upgrade_that_breaks_halfway_changes_nothing(store, next_release):
    (next_release / "versions" / "next.py").write_text(NEXT + "    1 / 0\n")
    with pytest.raises(ZeroDivisionError):
        migrate(store, next_release, nothing_is_up)
    assert state_of(store) == (REVISION, {"db": 2}, False)


def test_a_store_from_a_newer_release_is_refused(store, next_release):
    migrate(store, next_release, nothing_is_up)
    with pytest.raises(RefusedError, match="newer release"):
        ensure_current(store, nothing_is_up)


def test_a_file_that_is_no_store_is_refused_and_left_alone(open_store):
    store = open_store("sched.db")
    store.path.write_text("notes")
    with pytest.raises(RefusedError, match="not a database"):
        ensure_current(store, nothing_is_up)
    assert store.path.read_text() == "notes"
