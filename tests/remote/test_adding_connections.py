from tests.remote.stories import reader, run
from tests.servers import execute


def test_a_database_file_is_found_from_any_folder_and_survives_an_export(project, make_project):
    project.write("etl/.keep", "")
    execute(f"sqlite:///{project.root}/etl/shop.db", "CREATE TABLE orders (id)")
    project.define({"report": reader("db://shop/orders")})
    project.sched("connection", "add", "shop", "sqlite:///shop.db", cwd="etl")
    assert run(project) == ["report"]

    exported = project.sched("export").stdout
    assert "url: sqlite:///etl/shop.db" in exported
    copy = make_project("copy")
    copy.sched("init")
    copy.write("jobs.yaml", exported)
    copy.sched("apply", "jobs.yaml")
    assert copy.sched("export").stdout == exported


def test_every_spelling_of_a_table_is_one_dataset(project):
    project.define(
        {
            "load": reader(outputs=["db://dw/pay"]),
            "by_alias": reader("hive://metastore/pay"),
            "in_full": reader("db://dw/sales.pay"),
        },
        connections={"dw": {"default_schema": "sales", "aliases": ["hive://metastore/"]}},
        datasets={"hive://metastore/sales.pay": {"owner": "billing"}},
    )
    (only,) = project.json("datasets")
    assert (only["name"], only["owner"]) == ("db://dw/sales.pay", "billing")
    assert run(project) == ["by_alias", "in_full", "load"]
    project.sched("notify", "hive://metastore/pay")
    assert run(project) == ["by_alias", "in_full"]


def test_a_table_that_was_named_before_its_alias_is_polled_on_the_connection(project):
    url = f"sqlite:///{project.root}/shop.db"
    execute(url, "CREATE TABLE orders (id)")
    project.define({"report": reader("legacy://shop/orders")})
    project.sched("connection", "add", "shop", url, "--alias", "legacy://shop")
    assert run(project) == ["report"]
    execute(url, "INSERT INTO orders VALUES (1)")
    assert run(project) == ["report"]
    (change,) = project.json("dataset", "set", "db://shop/orders", "--owner", "billing")
    assert change["name"] == "legacy://shop/orders"


def test_an_alias_is_refused_if_it_is_taken_or_would_close_a_cycle(project):
    project.define(
        {
            "there": reader("db://dw/a", outputs=["db://dw/b"]),
            "back": reader("db://dw/b", outputs=["hive://new/a"]),
        },
        connections={"old": {"aliases": ["hive://old"]}},
    )
    add = ("connection", "add", "dw", "--alias")
    assert 'connection "old" as well' in project.sched(*add, "hive://old", code=2).stderr
    assert "cycle" in project.sched(*add, "hive://new", code=2).stderr


def test_a_table_that_nothing_can_see_counts_as_existing_and_register_says_so(project):
    project.define({}, connections={"hive": {}})
    added = project.sched("register", "r", "-i", "db://hive/pay", "--", reader()["command"])
    assert all(way in added.stdout for way in ("--probe-sql", "--probe", "sched notify"))
    assert run(project) == ["r"]
    assert run(project) == []
    project.sched("notify", "db://hive/pay")
    assert run(project) == ["r"]


def test_a_done_file_is_refused_where_no_files_are_listed(project):
    project.sched("init")
    refused = project.sched("dataset", "set", "db://dw/pay", "--done-file", "_SUCCESS", code=2)
    assert "needs files" in refused.stderr
