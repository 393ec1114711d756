"""Found lineage in the one graph: names, owners, columns, the past, and versions."""

from datetime import UTC, datetime

import pytest

from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding, SchemaField
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import findings, imported, past_states, pictures, tracing
from scheduler.operations.lineage.tracing import Question
from scheduler.operations.workspace import Workspace
from tests.engine.stage import step

DAY_S = 86_400


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(tmp_path, tmp_path)
    made.create()
    return made


def define(workspace, kind, name, **values):
    written = defining.from_flags(workspace, kind, name, values, amends=False)
    defining.submit(workspace, Draft(**{f"{kind}s": [written]}))


def end(text):
    """`[job]`, or a table of the connection dw, or a URI; then perhaps `#column`."""
    name, _, column = text.partition("#")
    if name.startswith("["):
        return End("job", name.strip("[]"), column)
    return End("dataset", name if "://" in name else f"db://dw/{name}", column)


def find(workspace, *arrows, source="query log", origin="dw", at=None, owners=(), **how):
    finding = Finding(source, origin, owners={end(k): v for k, v in dict(owners).items()}, **how)
    for arrow in arrows:
        start, finish = map(end, arrow.split(" > "))
        finding.link(start.whole, finish.whole, at)
        finding.link(start, finish, at)
    return findings.record(workspace, [finding])


def hurt(workspace, name, **how):
    found = tracing.impact(workspace, name, **how)
    return [each.removeprefix("db://dw/") for each in (*found.datasets, *found.jobs)]


def test_impact_runs_through_declared_and_found_lineage_and_names_each_owner(workspace):
    define(workspace, "job", "load", command="true", outputs="db://dw/t1", owner="platform")
    define(workspace, "job", "mail", command="true", inputs="db://dw/report", owner="office")
    find(workspace, "t1 > t2", "t2 > report", "report > t2", owners={"t2": "etl", "report": "bi"})
    find(workspace, "report > [Sales]", source="workbook", owners={"[Sales]": "sales"})

    found = tracing.impact(workspace, "t1")
    assert (found.datasets, found.jobs) == (["db://dw/report", "db://dw/t2"], ["Sales", "mail"])
    assert found.owners == ["bi", "etl", "office", "sales"]
    near, _ = tracing.lineage(workspace, Question("t1", depth=1))
    assert {(edge.end, edge.source) for edge in near.edges} == {
        ("db://dw/t1", "declaration"),
        ("db://dw/t2", "query log"),
    }
    drawn = pictures.layout(workspace, None, None)
    assert len(past_states.states(workspace, None, None).states) == len(drawn.nodes) == 6


def test_finding_the_same_again_adds_nothing_and_takes_no_owner_away(workspace):
    assert find(workspace, "a#x > b#y", owners={"b": "first"}) == findings.Added(1, 1)
    events = workspace.store.counters().last_event
    assert find(workspace, "a#x > b#y", owners={"b": "second"}) == findings.Added(0, 0)
    assert workspace.store.counters().last_event == events
    assert tracing.impact(workspace, "a").owners == ["first"]
    define(workspace, "dataset", "db://dw/b", owner="declared")
    assert tracing.impact(workspace, "a").owners == ["declared"]


def test_a_table_has_one_name_also_by_a_connection_that_comes_later(workspace):
    find(workspace, "raw > orders", "shop.public.totals > summary")
    find(workspace, "pg://host/PUBLIC.Orders > public.totals", source="openlineage")
    assert hurt(workspace, "raw") == ["orders"]
    url = "postgresql://host.invalid/shop"
    define(workspace, "connection", "dw", url=url, aliases="pg://host")
    assert hurt(workspace, "raw") == ["orders", "shop.public.totals", "summary"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("dialect", "long", "is_one"),
    [
        ("postgres", "shop.public.b", True),
        ("snowflake", "sf://host/shop.public.b", True),
        ("snowflake", "shop.public.b", False),
    ],
)
def test_a_connection_without_a_url_knows_a_table_with_its_database_and_without(
    workspace, order, dialect, long, is_one
):
    define(workspace, "connection", "dw", dialect=dialect, aliases="sf://host")
    for day, arrow in enumerate([f"a > {long}", "b > c"][::order], 1):
        find(workspace, arrow, at=day * DAY_S)
    assert ("c" in hurt(workspace, "a")) == is_one


