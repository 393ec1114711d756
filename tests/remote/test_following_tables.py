import pytest

from tests import servers
from tests.remote.stories import diary, reader, run, until_ran

#: Shell text that runs $SQL on the job's connection.
RUN_SQL = (
    '"$SCHED_PYTHON" -c "import os, sqlite3; '
    "sqlite3.connect('shop.db', timeout=30).executescript(os.environ['SQL'])\""
)


def execute(url, *statements):
    if not url.startswith("duckdb"):
        servers.execute(url, *statements)
        return
    with pytest.importorskip("duckdb").connect(url.removeprefix("duckdb:///")) as connection:
        connection.execute(";".join(statements))


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mariadb"])
def url(request, project):
    if request.param in ("sqlite", "duckdb"):
        return f"{request.param}:///{project.root}/shop.db"
    return request.getfixturevalue(f"{request.param}_url")


def test_a_source_table_starts_its_reader_also_after_a_change_while_nothing_ran(project, url):
    execute(url, "CREATE TABLE followed (id int)", "INSERT INTO followed VALUES (1)")
    project.env["SHOP_URL"] = url
    project.define(
        {"report": reader("db://shop/followed")},
        connections={"shop": {"url": "${SHOP_URL}"}},
        datasets={"db://shop/followed": {"poll": "0.2s"}},
    )
    assert run(project) == ["report"]
    execute(url, "UPDATE followed SET id = 2")
    project.up("--no-web")
    project.until(lambda: len(diary(project)) >= 2)
    # A server's counts may trail its commits, so there can be more runs than changes.
    before = len(diary(project))
    execute(url, "DELETE FROM followed")
    project.until(lambda: len(diary(project)) > before)


def test_a_write_to_the_same_database_file_retriggers_nothing(project):
    url = f"sqlite:///{project.root}/shop.db"
    execute(url, "CREATE TABLE orders (id)", "CREATE TABLE totals (n)")
    sql = {"SQL": "INSERT INTO totals SELECT count(*) FROM orders"}
    project.define(
        {
            "total": reader(
                "db://shop/orders", then=RUN_SQL, outputs=["db://shop/totals"], env=sql
            ),
            "report": reader("db://shop/totals"),
        },
        connections={"shop": {"url": "sqlite:///shop.db"}},
    )
    project.up("--no-web")
    until_ran(project, "total", "report")
    execute(url, "INSERT INTO orders VALUES (1)")
    until_ran(project, *["total", "report"] * 2)
    assert run(project) == []


def test_a_written_table_always_changes_unless_its_probe_says_otherwise(project):
    execute(f"sqlite:///{project.root}/shop.db", "CREATE TABLE probed (n)")
    outputs = ["db://shop/plain", "db://shop/probed"]
    sql = {"SQL": "INSERT INTO probed VALUES (7)"}
    project.define(
        {
            "load": reader("in", then=RUN_SQL, outputs=outputs, env=sql),
            "plain": reader(outputs[0]),
            "probed": reader(outputs[1]),
        },
        connections={"shop": {"url": "sqlite:///shop.db"}},
        datasets={outputs[1]: {"probe_sql": "SELECT max(n) FROM probed"}},
    )
    project.write("in", "1")
    assert run(project) == ["load", "plain", "probed"]
    project.write("in", "22")
    assert run(project) == ["load", "plain"]


def test_days_are_found_in_a_table_that_a_job_writes_as_a_whole(project):
    url = f"sqlite:///{project.root}/shop.db"
    execute(url, "CREATE TABLE pay (day)")
    load = f"SQL=$(cat in.sql) {RUN_SQL}"
    project.define(
        {
            "load": reader("in.sql", then=load, outputs=["db://shop/pay"]),
            "daily": reader("db://shop/pay/day={date}"),
        },
        connections={"shop": {"url": url}},
    )
    project.write("in.sql", "INSERT INTO pay VALUES ('2027-01-04'), ('2027-01-05')")
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-05", "load"]
    project.write("in.sql", "INSERT INTO pay VALUES ('2027-01-05')")
    assert run(project) == ["daily 2027-01-05", "load"]


def test_a_query_finds_late_and_expired_days_on_a_server(project, postgres_url):
    execute(
        postgres_url,
        "CREATE TABLE paid (at timestamp)",
        "INSERT INTO paid VALUES ('2027-01-04 10:00'), ('2027-01-05 11:00')",
    )
    days = "db://dw/paid/ymd={date:%Y%m%d}"
    project.define(
        {"daily": reader(days)},
        connections={"dw": {"url": postgres_url}},
        datasets={
            days: {"probe_sql": "SELECT date_trunc('day', at), count(*) FROM paid GROUP BY 1"}
        },
    )
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-05"]
    execute(postgres_url, "UPDATE paid SET at = '2027-01-05 12:00'")
    assert run(project) == ["daily 2027-01-05"]
    assert [
        task["state"] for task in project.json("why", "daily", "--partition", "2027-01-04")
    ] == ["ok"]
    execute(postgres_url, "INSERT INTO paid VALUES ('2027-01-04 10:00')")
    assert run(project) == ["daily 2027-01-04"]
