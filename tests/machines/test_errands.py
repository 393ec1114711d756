"""What a run can do with a shared store, whose password it is not told."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from tests.project import gate
from tests.servers import PASSWORD

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)

STREAM = f"""
    env > .env
    {gate("publish")}
    sched notify kafka://orders
    cd logs
    sched import queries <(echo 'INSERT INTO totals SELECT * FROM orders') --connection dw
    sched import crontab - <<< '@daily true' || echo "exit $?"
    sched -C ../other notify kafka://orders || echo "exit $?"
    touch ../.done
"""


def test_a_run_notifies_and_imports_even_while_no_scheduler_is_up(project):
    project.write("logs/.keep", "")
    project.write("other/.sched/.gitignore", "*")
    project.define(
        {
            "publish": {"command": STREAM, "when": "manual"},
            "count": {"command": "echo 1 > n", "inputs": "kafka://orders", "outputs": "n"},
        },
        connections={"dw": {"dialect": "postgres"}},
    )
    scheduler = project.up()
    project.sched("run", "publish", "--no-wait")
    project.reach("publish")
    scheduler.kill()
    project.open("publish")
    project.until(lambda: project.read(".done") is not None)

    assert "postgresql://" not in project.read(".env")
    assert project.json("impact", "db://dw/orders")["datasets"] == ["db://dw/totals"]
    log = project.sched("logs", "publish").stdout
    assert "not define jobs" in log
    assert log.count("exit 2") == 2
    assert not (project.root / ".sched/sched.db").exists()
    project.up()
    project.until_reads("n", "1\n")


def test_an_edited_sql_file_is_checked_against_the_store_before_it_runs(project):
    with closing(sqlite3.connect(project.root / "dw.db")) as database:
        database.executescript("CREATE TABLE a (n); CREATE TABLE b (n); CREATE TABLE c (n)")
    project.write("load.sql", "INSERT INTO a VALUES (1)")
    project.write("go", "1")
    load = {"sql": "load.sql", "connection": "dw", "inputs": "go"}
    project.define({"load": load}, connections={"dw": {"url": "sqlite:///dw.db"}})
    project.write("load.sql", "INSERT INTO a VALUES (2)")
    project.up()
    project.until(lambda: [run["state"] for run in project.json("runs")] == ["succeeded"])

    project.write("load.sql", "INSERT INTO b VALUES (3)")
    project.write("go", "2")
    project.until(lambda: project.states() == {"load": "failed"})
    assert "now writes db://dw/b" in project.json("runs")[0]["error"]


def test_a_run_is_not_told_the_password_when_the_url_is_in_the_config_file(project):
    url = project.env.pop("SCHED_DATABASE_URL").replace(f":{quote(PASSWORD, safe='')}", "")
    project.env |= {"PGPASSWORD": PASSWORD, "ANOTHER_NAME": PASSWORD}
    project.write(".sched/config.toml", f'database_url = "{url}"')
    project.write("raw", "1")
    project.define({"tell": {"command": "env; sched notify raw", "inputs": "raw"}})
    project.until_printed(project.up(), "run.succeeded tell")
    log = project.sched("logs", "tell").stdout
    assert "ANOTHER_NAME=***" in log
    assert "PGPASSWORD" not in log
