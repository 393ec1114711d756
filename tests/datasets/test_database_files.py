import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import duckdb
import pytest

from scheduler.datasets import limits
from scheduler.datasets.databases import database_files, file_queries
from scheduler.datasets.tables import Table
from tests.datasets.polling import Poller

WRITER = """
import os, sys, {module} as module
database = module.connect(sys.argv[1], **{options})
for statement in sys.argv[2:]:
    database.execute(statement)
print(flush=True)
sys.stdin.read()
os._exit(0)
"""


class Database:
    def __init__(self, folder, kind):
        self.path = folder / "it's 100% [a].db"
        self.url = f"{kind}:///{self.path.name.replace('%', '%25')}"
        self.kind = kind
        self._module = sqlite3 if kind == "sqlite" else duckdb
        # With no patience at all, any lock that a poll holds is a failure.
        self._options = {"isolation_level": None, "timeout": 0} if kind == "sqlite" else {}

    def write(self, *statements):
        with closing(self._module.connect(str(self.path), **self._options)) as database:
            for statement in statements:
                database.execute(statement)

    @contextmanager
    def writer(self, *statements):
        """Another process, which keeps the file open and in the end dies without closing it."""
        code = WRITER.format(module=self._module.__name__, options=self._options)
        argv = [sys.executable, "-c", code, self.path, *statements]
        with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            yield

    def poller(self, table="t", **settings):
        return Poller(f"db://c/{table}", self.url, root=self.path.parent, **settings)


@pytest.fixture(params=["sqlite", "duckdb"])
def db(request, tmp_path):
    database = Database(tmp_path, request.param)
    database.write(
        "CREATE TABLE t (region TEXT, day DATE, n INT)",
        "INSERT INTO t VALUES ('eu', '2027-01-01', 1), ('us', '2027-01-02', 2)",
    )
    return database


only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
only_duckdb = pytest.mark.parametrize("db", ["duckdb"], indirect=True)


def test_each_kind_of_write_is_a_change(db):
    poller = db.poller()
    poller.read()
    for statement in (
        "INSERT INTO t VALUES ('x', NULL, 3), ('x', NULL, 3)",
        "UPDATE t SET n = 3 - n WHERE n < 3",
        "DELETE FROM t",
    ):
        db.write(statement)
        assert poller.changed() == {""}, statement
    assert poller.last
    db.write("DROP TABLE t")
    assert poller.read() == {}


def test_other_tables_and_the_order_of_rows_are_no_change(db):
    poller = db.poller("T")
    assert poller.read()
    db.write(
        "CREATE TABLE other AS SELECT * FROM t",
        "DELETE FROM t",
        "INSERT INTO t SELECT * FROM other ORDER BY n DESC",
    )
    assert not poller.changed()


def test_partitions_change_one_by_one(db):
    everywhere, europe = db.poller("main.t/region=*/day=*"), db.poller("t/region=eu/day=*")
    assert set(everywhere.read()) == {"eu/2027-01-01", "us/2027-01-02"}
    assert set(europe.read()) == {"eu/2027-01-01"}
    db.write("UPDATE t SET n = 9 WHERE region = 'us'", "INSERT INTO t VALUES ('eu', NULL, 1)")
    assert everywhere.changed() == {"us/2027-01-02"}
    assert "dya" in db.poller("t/dya=*").error()


def test_a_missing_file_is_not_created_and_a_wrong_one_is_an_error(db):
    db.path.unlink()
    assert db.poller().read() == db.poller(probe_sql="SELECT 1").read() == {}
    assert not list(db.path.parent.iterdir())
    db.path.write_text("not a database\n" * 1000)
    assert "database" in db.poller().error()


@only_sqlite
def test_a_file_is_read_again_only_while_its_stat_is_too_recent_to_trust(db, monkeypatch):
    reads, run_child = [], database_files.run_child
    monkeypatch.setattr(database_files, "run_child", lambda *a: reads.append(1) or run_child(*a))
    poller = db.poller()
    for trust_after_s, expected_reads in [(600, 1), (600, 2), (0, 3), (0, 3)]:
        monkeypatch.setattr(database_files, "TRUST_AFTER_S", trust_after_s)
        poller.read()
        assert len(reads) == expected_reads
    db.write("DELETE FROM t")
    assert poller.changed()


