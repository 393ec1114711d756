"""Plans that real PySpark has made. Those in spark_plans/ are from make_spark_plans.py."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from scheduler.lineage.spark import plans
from scheduler.operations.lineage.findings import Added
from scheduler.operations.lineage.plans_and_workbooks import import_spark_plans
from tests.lineage.importing import Imports, inputs

HERE = Path(__file__).parent
KEPT = HERE / "spark_plans"

_TOTAL = "orders:amount>total, orders:unit price>total"
#: What each reads, what it writes, and its columns, without the "dw." of tables.
EXPECTED = {
    "insert": ("orders people", "totals", f"{_TOTAL}, people:name>person"),
    "insert_hive": ("orders", "daily", "orders:amount>total, orders:day>day"),
    "insert_static": ("orders", "daily", "orders:amount>total"),
    "ctas": ("orders people", "made", f"{_TOTAL}, people:name>name"),
    "ctas_hive": ("people", "made", "people:home>city"),
    "create_view": ("people", "named", "people:name>who"),
    "cte": ("orders", "totals", "orders:amount>total, orders:id>person"),
    "subqueries": ("orders people wide", "totals", "orders:amount>total, people:name>person"),
    "union": (
        *("orders people", "totals"),
        "orders:amount>total, orders:tags>person, people:id>total, people:name>person",
    ),
    "rollup": ("orders", "totals", "orders:amount>total, orders:day>person"),
    "multi_insert": ("orders", "daily totals", f"{_TOTAL}, orders:day>day, orders:day>person"),
    "directory": ("orders", "/lake/out", "orders:id>id"),
    "directory_hive": ("orders", "/lake/out", "orders:id>id"),
    "path": ("/lake/raw", "totals", "/lake/raw:k>person, /lake/raw:v>total"),
    "adaptive": ("/lake/raw orders", "", "/lake/raw:k>k"),
    "cached": ("totals", "", "totals:total>total"),
    "jdbc": ("sales.stock", "", "sales.stock:count>count, sales.stock:item>item"),
    "jdbc_query": ("sales.stock", "", "sales.stock:*>count, sales.stock:*>item"),
    "shown.extended": ("orders people", "", f"{_TOTAL}, people:name>name"),
    "view.extended": (
        *("large orders", "totals"),
        "large:id>person, large:paid>total, orders:amount>total, orders:id>person",
    ),
    "view.formatted": ("orders", "totals", ""),
    "v2_append.extended": (
        *("shop.sales.stock", "shop.sales.sold"),
        "shop.sales.stock:count>worth, shop.sales.stock:item>thing",
    ),
    "v2_overwrite.extended": ("orders", "shop.sales.sold", "orders:amount>worth, orders:id>thing"),
    "v2_ctas.extended": ("shop.sales.stock", "shop.sales.made", "shop.sales.stock:item>i"),
    "v2_replace.extended": ("orders", "shop.sales.sold", "orders:id>id"),
}
REPORTED = {
    "error": "could not plan",
    "long_path.extended": "cuts off the paths",
    "many_paths": "cuts off the paths",
    "v2_append.formatted": "Use EXPLAIN EXTENDED",
}


def kept(name):
    return (KEPT / f"{name}.txt").read_text()


def read(text):
    return plans.read_plans(*inputs({"plan.txt": text}))


def summary(usage):
    def short(place):
        return place.name.removeprefix("dw.").removeprefix("file:")

    columns = {f"{short(start.place)}:{start.name}>{end.name}" for start, end in usage.columns}
    return set(map(short, usage.inputs)), set(map(short, usage.outputs)), columns


def check(path):
    name, mode = path.stem.split(".")
    usage = read(path.read_text())
    if error := REPORTED.get(path.stem) or REPORTED.get(name):
        assert error in usage.problems[0].error, path.name
    elif expected := EXPECTED.get(path.stem) or EXPECTED.get(name):
        reads, writes, columns = expected
        columns = set(columns.split(", ")) if mode == "extended" else set()
        assert summary(usage) == (set(reads.split()), set(writes.split()), columns), path.name
        assert usage.problems == [], path.name


@pytest.mark.parametrize("path", sorted(KEPT.iterdir()), ids=lambda path: path.stem)
def test_a_plan_gives_its_tables_and_columns_or_says_what_it_lacks(path):
    check(path)


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("version", ["3.5.3", "4.0.1"])
def test_plans_fresh_from_pyspark_give_the_same(tmp_path, version):
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Spark needs Java 17")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", f"pyspark=={version}"], check=True)
    make = [python, HERE / "make_spark_plans.py", tmp_path / "plans"]
    subprocess.run(make, check=True, env=os.environ | {"PYSPARK_PYTHON": str(python)})
    made = sorted((tmp_path / "plans").iterdir())
    assert len(made) > len(EXPECTED)
    for path in made:
        check(path)


def in_borders(text):
    lines = text.splitlines()
    width = max(map(len, lines))
    border = f"+{'-' * (width + 2)}+"
    return "\n".join([border, "| plan |", border, *(f"| {s:{width}} |" for s in lines), border])


@pytest.mark.parametrize("name", ["insert.extended", "adaptive.extended", "subqueries.formatted"])
@pytest.mark.parametrize(
    "pasted",
    [
        in_borders,
        lambda text: f"+------+\n| plan |\n+------+\n| {text} |\n+------+\n1 row selected (2 s)",
        lambda text: f"spark-sql> EXPLAIN …;\n{text}\nTime taken: 0.2 seconds, Fetched 1 row(s)",
        lambda text: textwrap.indent(text, "    "),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_a_plan_reads_the_same_however_it_was_pasted(name, pasted):
    assert read(pasted(kept(name))) == read(kept(name)) != read(kept("cte.extended"))


def test_several_plans_in_a_file_add_up_though_their_ids_repeat():
    names = ("cte.extended", "ctas.formatted", "adaptive.formatted", "create_view.extended")
    together = summary(read("\n".join(map(kept, names))))
    apart = zip(*(summary(read(kept(name))) for name in names), strict=True)
    assert together == tuple(set().union(*parts) for parts in apart)


def test_what_is_cut_off_is_not_guessed():
    assert read(kept("long_path.extended")).inputs == set()
    assert summary(read(kept("many_paths.formatted")))[0] == {"/lake/raw"}
    wide = read(kept("wide.extended"))
    assert summary(wide)[2] == {"wide:*>*", *(f"wide:c{n}>c{n}" for n in range(25))}
    assert "maxToStringFields" in wide.notes[0]
    shown = read("|== Physical Plan ==\\nFileScan parquet dw.ord...|")
    assert (shown.inputs, "cut off" in shown.problems[0].error) == (set(), True)
    assert read("== Physical Plan ==\nFileScan orc dw.a[x#1] ReadSchema: struct<...").problems == []


def test_a_column_named_like_an_error_is_a_column():
    usage = read(kept("adaptive.extended").replace("k#", "AnalysisException#"))
    assert (len(usage.inputs), usage.problems) == (2, [])


def test_tables_of_iceberg_and_delta_are_named():
    iceberg = """== Physical Plan ==
