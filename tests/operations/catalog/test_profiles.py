"""Profiles of files and tables: now, at cron times, and as a viewer sees them."""

import sqlite3
import time
from contextlib import closing

import duckdb
import pytest
from sqlalchemy import func, select

from scheduler.catalog.data.opening import open_data, together
from scheduler.catalog.data.source import DataError, MissingDataError, Source
from scheduler.catalog.profiles.taking import take
from scheduler.core.definitions import Connection
from scheduler.core.errors import NotFoundError
from scheduler.operations.access import Caller
from scheduler.operations.catalog.profiles import duty, profiling
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.workspace import Workspace
from tests.project import gate
from tests.servers import execute

ORDERS = "id,name,day\n1,Ann,2024-01-13\n3,,2024-02-01\n2,ann,2024-01-20\n"
TABLE = (
    "CREATE TABLE profiled (id INTEGER, name VARCHAR(9), day DATE, price DECIMAL(6, 2))",
    "INSERT INTO profiled VALUES (1, 'Ann', '2024-01-13', 2.5), (3, NULL, '2024-02-01', 10), "
    "(2, 'ann', '2024-01-20', NULL)",
)
MEASURED = [
    ("id", 0, 1, 3, None),
    ("name", 1, None, None, 2),
    ("day", 0, "2024-01-13", "2024-02-01", None),
]


def measures(columns):
    return [(each.name, each.nulls, each.min, each.max, each.distinct) for each in columns]


def table(folder, url, name="profiled", partitions=()):
    return Source(f"db://dw/{name}", str(folder), connection=Connection(url), partitions=partitions)


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mariadb"])
def url(request, tmp_path):
    if request.param in ("sqlite", "duckdb"):
        driver = sqlite3 if request.param == "sqlite" else duckdb
        with closing(driver.connect(str(tmp_path / "dw.db"))) as database:
            for statement in TABLE:
                database.execute(statement)
            database.commit()
        yield f"{request.param}:///dw.db"
        return
    url = request.getfixturevalue(f"{request.param}_url")
    execute(url, *TABLE)
    yield url
    execute(url, "DROP TABLE profiled")


@pytest.mark.both_stores
def test_the_command_profiles_a_file_that_nobody_declared_and_keeps_the_result(project):
    project.write("orders.csv", ORDERS)
    project.sched("init")
    found = project.json("profile", "orders.csv")
    assert found["rows"] == 3
    assert found["columns"][1] == {
        "name": "name",
        "type": "VARCHAR",
        "nulls": 1,
        "min": None,
        "max": None,
        "distinct": 2,
        "samples": ["Ann", "ann"],
    }
    assert (
        "2024-02-01"
        in project.sched("profile", "orders.csv", "--history", "--columns", "day").stdout
    )
    workspace = Workspace(project.root, project.root)
    assert [each.type for each in registry.fields_of(workspace, "orders.csv")] == [
        "BIGINT",
        "VARCHAR",
        "DATE",
    ]
    with pytest.raises(NotFoundError):
        profiling.profile(workspace.used_by(Caller("olga", "operator")), "orders.csv")


def test_a_table_is_measured_and_asked_where_it_lies(url, tmp_path):
    taken = take(table(tmp_path, url, "PROFILED"), ())
    assert (taken.rows, measures(taken.columns)) == (3, [*MEASURED, ("price", 1, 2.5, 10, None)])
    assert take(table(tmp_path, url, "profiled/day={date}", ("2024-01",)), ()).rows == 2
    (tmp_path / "ids.csv").write_text("id\n1\n")
    with open_data(table(tmp_path, url)) as data:
        with pytest.raises(DataError):
            data.ask("DELETE FROM profiled", 1)
        assert data.ask("SELECT id FROM this WHERE name LIKE '%nn' ORDER BY 1;", 1).total == 2
        with together(data, ["id"], Source("ids.csv", str(tmp_path)), ["id"]) as (left, right):
            is_orphan = left.column("id").value.not_in(select(right.column("id").value))
            assert left.rows(select(func.count()).where(is_orphan)) == [(2,)]
    with (
        pytest.raises(MissingDataError, match='Did you mean "profiled"'),
        open_data(table(tmp_path, url, "profile")),
    ):
        pass


