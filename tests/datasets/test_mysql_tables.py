import pytest

from tests.datasets.polling import Poller, eventually
from tests.servers import connected, execute


@pytest.fixture
def url(mariadb_url):
    execute(mariadb_url, "CREATE DATABASE polled")
    yield f"{mariadb_url.rpartition('/')[0]}/polled"
    execute(mariadb_url, "DROP DATABASE polled")


def assert_each_is_a_change(url, *statements):
    """Each write follows a poll at once, as those do that a time in seconds could hide."""
    poller = Poller("db://c/t", url)
    poller.read()
    for statement in statements:
        execute(url, *statement.split(";"))
        assert poller.changed() == {""}, statement
    assert not poller.changed()


def test_each_kind_of_write_is_a_change(url):
    assert Poller("db://c/t", url).read() == {}
    assert_each_is_a_change(
        *(url, "CREATE TABLE t (n INT)", "DROP TABLE t; CREATE TABLE t (n INT)"),
        *("INSERT INTO t VALUES (1), (2)", "UPDATE t SET n = n + 1"),
        *("DELETE FROM t WHERE n = 2", "TRUNCATE t", "DROP TABLE t"),
    )


def test_writes_to_partitions_change_the_table(url):
    execute(url, "CREATE TABLE t (n INT, m INT) PARTITION BY HASH (n) PARTITIONS 2")
    assert_each_is_a_change(
        *(url, "INSERT INTO t VALUES (0, 0), (1, 0)", "UPDATE t SET m = 1 WHERE n = 1"),
        "ALTER TABLE t TRUNCATE PARTITION p0",
    )


def test_a_myisam_table_is_seen_too(url):
    execute(url, "CREATE TABLE t ENGINE = MyISAM SELECT 1 AS n")
    assert_each_is_a_change(url, "UPDATE t SET n = 2")


def test_a_slow_transaction_is_seen_though_it_began_with_one_already_seen(url):
    execute(url, "CREATE TABLE t (n INT)")
    poller = Poller("db://c/polled.t", url)
    with connected(url) as slow:
        eventually(lambda: slow.exec_driver_sql("SELECT MICROSECOND(NOW(6))").scalar() < 5e5)
        slow.exec_driver_sql("BEGIN")
        slow.exec_driver_sql("INSERT INTO t VALUES (1)")
        execute(url, "INSERT INTO t VALUES (2)")
        poller.read()
        slow.exec_driver_sql("COMMIT")
    # InnoDB renews its list of transactions only after 0.1 s in which nobody asked for it.
    eventually(poller.changed, every_s=0.2)


def test_a_restart_hides_neither_a_write_nor_a_truncate(url, mariadb_server):
    def restart():
        mariadb_server.stop()
        mariadb_server.start()

    execute(url, "CREATE TABLE t SELECT 1 AS n")
    restart()
    poller = Poller("db://c/t", url)
    poller.read()
    execute(url, "UPDATE t SET n = 2")
    restart()
    assert poller.changed()
    assert not poller.changed()
    execute(url, "TRUNCATE t")
    assert poller.changed()


def test_a_user_who_may_only_select_can_poll_and_other_tables_are_no_change(url):
    execute(
        url,
        "CREATE TABLE t SELECT 1 AS n",
        "CREATE USER IF NOT EXISTS reader@'127.0.0.1' IDENTIFIED BY 'hunter2'",
        "GRANT SELECT ON t TO reader@'127.0.0.1'",
    )
    poller = Poller("db://c/t", f"mysql://reader:hunter2@{url.partition('@')[2]}")
    assert poller.read()
    execute(url, "CREATE TABLE other SELECT * FROM t", "ANALYZE TABLE t")
    assert not poller.changed()


def test_what_has_no_update_time_asks_for_a_probe(url):
    execute(url, "CREATE VIEW v AS SELECT 1", "CREATE TABLE m (n INT) ENGINE = MEMORY")
    for table, reason in [("v", "a view"), ("m", "MEMORY")]:
        error = Poller(f"db://c/{table}", url).error()
        assert reason in error
        assert "--probe-sql" in error
