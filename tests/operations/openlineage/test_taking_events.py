"""What events add to the graph, in whatever order they come."""

import gzip
import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.cli import import_files
from scheduler.core import names
from scheduler.core.definitions import job_name
from scheduler.core.errors import RefusedError
from scheduler.core.partitions import template_of
from scheduler.lineage.openlineage import naming
from scheduler.operations.lineage import findings, tracing
from scheduler.operations.openlineage import receiving
from scheduler.store import findings as stored
from scheduler.store import schemas
from tests.operations.openlineage.stories import dataset, event, when, whole_run


def links(receiver):
    with receiver.workspace.store.read() as connection:
        found = stored.links(connection)
    return sorted((link.start.name, link.end.name, link.since, link.until or 0) for link in found)


@pytest.mark.both_stores
def test_edges_follow_the_latest_completed_run_and_keep_their_past(receiver):
    receiver.take(*whole_run("1", 0, ["a"], ["out"]))
    receiver.take(event("START", "2", 10, ["b"]))
    assert receiver.edges() == ["a > etl", "b > etl", "etl > out"]
    receiver.take(event("COMPLETE", "2", 11, writes=["out"]))
    assert receiver.edges() == ["b > etl", "etl > out"]
    assert receiver.edges(at=when(5)) == ["a > etl", "etl > out"]
    assert receiver.edges(at=when(-5)) == []


def test_a_run_that_fails_or_names_no_data_ends_no_edge(receiver):
    receiver.take(*whole_run("1", 0, ["a", "b"], ["out"]))
    receiver.take(*whole_run("2", 10, ["a"], [], "FAIL"), *whole_run("3", 20, [], []))
    receiver.take(event("COMPLETE", "4", 30, writes=["out"]))
    assert receiver.edges() == ["a > etl", "b > etl", "etl > out"]


def test_any_order_and_any_repeat_of_events_gives_the_same_history(receiver):
    story = [*whole_run("1", 0, ["a", "b"], ["out"]), *whole_run("2", 10, ["b", "c"], ["out"])]
    receiver.take(*story)
    expected = links(receiver)
    assert len(expected) == 4
    for order in permutations(story):
        findings.forget(receiver.workspace, "openlineage", None)
        receiver.take(*order)
        assert links(receiver) == expected, [(e["run"]["runId"], e["eventType"]) for e in order]
    before = receiver.workspace.store.counters().last_event
    receiver.take(*story)
    assert receiver.workspace.store.counters().last_event == before


def test_schemas_columns_and_owners_are_taken_and_unknown_facets_passed_over(receiver):
    nested = [{"name": "id", "type": "int"}, {"name": "to", "fields": [{"name": "city"}]}]
    source = {"namespace": "s3://b", "name": "raw", "field": "key"}
    out = dataset(
        "out",
        schema={"fields": nested},
        columnLineage={"fields": {"id": {"inputFields": [source]}}},
        ownership={"owners": [{"name": "team:finance"}]},
        acme={"anything": [1, None]},
    )
    owned = {"ownership": {"owners": [{"name": "mira"}]}}
    receiver.take(event("COMPLETE", "1", 0, ["raw"], [out], of_job=owned))
    narrow = dataset("out", schema={"fields": [{"name": "ID", "type": "integer"}]})
    receiver.take(event("COMPLETE", "2", 1, [narrow], job="report"))

    found = tracing.impact(receiver.workspace, "s3://b/raw", column="key")
    assert "s3://b/out" in found.datasets
    assert tracing.impact(receiver.workspace, "s3://b/raw").owners == ["mira", "team:finance"]
    with receiver.workspace.store.read() as connection:
        written = schemas.history(connection, "s3://b/out")[0].fields
        assert [field.path for field in written] == ["id", "to", "to.city"]


def test_a_partition_is_drawn_as_its_declared_dataset(receiver):
    receiver.reader_of("s3://b/t/{date}/")
    for day in "12":
        assert receiver.take(*whole_run(day, int(day), [], [f"t/2024-01-0{day}/part-0"]))
    assert receiver.edges() == ["etl > t/{date}/", "t/{date}/ > reader"]


def test_sql_gives_column_lineage_to_an_output_that_has_none(receiver):
    read, written = (("postgres://db:5432", f"shop.public.{name}") for name in ("orders", "sums"))
    sql = {"query": "INSERT INTO sums (total) SELECT sum(price) FROM public.orders"}
    receiver.take(event("COMPLETE", "1", 0, [read], [written], of_job={"sql": sql}))
    found = tracing.impact(receiver.workspace, "/".join(read), column="price")
    assert [column.endswith("total") for column in found.columns] == [True]


def test_job_and_dataset_events_need_no_run(receiver):
    described = event(None, "", 0, ["a"], ["view"]) | {"run": None}
    lineage = {"fields": {"x": {"inputFields": [dataset("view") | {"field": "y"}]}}}
    alone = {"eventTime": "2024-03-01T10:00:00.123456789Z"}
    receiver.take(described, alone | {"dataset": dataset("copy", columnLineage=lineage)})
    assert receiver.edges() == ["a > etl", "etl > view", "view > copy"]


