"""`--cron` on imports, and what an import prints."""

import os
import sqlite3
from contextlib import closing

import pytest

from tests.served import Served
from tests.servers import PASSWORD, execute


def test_a_scheduled_import_takes_new_files_after_the_workspace_has_moved(project):
    project.write("logs/a.sql", "INSERT INTO b SELECT * FROM a")
    project.sched("init")
    project.sched("connection", "add", "dw", "--dialect", "postgres")
    how = ("--connection", "dw", "--cron")
    assert (
        "standard input" in project.sched("import", "queries", "-", *how, "@daily", code=2).stderr
    )
    project.sched("import", "queries", "logs", *how, "at noon", code=2)
    project.sched("import", "queries", "nowhere", *how, "@daily", code=2)
    assert project.json("lineage")["nodes"] == []

    assert project.json("import", "queries", "logs/*.sql", *how, "@daily")["edges"] == 1
    project.sched("import", "queries", project.root / "logs/*.sql", *how, "@yearly", cwd="logs")
    [job] = project.json("jobs")
    assert (job["name"], job["cron"]) == ("import/queries-logs-sql", "@yearly")

    project.write("logs/new.sql", "INSERT INTO c SELECT * FROM b")
    project.root = project.root.rename(project.root.with_name("moved"))
    project.sched("run", job["name"])
    assert project.json("impact", "db://dw/a")["datasets"] == ["db://dw/b", "db://dw/c"]


@pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)
def test_a_scheduled_import_reaches_what_other_jobs_are_not_told_of(
    project, postgres_url, monkeypatch
):
    monkeypatch.setenv("SCHED_DATABASE_URL", project.env["SCHED_DATABASE_URL"])
    execute(postgres_url, "CREATE SCHEMA nightly; CREATE TABLE nightly.orders (id int)")
    url = f"postgresql://sched:${{DW_PASSWORD}}@{postgres_url.partition('@')[2]}"
    project.sched("init")
    project.define(
        {"keeper": {"command": "true", "secrets": ["DW_PASSWORD"], "when": "manual"}},
        connections={"dw": {"url": url}},
    )
    project.env |= {"DW_PASSWORD": PASSWORD, "PATH": os.defpath}
    served = Served(project)
    report = served.post("import/database", connection="dw", include=["nightly.*"], cron="@yearly")
    assert (report["tables"], report["job"]["name"]) == (1, "import/database-dw")

    execute(postgres_url, "DROP SCHEMA nightly CASCADE")
    project.sched("run", "import/database-dw")
    [gone] = served.get("datasets", role="viewer", state="gone")
    assert (gone["name"], gone["form"]) == ("db://dw/nightly.orders", "table")


def test_an_import_prints_a_few_lines_however_much_goes_wrong(project):
    with closing(sqlite3.connect(project.root / "shop.db")) as database:
        views = (f"CREATE VIEW v{n} AS SELECT * FROM lost{n};" for n in range(60))
        database.executescript(f"BEGIN; CREATE TABLE orders (id); {''.join(views)} COMMIT")
    project.sched("init")
    project.sched("connection", "add", "dw", "sqlite:///shop.db")
    done = project.sched("import", "database", "dw", code=1)
    assert "(and 59 more like it)" in done.stderr
    assert len((done.stdout + done.stderr).splitlines()) == 4