def test_jobs_that_spell_a_table_with_and_without_its_usual_schema_feed_each_other(workspace):
    define(workspace, "connection", "dw", url="sqlite:///dw.db")
    define(workspace, "job", "reader", command="true", inputs="db://dw/orders")
    define(workspace, "job", "writer", command="true", outputs="db://dw/main.orders")
    assert list(workspace.graph().upstream["reader"]) == ["writer"]


def test_a_partition_feeds_the_found_readers_of_its_table_and_the_other_way_round(workspace):
    days = "db://dw/pay/ymd={date}"
    define(workspace, "job", "load", command="true", inputs="in/{date}", outputs=days)
    define(workspace, "job", "sum", command="true", inputs="db://dw/clicks/ymd={date}")
    find(workspace, "pay > report", "raw > clicks")
    assert "report" in hurt(workspace, "in/{date}")
    assert "report" in hurt(workspace, days)
    assert "sum" in hurt(workspace, "raw")


def test_a_short_name_that_fits_two_tables_is_refused(workspace):
    find(workspace, "eu.orders > us.orders")
    assert hurt(workspace, "eu.orders") == ["us.orders"]
    with pytest.raises(RefusedError, match=r"could be db://dw/eu\.orders and db://dw/us\.orders"):
        hurt(workspace, "orders")


def test_a_column_is_followed_through_stars_and_whole_through_what_is_not_sql(workspace):
    find(workspace, "a#amount > b#total", "a#id > names#id", "b#* > c#*", "lookup > b")
    define(workspace, "job", "export", command="true", inputs="db://dw/c", outputs="c.csv")
    find(workspace, "c#id > [Ids]#Id", source="workbook")

    found = tracing.impact(workspace, "a", column="AMOUNT")
    assert found.columns == ["db://dw/b.total", "db://dw/c.total"]
    assert hurt(workspace, "a", column="amount") == ["c.csv", "b", "c", "export"]
    assert tracing.impact(workspace, "lookup", column="key").may_change == 5
    assert hurt(workspace, "a", column="id") == ["names"]
    assert hurt(workspace, "a", column="unused") == hurt(workspace, "lookup", column="key") == []
    above, _ = tracing.lineage(workspace, Question("c", up=True, column="total"))
    assert [(edge.start, edge.end) for edge in above.edges] == [
        ("db://dw/b.total", "db://dw/c.total"),
        ("db://dw/a.amount", "db://dw/b.total"),
    ]


def test_impact_lists_a_job_without_an_owner_and_warns_of_what_a_column_may_filter(project):
    workspace = Workspace(project.root, project.root)
    workspace.create()
    find(workspace, "a#x > b#x", "b > [Sales]")
    assert ["(none)", "job", "Sales"] in map(
        str.split, project.sched("impact", "a").stdout.splitlines()
    )
    said = project.sched("impact", "a", "--column", "kind").stdout
    assert "filters or joins, 2 more may change" in said


def test_a_misspelt_column_does_not_pass_for_one_that_hurts_nobody(workspace):
    find(workspace, "a#amount > b#total")
    with pytest.raises(RefusedError, match='Did you mean "amount"'):
        hurt(workspace, "a", column="amuont")
    find(workspace, schemas={"db://dw/a": [SchemaField("amount"), SchemaField("note")]})
    assert hurt(workspace, "a", column="note") == []
    with pytest.raises(RefusedError, match="It has amount and note"):
        hurt(workspace, "a", column="zzz")


def test_the_past_has_the_edges_that_held_then_and_forgetting_takes_them_too(workspace):
    def day(number):
        return datetime.fromtimestamp(number * DAY_S, UTC)

    find(workspace, "a#x > b#x", at=10 * DAY_S)
    find(workspace, "b#x > c#x", at=20 * DAY_S)
    find(workspace, "a > [Old]", source="workbook", origin="Old", at=5 * DAY_S, is_whole=True)
    find(workspace, "z > [Old]", source="workbook", origin="Old", is_whole=True)
    assert hurt(workspace, "a", at=day(15)) == ["b", "Old"]
    assert tracing.impact(workspace, "a", day(15), "x").columns == ["db://dw/b.x"]
    assert hurt(workspace, "a") == ["b", "c"]

    assert [(o.source, o.edges) for o in findings.origins(workspace)] == [
        ("query log", 2),
        ("workbook", 1),
    ]
    findings.forget(workspace, "workbook", "Old")
    assert hurt(workspace, "a", at=day(15)) == ["b"]
    whole, _ = tracing.lineage(workspace, Question())
    assert [node.name for node in whole.nodes] == ["db://dw/a", "db://dw/b", "db://dw/c"]


