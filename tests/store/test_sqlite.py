"""What the store asks of SQLite."""

import sqlite3
from contextlib import closing

import pytest

from scheduler.core.errors import RefusedError
from scheduler.store.sqlite import SqliteStore


def test_a_version_that_is_too_old_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(RefusedError, match=r"needs 3\.35"):
        SqliteStore(tmp_path / "a.db").prepare()
    assert not list(tmp_path.iterdir())


def test_the_log_shrinks_again_after_a_large_write(tmp_path):
    with closing(SqliteStore(tmp_path / "a.db")) as store:
        store.prepare()
        with store.connect() as connection:
            connection.exec_driver_sql("CREATE TABLE t AS SELECT zeroblob(20000000) AS b")
            assert (tmp_path / "a.db-wal").stat().st_size > 20_000_000
            connection.exec_driver_sql("INSERT INTO t VALUES (1)")
            assert (tmp_path / "a.db-wal").stat().st_size <= 16 * 2**20
