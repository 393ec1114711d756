import pytest

from tests.datasets.polling import Poller, eventually
from tests.servers import Postgres, connected, execute

OTHER_SESSIONS = """
SELECT 1 FROM pg_stat_activity
WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
  AND datname = current_database()
"""


@pytest.fixture
def url(postgres_url):
    execute(postgres_url, "CREATE DATABASE polled")
    url = f"{postgres_url.rpartition('/')[0]}/polled"
    write(url, "CREATE TABLE t (n INT)")
    yield url
    execute(postgres_url, "DROP DATABASE polled WITH (FORCE)")


def write(url, *statements):
    """A session has handed in its counts by the time that it is gone."""
    execute(url, *statements)
    eventually(lambda: not execute(url, OTHER_SESSIONS))


def assert_each_is_a_change(url, table, *statements):
    poller = Poller(f"db://c/{table}", url)
    poller.read()
    for statement in statements:
        write(url, statement)
        assert poller.changed() == {""}, statement


def test_each_kind_of_write_is_a_change(url):
    assert_each_is_a_change(
        *(url, "t", "DROP TABLE t; CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (2)"),
        *("UPDATE t SET n = n + 1", "DELETE FROM t WHERE n = 2", "TRUNCATE t", "DROP TABLE t"),
    )
    assert Poller("db://c/t", url).read() == {}


def test_writes_to_partitions_at_any_depth_change_the_table(url):
    write(
        url,
        "CREATE TABLE p (n INT) PARTITION BY LIST (n)",
        "CREATE TABLE p1 PARTITION OF p DEFAULT PARTITION BY LIST (n)",
        "CREATE TABLE p2 PARTITION OF p1 DEFAULT",
    )
    assert_each_is_a_change(
        *(url, "public.p", "INSERT INTO p VALUES (1)", "UPDATE p2 SET n = 2", "TRUNCATE p2"),
        "ALTER TABLE p1 DETACH PARTITION p2",
    )


def test_refreshing_a_materialized_view_is_a_change(url):
    write(url, "CREATE MATERIALIZED VIEW m AS SELECT random()")
    assert_each_is_a_change(url, "m", "REFRESH MATERIALIZED VIEW m")


def test_a_reset_of_the_counters_hides_no_write(url):
    write(url, "INSERT INTO t VALUES (1)")
    assert_each_is_a_change(url, "t", "SELECT pg_stat_reset(); INSERT INTO t VALUES (2)")


def test_upkeep_other_tables_and_a_writer_with_a_lock_are_no_change(url):
    write(url, "INSERT INTO t VALUES (1)")
    poller = Poller("db://c/t", url)
    poller.read()
    write(url, "VACUUM ANALYZE t", "CREATE TABLE other AS SELECT * FROM t")
    with connected(url) as writer:
        writer.exec_driver_sql("BEGIN; LOCK t; INSERT INTO t VALUES (2)")
        assert not poller.changed()


def test_a_name_is_taken_as_spelled_or_else_in_lower_case(url):
    write(url, 'CREATE SCHEMA s; CREATE TABLE s."It\'s" (); CREATE TABLE s."it\'s" ()')
    exact = Poller("db://c/It's", url, default_schema="s").read()
    assert exact != Poller("db://c/S.IT'S", url).read() == Poller("db://c/s.it's", url).read()
    assert exact
    assert Poller("db://c/it's", url).read() == {}


def test_what_the_counters_cannot_show_asks_for_a_probe(url):
    write(
        url,
        "CREATE VIEW v AS SELECT 1",
        "CREATE FOREIGN DATA WRAPPER w; CREATE SERVER elsewhere FOREIGN DATA WRAPPER w",
        "CREATE FOREIGN TABLE f () INHERITS (t) SERVER elsewhere",
    )
    for table, reason in [("v", "a view"), ("f", "foreign"), ("t", "foreign")]:
        error = Poller(f"db://c/{table}", url).error()
        assert reason in error
        assert "--probe-sql" in error
    write(url, "ALTER DATABASE polled SET track_counts = off")
    assert "track_counts" in Poller("db://c/t", url).error()


def test_a_clean_restart_is_no_change_and_a_standby_asks_for_a_probe():
    with Postgres() as server:
        write(server.url, "CREATE TABLE t AS SELECT 1")
        poller = Poller("db://c/t", server.url)
        poller.read()
        server.stop()
        server.start()
        assert not poller.changed()
        server.stop()
        (server.folder / "data/standby.signal").touch()
        server.start()
        assert "standby" in poller.error()