def test_the_actions_of_a_spark_application_are_one_job(receiver):
    def action(run, minute, app_run, reads, writes):
        of_job = {"jobType": {"integration": "SPARK", "jobType": "SQL_JOB"}}
        parent = {"run": {"runId": app_run}, "job": {"namespace": "ns", "name": "app"}}
        how = {"job": f"app.insert.{run}", "of_job": of_job, "parent": parent}
        return whole_run(run, minute, reads, writes, **how)

    table = {"identifiers": [{"namespace": "hive://meta", "name": "db.t", "type": "TABLE"}]}
    first, second = whole_run("a", 0, [], [], job="app"), whole_run("b", 10, [], [], job="app")
    receiver.take(first[0], *action("1", 0, "a", ["old"], ["x"]))
    receiver.take(*action("2", 0, "a", ["y"], [dataset("t", symlinks=table)]), first[1])
    assert receiver.edges() == [
        *("app > hive://meta/db.t", "app > t", "app > x", "old > app", "y > app")
    ]
    receiver.take(second[0], *action("3", 10, "b", ["new"], ["x"]), second[1])
    receiver.take(*action("4", 10, "b", ["y"], []))
    assert receiver.edges() == ["app > x", "new > app", "y > app"]
    assert len(links(receiver)) == 6


def test_airflow_tasks_are_linked_in_their_order_and_their_dag_is_no_node(receiver):
    task = {"task_id": "g.b", "upstream_task_ids": "['a']", "downstream_task_ids": ["c"]}
    dag = {
        "jobType": {"integration": "AIRFLOW", "jobType": "DAG"},
        "airflow": {"tasks": {"c": {"downstream_task_ids": ["d"]}}},
    }
    receiver.take(event("START", "1", 0, job="dag", of_job=dag))
    receiver.take(event("START", "2", 0, job="dag.g.b", airflow={"task": task}))
    assert receiver.edges() == ["dag.a > dag.g.b", "dag.c > dag.d", "dag.g.b > dag.c"]
    found, _ = tracing.lineage(receiver.workspace, tracing.Question(None))
    assert len(found.nodes) == 4


@pytest.mark.parametrize(
    ("namespace", "name", "expected"),
    [
        ("file", "/ws/data/a.csv", "data/a.csv"),
        ("file://", "/elsewhere/a", "/elsewhere/a"),
        ("file", "file:///ws/a", "a"),
        ("file://nas", "/ws/a", "remote-file://nas/ws/a"),
        ("s3a://bucket", "/a/{b}*", "s3://bucket/a/{{b}}{*}"),
        ("s3://bucket", "/", "s3://bucket"),
        (
            "postgres://me:p@s/s@db:5432?password=x",
            "shop.public.t",
            "postgres://db:5432/shop.public.t",
        ),
        ("jdbc:sqlserver://db:1433;password=x", "dbo.t", "sqlserver://db:1433/dbo.t"),
        ("abfss://box@acme.dfs.core.windows.net", "/a", "abfss://box@acme.dfs.core.windows.net/a"),
        ("bigquery", "project.sales.t", "bigquery://project/sales.t"),
        ("arn:aws:glue:eu-west-1:12", "table/db/t", "glue://12.eu-west-1/db.t"),
        ("kafka", "orders", "kafka://orders"),
        ("my space", "a\nb", "openlineage://my space/a\\nb"),
    ],
)
def test_names_follow_the_spec(namespace, name, expected):
    assert naming.dataset_name(namespace, name, "/ws") == expected


PIECES = st.sampled_from([*"/:@{}*?. \0\n", "file", "://", "s3", "kafka", "{date}", "é" * 3000])
ODD = st.lists(PIECES | st.text(max_size=2), max_size=6).map("".join)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(ODD, ODD)
def test_no_name_is_too_odd_to_take(namespace, name):
    text = naming.dataset_name(namespace, name, "/ws")
    assert not names.parse(text, "/ws").has_wildcard
    assert not template_of(text)
    assert job_name(naming.job_name(f"a{namespace}", name))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"job": None}, 'no "job"'),
        ({"run": None}, 'no "run"'),
        ({"run": {}}, "runId"),
        ({"eventTime": "yesterday"}, 'eventTime "yesterday"'),
        ({"eventType": "DONE"}, "eventType"),
        ({"outputs": [{"name": "x"}]}, r"namespace.*outputs\[0\]"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause_and_so_is_its_array(receiver, change, cause):
    good = event("COMPLETE", "1", 0, ["a"])
    with pytest.raises(RefusedError, match=cause):
        receiver.take([good, good | change])
    assert receiver.edges() == []


def test_files_of_every_form_are_imported_and_a_bad_line_is_reported(receiver):
    one, two, three, four, five = (event("COMPLETE", n, 0, [n], job=n) for n in "12345")
    folder = receiver.root / "events"
    folder.mkdir()
    (folder / "a.json").write_text(json.dumps(one, indent=2), encoding="utf-8-sig")
    (folder / "b.gz").write_bytes(gzip.compress(json.dumps([two, {}, three], indent=1).encode()))
    (folder / "c").write_text(f'{{"cut\n{json.dumps(four)}\n\n{"[" * 10**5}\n{json.dumps(five)}')
    (folder / "d.gz").write_bytes(gzip.compress(json.dumps(one).encode())[:-20])

    sources = import_files.inputs(receiver.root, ["events"], [""])
    taken = receiving.import_events(receiver.workspace, sources)
    assert (taken.events, taken.runs, taken.edges) == (5, 5, 5)
    assert [(Path(each.file).name, each.line) for each in taken.problems] == [
        *(("b.gz", 24), ("c", 1), ("c", 4), ("d.gz", 0))
    ]
    again = receiving.import_events(receiver.workspace, sources)
    assert (again.runs, again.edges) == (0, 0)


@pytest.mark.parametrize("dump", [json.dumps, lambda all_: "\n".join(map(json.dumps, all_))])
def test_a_file_may_be_far_larger_than_an_event_may(receiver, monkeypatch, dump):
    monkeypatch.setattr(receiving, "MAX_EVENT_BYTES", 1000)
    events = [event("COMPLETE", f"é{n}", n, ["a"]) for n in range(30)]
    text = dump([*events, event("START", "big", 0, ["x" * 5000])])
    taken = receiver.import_(text)
    assert (taken.runs, taken.problem_count) == (30, 1)