def test_a_table_may_go_by_its_last_part_also_when_a_version_is_asked_for(workspace):
    define(workspace, "job", "load", command="true", outputs="db://dw/t1")
    with pytest.raises(RefusedError, match="db://dw/t1 has no version yet"):
        tracing.lineage(workspace, Question("t1", version=0))
    find(workspace, "t1 > t2")
    with pytest.raises(RefusedError, match="db://dw/t2 is known only from imports"):
        tracing.lineage(workspace, Question("t2", version=0))


@pytest.mark.both_stores
def test_a_version_is_traced_to_its_runs_and_the_versions_of_its_sources(project):
    copy = {"command": 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"', "inputs": "in/{shop}"}
    gather = {"command": "cat shops/* > all", "inputs": "shops/{shop}", "outputs": "all"}
    project.write("in/a", "1")
    project.write("in/b", "1")
    jobs = {"copy": copy | {"outputs": "shops/{shop}"}, "gather": gather, "end": step("all", "end")}
    project.define(jobs)
    project.sched("run")
    project.write("in/b", "2")
    project.sched("run")

    def sources(version):
        traced = project.json("lineage", "end", "--version", version)
        made = {edge["to"] for edge in traced["edges"]}
        return sorted(node["name"] for node in traced["nodes"] if node["name"] not in made)

    first = sources(1)
    assert [name.partition(" ")[0] for name in first] == ["in/{shop}[shop=a]", "in/{shop}[shop=b]"]
    assert sources("latest") == [first[0], "in/{shop}[shop=b] version 3"]
    assert "[run 4 of end]" in project.sched("lineage", "end", "--version", 1).stdout
    assert "no version 9" in project.sched("lineage", "end", "--version", 9, code=2).stderr


def test_a_table_that_is_declared_under_two_spellings_is_one_node(workspace):
    define(workspace, "connection", "dw", dialect="PostgreSQL")
    define(workspace, "job", "load", command="true", inputs="raw.csv", outputs="db://dw/orders")
    define(workspace, "job", "mail", command="true", inputs="db://dw/public.orders")
    define(workspace, "dataset", "db://dw/public.orders", owner="sales")
    find(workspace, "public.orders#x > report#y")

    whole, _ = tracing.lineage(workspace, Question())
    assert {node.name: node.owner for node in whole.nodes}["db://dw/orders"] == "sales"
    assert sorted((edge.start, edge.end, edge.role) for edge in whole.edges) == [
        ("db://dw/orders", "db://dw/report", "feeds"),
        ("db://dw/orders", "mail", "input"),
        ("load", "db://dw/orders", "output"),
        ("raw.csv", "load", "input"),
    ]
    for spelling in ("db://dw/orders", "db://dw/public.orders"):
        assert hurt(workspace, spelling) == ["report", "mail"]
        assert tracing.impact(workspace, spelling, column="x").columns == ["db://dw/report.y"]
        assert imported.find(workspace, spelling).name == spelling
        drawn = pictures.layout(workspace, pictures.View(spelling, 1), None)
        assert drawn.nodes[drawn.centre].name == "db://dw/orders"


def test_partitions_under_two_spellings_feed_what_reads_the_whole_under_either(workspace):
    define(workspace, "connection", "dw", dialect="postgres")
    written, read = "db://dw/public.orders/day={date}", "db://dw/orders/day={date}"
    define(workspace, "job", "load", command="true", cron="@daily", outputs=written)
    define(workspace, "job", "mail", command="true", inputs=read)
    find(workspace, "orders#x > report#y")
    for spelling in (written, read):
        assert tracing.impact(workspace, spelling, column="x").columns[-1] == "db://dw/report.y"
