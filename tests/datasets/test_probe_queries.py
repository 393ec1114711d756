"""What PostgreSQL and MariaDB have in common: `--probe-sql`, timeouts and safe errors."""

from urllib.parse import quote

import pytest

from scheduler.datasets import limits
from tests.datasets.polling import Poller, silent_port
from tests.servers import PASSWORD, closed_port, execute


@pytest.fixture(params=["postgres_url", "mariadb_url"])
def url(request):
    url = request.getfixturevalue(request.param)
    execute(
        url,
        "CREATE TABLE probed (region TEXT, day DATE, n INT)",
        "INSERT INTO probed VALUES ('eu', '2027-01-01', 1), ('us', '2027-01-02', 2)",
    )
    yield url
    execute(url, "DROP TABLE probed")


def query(url, sql, text="db://c/probed"):
    return Poller(text, url, probe_sql=sql)


def test_the_whole_result_in_any_order_is_one_value(url):
    poller = query(url, "SELECT * FROM probed ORDER BY n;")
    assert poller.read() == query(url, "SELECT * FROM probed ORDER BY n DESC").read()
    execute(url, "UPDATE probed SET n = 3 - n")
    assert poller.changed() == {""}


def test_the_leading_columns_name_the_partitions(url):
    by_day = query(url, "SELECT day, n FROM probed", "db://c/probed/*")
    by_both = query(url, "SELECT * FROM probed", "db://c/probed/region=*/day=*")
    by_day.read()
    by_both.read()
    execute(url, "UPDATE probed SET n = 9 WHERE n = 1")
    assert (by_day.changed(), by_both.changed()) == ({"2027-01-01"}, {"eu/2027-01-01"})
    assert "too few columns" in query(url, "SELECT 1", "db://c/probed/region=*/day=*").error()


def test_colons_and_percent_signs_stay_text(url):
    assert list(query(url, "SELECT ':a %s 5%', 1", "db://c/t/*").read()) == [":a %s 5%"]


def test_a_probe_cannot_write(url):
    for sql in ("DELETE FROM probed RETURNING n", "DROP TABLE probed"):
        query(url, sql).error()
    assert execute(url, "SELECT count(*) FROM probed") == [(2,)]


def test_the_server_stops_a_slow_query(url, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_S", 0.3)
    sleep = "pg_sleep" if url.startswith("postgresql") else "sleep"
    assert "statement" in query(url, f"SELECT {sleep}(600) FROM probed").error()


def test_a_password_comes_from_a_variable_and_is_in_no_error(url, monkeypatch):
    url = url.replace(quote(PASSWORD, safe=""), "${LOGIN}")
    monkeypatch.setenv("LOGIN", PASSWORD)
    assert query(url, "SELECT 1").read()
    mark = '"' if url.startswith("postgresql") else "`"
    assert "***" in query(url, f"SELECT {mark}{PASSWORD}{mark}").error()
    monkeypatch.setenv("LOGIN", "hunter2")
    assert "hunter2" not in Poller("db://c/probed", url).error()


@pytest.mark.parametrize("scheme", ["postgresql", "mysql"])
@pytest.mark.parametrize("dead_port", [closed_port, silent_port])
def test_a_dead_server_is_an_error_from_the_driver(scheme, dead_port, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_S", 0.1)
    with dead_port() as port:
        error = Poller("db://c/t", f"{scheme}://u:hunter2@127.0.0.1:{port}/dw").error()
    assert "connect" in error
    assert "hunter2" not in error


def test_a_missing_dialect_is_named():
    assert "driver for nosuch is missing" in query("nosuch://127.0.0.1", "SELECT 1").error()