def test_an_open_duckdb_file_does_not_lock_out_a_writer(tmp_path):
    with duckdb.connect(tmp_path / "dw.db") as database:
        database.execute("CREATE TABLE profiled AS SELECT 1 AS id")
    with open_data(table(tmp_path, "duckdb:///dw.db")) as data:
        with duckdb.connect(tmp_path / "dw.db") as database:
            database.execute("INSERT INTO profiled VALUES (2)")
        assert data.rows(select(data.table)) == [(1,), (2,)]


def test_a_table_may_have_more_measures_than_one_query_can_give(tmp_path):
    with closing(sqlite3.connect(tmp_path / "dw.db")) as database:
        database.execute(f"CREATE TABLE profiled ({', '.join(f'c{n} INT' for n in range(900))})")
    assert len(take(table(tmp_path, "sqlite:///dw.db"), ()).columns) == 900


def test_odd_values_stay_short_and_valid_json(tmp_path):
    duckdb.execute(
        "COPY (SELECT unnest(['-inf', '2', 'nan'])::DOUBLE AS real, repeat('x', 9999) AS text, "
        "12345678901234567890.01::DECIMAL(38, 2) AS exact, 'abc'::BLOB AS bytes, "
        "'infinity'::DATE AS day, TIMESTAMPTZ '2024-01-01 09:00:00+09' AS moment, [1] AS list) "
        f"TO '{tmp_path}/a.parquet'"
    )
    real, text, *others = take(Source("a.parquet", str(tmp_path)), ()).columns
    assert (real.min, real.max, real.samples) == ("-Infinity", 2, ["-Infinity", 2, "NaN"])
    assert len(text.samples[0]) == 200
    assert [each.samples[0] for each in others] == [
        *("12345678901234567890.01", "(3 bytes)", "infinity", "2024-01-01T00:00:00+00:00", "[1]")
    ]


def test_columns_and_their_measures_can_be_chosen(tmp_path):
    (tmp_path / "a.csv").write_text(ORDERS)
    source = Source("a.csv", str(tmp_path))
    name, id_ = take(source, ["name:nulls", "id:distinct"]).columns
    assert (name.distinct, name.samples, id_.distinct, id_.max) == (None, [], 3, None)
    assert 'Did you mean "name"' in take(source, ["nme"]).error.text
    assert 'Did you mean "range"' in take(source, ["id:rnge"]).error.text


def test_remote_files_are_read_through_fsspec(s3, tmp_path, monkeypatch):
    for key, value in s3.env.items():
        monkeypatch.setenv(key, value)
    (tmp_path / "a.csv").write_text(ORDERS)
    duckdb.execute(f"COPY (FROM '{tmp_path}/a.csv') TO '{tmp_path}/a.parquet'")
    s3.client.create_bucket(Bucket="profiled")
    for name in ("a.csv", "a.parquet"):
        s3.client.upload_file(str(tmp_path / name), "profiled", f"raw/x::{name}")  # no chain
        taken = take(Source(f"s3://profiled/raw/*{name[1:]}", str(tmp_path)), ())
        assert (taken.error, measures(taken.columns)) == (None, MEASURED)


@pytest.mark.both_stores
def test_a_cron_time_waits_for_the_writer_and_a_failure_is_kept_without_its_values(project):
    project.write("odd.csv", "day,n\n01/02/2024,1\n")
    project.write("raw", ORDERS)
    hourly = {"profile_cron": "@hourly", "profile_columns": "id,name"}
    project.define(
        {
            "load": {
                "command": f"cp raw out.csv; {gate('load')}",
                "inputs": "raw",
                "outputs": "out.csv",
            }
        },
        datasets={"out.csv": hourly, "odd.csv": hourly},
    )
    workspace, later = Workspace(project.root, project.root), time.time() + 7200
    running = project.spawn("run")
    project.reach("load")
    project.until(lambda: duty.workload(workspace, later).due == ["odd.csv"])
    project.open("load")
    running.wait()
    duty.carry_out(workspace, duty.workload(workspace, later).due)

    assert measures(profiling.latest(workspace, "out.csv").profile.columns) == MEASURED[:2]
    failure = profiling.latest(workspace, "odd.csv").failure
    assert "01/02/2024" in failure.error
    assert "odd.csv" not in duty.workload(workspace, failure.at.timestamp()).due
    viewer = workspace.used_by(Caller("vera", "viewer"))
    assert "01/02" not in profiling.latest(viewer, "odd.csv").failure.error
    [seen] = profiling.history(viewer, "out.csv", ["id", "name"])
    assert [(c.max, c.samples, c.distinct) for c in seen.columns] == [
        (None, [], None),
        (None, [], 2),
    ]
