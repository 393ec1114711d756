import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, select

from scheduler.core.errors import RefusedError
from scheduler.resources import resource_folder
from scheduler.store import declared
from scheduler.store import tables as t
from scheduler.store.migrations import ensure_current, migrate, revision_of
from scheduler.store.postgres import PostgresStore
from scheduler.store.sqlite import SqliteStore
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
def open_store(tmp_path, new_store_url):
    stores = []

    def opened(name):
        url = "" if (tmp_path / name).exists() else new_store_url()
        stores.append(PostgresStore(url) if url else SqliteStore(tmp_path / name))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


@pytest.fixture
def store(open_store, tmp_path):
    made = open_store("sched.db")
    ensure_current(made, tmp_path, nothing_is_up)
    with made.write("someone") as tx:
        declared.set_pools(tx, {"db": 2})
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
        return revision_of(store), declared.load(connection).pools, "note" in columns


def indexes_of(store):
    with store.read() as connection:
        query = "SELECT sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
        if store.is_shared:
            query = "SELECT indexdef FROM pg_indexes WHERE indexdef ~ 'public[.](?!alembic)'"
        return set(connection.exec_driver_sql(query).scalars())


@pytest.mark.both_stores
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


@pytest.mark.both_stores
def test_an_upgrade_keeps_the_data_and_a_backup(store, tmp_path, next_release, open_store):
    migrate(store, tmp_path, next_release, nothing_is_up)
    assert state_of(store) == ("next", {"db": 2}, True)
    assert state_of(open_store(f"backup-{REVISION}.db")) == (REVISION, {"db": 2}, False)


@pytest.mark.both_stores
def test_an_upgrade_is_refused_while_a_scheduler_is_up(store, tmp_path, next_release):
    with pytest.raises(RefusedError, match="sched down"):
        migrate(store, tmp_path, next_release, lambda: True)
    assert state_of(store) == (REVISION, {"db": 2}, False)


@pytest.mark.both_stores
def test_an_upgrade_that_breaks_halfway_changes_nothing(store, tmp_path, next_release):
    (next_release / "versions" / "next.py").write_text(NEXT + "    1 / 0\n")
    with pytest.raises(ZeroDivisionError):
        migrate(store, tmp_path, next_release, nothing_is_up)
    assert state_of(store) == (REVISION, {"db": 2}, False)


@pytest.mark.both_stores
def test_a_store_from_a_newer_release_is_refused(store, tmp_path, next_release):
    migrate(store, tmp_path, next_release, nothing_is_up)
    with pytest.raises(RefusedError, match="newer release"):
        ensure_current(store, tmp_path, nothing_is_up)


def test_a_file_that_is_no_store_is_refused_and_left_alone(tmp_path):
    store = SqliteStore(tmp_path / "sched.db")
    store.path.write_text("notes")
    with pytest.raises(RefusedError, match="not a database"):
        ensure_current(store, tmp_path, nothing_is_up)
    assert store.path.read_text() == "notes"


@pytest.mark.both_stores
def test_text_sorts_by_code_point_and_a_partial_index_leaves_other_rows_alone(store):
    with store.write() as tx:
        declared.set_pools(tx, {"B": 1, "a": 1, "_": 1})
        names = tx.connection.scalars(select(t.pools.c.name).order_by(t.pools.c.name)).all()
    assert names == ["B", "_", "a", "db"]
    assert any("WHERE" in index and "one_live_run" in index for index in indexes_of(store))