AppendData org.apache.Strategy$$Lambda@1, IcebergWrite(table=lake.db.b, format=PARQUET)
+- *(1) Project [x#1]
   +- BatchScan lake.db.a[x#1] lake.db.a (branch=null) [filters=, groupedBy=] RuntimeFilters: []"""
    assert summary(read(iceberg)) == ({"lake.db.a"}, {"lake.db.b"}, set())
    delta = """== Analyzed Logical Plan ==
AppendData RelationV2[y#2] spark_catalog.delta.`s3a://b/gold` delta.`s3a://b/gold`, false
+- Project [x#1 AS y#3]
   +- Relation spark_catalog.db.a[x#1] parquet"""
    assert summary(read(delta)) == ({"db.a"}, {"s3a://b/gold"}, {"db.a:x>y"})


def test_a_plan_thousands_of_operators_deep_is_read():
    steps = [f"{'   ' * (n - 1)}+- Project [(x#{n + 1} + 1) AS x#{n}]" for n in range(1, 1500)]
    last = f"{'   ' * 1499}+- Relation dw.a[x#1500] parquet"
    text = "\n".join(["== Analyzed Logical Plan ==", "x: int", "Project [x#1]", *steps, last])
    assert summary(read(text))[2] == {"a:x>x"}


def test_a_plan_is_a_job_that_the_next_import_replaces(project):
    imports = Imports(project.root)
    project.write("plans/revenue.txt", kept("insert.extended"))
    done = project.sched("import", "spark-plan", "plans", "--connection", "dw", "--owner", "fin")
    assert "revenue  db://dw/dw.orders and db://dw/dw.people  db://dw/dw.totals" in done.stdout
    impact = project.json("impact", "db://dw/dw.people", "--column", "name")
    assert (impact["datasets"], impact["jobs"]) == (["db://dw/dw.totals"], ["revenue"])
    assert imports.owners() == {"revenue": "fin"}

    def again(text):
        return import_spark_plans(imports.workspace, inputs({"revenue.txt": text}), "dw")

    assert again(kept("insert.extended")).added == Added(0, 0)
    again(kept("create_view.extended"))
    assert imports.edges() == {"dw.people > revenue", "revenue > dw.named"}
    for broken in ("no plan", kept("long_path.extended")):
        assert again(broken).problem_count == 1
        assert imports.edges() == {"dw.people > revenue", "revenue > dw.named"}


def test_without_a_connection_tables_go_to_the_only_spark_one_or_keep_a_uri(tmp_path):
    imports = Imports(tmp_path)
    files = inputs({"a.txt": kept("ctas_hive.extended") + kept("jdbc.extended")})
    report = import_spark_plans(imports.workspace, files)
    assert report.jobs[0].inputs == ["jdbc://spark/sales.stock", "spark://catalog/dw.people"]
    assert "--alias spark://catalog" in report.notes[1]
    imports.connect("lake", dialect="hive")
    report = import_spark_plans(imports.workspace, files, jdbc_connection="dw")
    assert report.jobs[0].inputs == ["db://dw/sales.stock", "db://lake/dw.people"]


def test_text_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(plans, "MAX_CHARS", 100)
    report = import_spark_plans(Imports(tmp_path).workspace, inputs({"a": kept("cte.extended")}))
    assert "over the limit" in report.problems[0].error
