import pytest
from sqlalchemy import make_url

from scheduler.core.errors import RefusedError
from scheduler.datasets.connections import check_url, expanded, masked, relocated, secrets_in
from scheduler.datasets.readings import SensorError

AWKWARD = "p@ss/w:rd %41+&?#é"


@pytest.mark.parametrize(
    "url",
    [
        "${URL}",
        "postgresql://${USER}:${PASSWORD}@${HOST}:${PORT}/dw",
        "postgresql://u@[::1]:5432/dw",
        "postgresql:///dw?host=/run/postgresql",
        "hive://metastore:10000",
        "duckdb:///my data/a@b.duckdb",
    ],
)
def test_urls_of_any_database_are_taken(url):
    check_url(url)


@pytest.mark.parametrize(
    "url",
    [
        "u:hunter2@host/dw",
        "mysql://u:hunter2@x@host/dw",
        "mysql://u:hunter2/dw",
        "mysql://u:hunter2@host:port/dw",
        "mysql://u:${hunter2@host/dw",
        "mysql://u:hunter2@host/dw\n",
        "sqlite://hunter2.db",
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(url):
    with pytest.raises(RefusedError) as refusal:
        check_url(url)
    assert "hunter2" not in str(refusal.value)


def test_any_password_survives_being_filled_in():
    url = "postgresql://${P}:${P}@${HOST}/dw?sslpassword=${P}"
    parsed = make_url(expanded(url, {"P": AWKWARD, "HOST": "h:1"}, "/w"))
    assert parsed.username == parsed.password == parsed.query["sslpassword"] == AWKWARD
    assert (parsed.host, parsed.port) == ("h", 1)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://h/dw", "postgresql+psycopg://h/dw"),
        ("mysql://h/dw", "mysql+pymysql://h/dw"),
        ("mariadb://h/dw", "mariadb+pymysql://h/dw"),
        ("postgresql+pg8000://h/dw", "postgresql+pg8000://h/dw"),
        ("sqlite:///a.db?timeout=1", "sqlite:////w/a.db?timeout=1"),
        ("sqlite:///file:a.db?uri=true", "sqlite:///file:/w/a.db?uri=true"),
        ("duckdb:////data/a.duckdb", "duckdb:////data/a.duckdb"),
        ("sqlite:///:memory:", "sqlite:///:memory:"),
    ],
)
def test_a_url_gets_its_driver_and_an_absolute_path_even_from_a_variable(url, expected):
    assert expanded(url, {}, "/w") == expanded("${URL}", {"URL": url}, "/w") == expected


def test_an_awkward_folder_survives_in_a_file_url():
    url = expanded("sqlite:///${NAME}.db", {"NAME": "a?b"}, "/100%41")
    assert make_url(url).database == "/100%41/a?b.db"


def test_an_unset_variable_is_named():
    with pytest.raises(SensorError, match=r"\$\{DW_PASSWORD\}"):
        expanded("mysql://u:${DW_PASSWORD}@h/dw", {}, "/w")


@pytest.mark.parametrize(
    "template",
    [
        "mysql://u:{}@h/dw",
        "mysql://u@corp:{}@h/dw",
        "mysql://h/dw?password={}&charset=utf8",
        "mssql://h/dw?a=1&PWD={}",
        "trino://h?access_token={}",
        "mssql+pyodbc:///?odbc_connect={}",
    ],
)
def test_a_literal_password_becomes_a_variable_and_a_variable_stays(template):
    for literal in ("hunter2", "hunter${TWO}"):
        assert masked(template.format(literal), "my-dw") == template.format("${MY_DW_PASSWORD}")
    assert masked(template.format("${P}"), "my-dw") == template.format("${P}")


@pytest.mark.parametrize("name", ["2nd", "창고", "a.b"])
def test_a_masked_url_is_valid_whatever_the_connection_is_called(name):
    check_url(masked("mysql://u:hunter2@h/dw", name))


def test_each_spelling_of_a_password_is_a_secret():
    assert set(secrets_in("mysql://u:${P}@h/dw", {"P": "a b@"})) == {"a b@", "a%20b%40", "a+b%40"}
    assert secrets_in("${URL}", {"URL": "mysql://u:hunter2@h/dw"}) == ["hunter2"]
    assert "hunter2" in secrets_in("mssql:///?odbc_connect=UID%3Du%3BPWD%3Dhunter2%3B", {})
    assert secrets_in("sqlite:///a.db", {}) == []


def test_only_the_path_of_a_file_is_relocated():
    assert relocated("duckdb:///a.db?x=1", "etl/{}".format) == "duckdb:///etl/a.db?x=1"
    for url in ("mysql://h/dw", "sqlite:///${DIR}/a.db", "sqlite://", "${URL}"):
        assert relocated(url, "etl/{}".format) == url