def test_a_writer_in_the_middle_of_a_read_succeeds_and_the_read_is_dropped(db, monkeypatch):
    def write_meanwhile(rows, _):
        next(iter(rows))
        with db.writer("DELETE FROM t"):
            return {}

    monkeypatch.setattr(f"scheduler.datasets.databases.{db.kind}_files.reading_of", write_meanwhile)
    request = file_queries.Request(db.kind, str(db.path), Table(None, "t"), is_first=False)
    assert file_queries.attempt(request) is None


@only_duckdb
def test_a_change_is_held_back_until_a_job_could_open_the_file(db):
    poller = db.poller()
    before = poller.read()
    with db.writer("DELETE FROM t WHERE n = 1"):
        assert not poller.changed()
        first_reading = db.poller().read()
    # The writer died, so the change is still only in the log.
    assert before != poller.read() == first_reading


@only_sqlite
def test_an_unfinished_transaction_is_no_change(db):
    poller = db.poller()
    poller.read()
    spill = "INSERT INTO t VALUES (zeroblob(5000000), NULL, 1)"
    with db.writer("PRAGMA cache_size = 1", "BEGIN", "DELETE FROM t", spill):
        assert not poller.changed()
        assert "being written" in db.poller().error()
    assert not poller.changed()


@only_sqlite
def test_a_commit_is_seen_in_the_log_of_a_file_that_stays_open(db):
    db.write("PRAGMA journal_mode = wal")
    poller = db.poller()
    poller.read()
    assert list(db.path.parent.iterdir()) == [db.path]
    with db.writer("DELETE FROM t WHERE n = 1", "BEGIN", "DELETE FROM t"):
        assert poller.changed()
    assert not poller.changed()
    with db.writer("PRAGMA locking_mode = exclusive", "DELETE FROM t"):
        assert not poller.changed()
    assert poller.changed()


@only_sqlite
def test_a_log_that_goes_with_a_brief_writer_is_not_opened(db, monkeypatch):
    db.write("PRAGMA journal_mode = wal")
    brief = sqlite3.connect(db.path, isolation_level=None)
    brief.execute("DELETE FROM t WHERE n = 1")
    monkeypatch.setattr(file_queries.time, "sleep", lambda _: brief.close())
    request = file_queries.Request("sqlite", str(db.path), Table(None, "t"), is_first=False)
    assert file_queries.attempt(request)
    assert list(db.path.parent.iterdir()) == [db.path]


def test_a_probe_query_names_partitions_and_cannot_write(db):
    sql = "SELECT day, n, n, ':a %s' FROM t WHERE region LIKE 'e%';"
    assert list(db.poller("t/day=*", probe_sql=sql).read()) == ["2027-01-01"]
    assert re.search("readonly|SELECT", db.poller(probe_sql="DELETE FROM t").error())


@only_duckdb
def test_duckdb_reads_views_and_rich_types_in_other_schemas(db):
    db.write(
        "CREATE SCHEMA s",
        "CREATE VIEW s.v AS SELECT [n] AS l, {'a': n} AS r, '\\xff'::BLOB AS b, "
        "TIMESTAMPTZ '2027-01-01 00:00:00+00' AS moment FROM t",
    )
    poller = db.poller("v", default_schema="s")
    assert poller.read()
    assert db.poller(probe_sql="SELECT max(moment) FROM s.v").read()
    db.write("UPDATE t SET n = 5")
    assert poller.changed()


@only_duckdb
def test_a_table_that_duckdb_scans_in_several_threads_is_read_correctly(db):
    db.write("CREATE TABLE big AS SELECT hash(n) AS a, hash(-n) AS b FROM range(3000000) r(n)")
    sql = "SELECT CAST(sum(a) + sum(b) AS VARCHAR), 1 FROM big"
    with duckdb.connect(str(db.path)) as database:
        ((total, _),) = database.execute(sql).fetchall()
    assert list(db.poller("big/*", probe_sql=sql).read()) == [total]


@only_sqlite
def test_an_endless_query_is_stopped(db, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_S", 0.3)
    sql = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"
    assert "stopped after" in db.poller(probe_sql=sql).error()
