"""Running a SQL file on SQLite, DuckDB, PostgreSQL and MariaDB."""

import signal
import subprocess
import sys
from functools import partial
from uuid import uuid4

import pytest

from scheduler.core.errors import RefusedError
from scheduler.datasets.connections import expanded
from scheduler.datasets.sql_files import digest_of
from scheduler.lineage.sql.parameters import bind
from scheduler.operations.sql import runner
from tests.servers import PASSWORD, execute
from tests.templates.starting import duck

KINDS = ["sqlite", "duckdb", "postgres"]
MARIADB = pytest.param("mariadb", marks=pytest.mark.slow)
AWKWARD = "O'Hara \\' 100% :who; --"


class Database:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        is_duckdb = url.startswith("duckdb")
        self.rows = partial(duck, database=folder / "wh") if is_duckdb else partial(execute, url)

    def run(self, text):
        """Returns the report."""
        (self.folder / "job.sql").write_text(text)
        (self.folder / "report").write_text("")
        runner.main("job.sql", "", digest_of(text), "0")
        return (self.folder / "report").read_text().split()

    def failure(self, text):
        with pytest.raises(RefusedError) as caught:
            self.run(text)
        return str(caught.value).splitlines()[-1]


@pytest.fixture(params=KINDS)
def database(request, tmp_path, monkeypatch):
    url = f"{request.param}:///{tmp_path}/wh"
    if request.param not in ("sqlite", "duckdb"):
        server, name = request.getfixturevalue(f"{request.param}_url"), f"wh_{uuid4().hex}"
        execute(server, f"CREATE DATABASE {name}")
        url = f"{server.rpartition('/')[0]}/{name}"
    monkeypatch.setenv("SCHED_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("SCHED_REPORT", str(tmp_path / "report"))
    monkeypatch.setenv("SCHED_CONNECTION_URL", expanded(url, {}, "/"))
    monkeypatch.setenv("SCHED_KEY_WHO", AWKWARD)
    monkeypatch.setenv("SCHED_DATE", "2027-01-04")
    on_terminate = signal.getsignal(signal.SIGTERM)
    yield Database(tmp_path, url)
    signal.signal(signal.SIGTERM, on_terminate)


def test_a_failure_takes_back_tables_too_and_names_its_line(database):
    database.run("CREATE TABLE t AS SELECT 1 AS x")
    failure = database.failure("DROP TABLE t;\nCREATE TABLE t (y INT);\n\nSELECT * FROM missing")
    assert failure.startswith("job.sql:4: ")
    assert "missing" in failure
    assert database.rows("SELECT x FROM t") == [(1,)]


@pytest.mark.parametrize("database", [*KINDS, MARIADB], indirect=True)
def test_keys_stay_values_in_tables_and_views(database, capsys):
    report = database.run(
        """
        CREATE TABLE t AS SELECT :who AS who, '100% :who' AS note; -- it's :who
        INSERT INTO t SELECT :date, '%s ?' /* :who */;
        CREATE VIEW v AS SELECT note FROM t WHERE who = :who AND note LIKE '1%';
        DELETE FROM t WHERE who = :date AND note LIKE '%?';
        """
    )
    assert database.rows("SELECT * FROM t") == [(AWKWARD, "100% :who")]
    assert database.rows("SELECT * FROM v") == [("100% :who",)]
    assert report == ["rows_written=2", "rows_deleted=1"]
    log = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in log[1:3]] == [
        ["job.sql:3:", "INSERT"],
        ["job.sql:4:", "CREATE"],
    ]


def test_a_file_may_keep_its_own_transactions(database):
    own = "BEGIN; CREATE TABLE t AS SELECT 1 AS x; COMMIT;\nBEGIN; INSERT INTO t VALUES (2);"
    assert database.failure(own) == "job.sql:2: this transaction never ends. Add a COMMIT."
    database.failure(f"{own} SELECT * FROM missing; COMMIT")
    assert database.rows("SELECT x FROM t") == [(1,)]


def test_what_cannot_be_in_a_transaction_stands_between_two(database):
    database.failure("CREATE TABLE t AS SELECT 1 AS x; VACUUM; DELETE FROM t; SELECT missing")
    assert database.rows("SELECT x FROM t") == [(1,)]


def test_rows_are_counted_after_a_with_and_not_for_a_query(database):
    text = (
        "CREATE TABLE t (x INT); WITH n AS (SELECT 1 UNION SELECT 2) INSERT INTO t SELECT * FROM n"
    )
    assert database.run(f'{text}; SELECT 7 AS "Count"')[0] == "rows_written=2"


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_sqlite_file_is_run_without_the_large_libraries_and_as_its_url_says(
    database, monkeypatch
):
    database.run(text := "CREATE TABLE IF NOT EXISTS t AS SELECT 'ab' REGEXP '^a' AS x")
    assert database.rows("SELECT x FROM t") == [(1,)]
    python = [sys.executable, "-X", "importtime", "-m", runner.__name__]
    run = [*python, "job.sql", "", digest_of(text), "0"]
    imports = subprocess.run(run, capture_output=True, text=True, check=True).stderr.split()
    assert {"sqlite3", "sqlglot", "sqlalchemy"} & set(imports) == {"sqlite3"}

    monkeypatch.setenv(
        "SCHED_CONNECTION_URL", f"sqlite:///file:{database.folder}/wh?mode=ro&uri=true"
    )
    assert "readonly" in database.failure("DELETE FROM t")

    monkeypatch.setenv("SCHED_CONNECTION_URL", expanded("SQLite:///wh", {}, str(database.folder)))
    database.run("CREATE TABLE kept AS SELECT 2 AS x")
    assert database.rows("SELECT x FROM kept") == [(2,)]


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_refused_login_shows_no_password(database, monkeypatch):
    monkeypatch.setenv("SCHED_CONNECTION_URL", expanded(database.url, {}, "/").replace("s3c", "x"))
    failure = database.failure("SELECT 1")
    assert failure.startswith("job.sql: on connecting: ")
    assert PASSWORD[3:] not in failure


@pytest.mark.parametrize(
    ("dialect", "text", "count"),
    [
        ("postgres", "SELECT :date::date, x::date, a[1:date], f(x):date", 1),
        ("postgres", r"SELECT $a$ :date $a$, E'\' :date', /* /* */ :date */ :date", 1),
        ("duckdb", "SELECT {'a':date}, total:date, :dates, (:date)", 1),
        ("snowflake", "SELECT $$ :date $$, v:date, :date // :date", 1),
        ("sqlite", r"SELECT [:date], `:date`, '\', :date", 1),
        ("mysql", "SELECT '\\' :date', @a:=:date # :date\n", 1),
    ],
)
def test_a_colon_is_a_parameter_only_where_a_value_can_stand(dialect, text, count):
    bound = bind(text, {"date": "x"}, dialect)
    assert (len(bound.values), ":date".join(bound.pieces)) == (count, text)


def test_a_parameter_may_follow_any_operator_without_a_space():
    operators = ["&", "&&", "|", "||", "=", "<", ">", "+", "-", "*", "/", "%", "~", "^", "@>", ","]
    text = " ".join(f"a{operator}:x" for operator in operators)
    assert bind(text, {"x": "1"}, "postgres").values == ["1"] * len(operators)
