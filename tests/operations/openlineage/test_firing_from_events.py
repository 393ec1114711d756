"""Which events start jobs, and for which partitions."""

import gzip
import json
from uuid import uuid4

import pytest
from openlineage.client import OpenLineageClient, event_v2
from openlineage.client.facet_v2 import schema_dataset

from scheduler.lineage.openlineage.events import MAX_EVENT_BYTES
from scheduler.lineage.openlineage.identity import PRODUCER
from scheduler.store import history
from tests.operations.openlineage.stories import dataset, event, when, whole_run
from tests.served import Served

DAY = {"nominalStartTime": "2024-02-01T00:00:00Z", "nominalEndTime": "2024-02-02T00:00:00Z"}


def test_only_a_live_complete_from_another_tool_fires_and_only_once(receiver):
    receiver.reader_of("s3://b/out/")
    filed = json.dumps(whole_run("1", 0, [], ["out"]))
    assert not receiver.import_(filed).notified
    assert not receiver.take(*whole_run("2", 1, [], ["out"], "FAIL"))
    assert not receiver.take(event("COMPLETE", "3", 2, [], ["out"]) | {"producer": PRODUCER})
    assert receiver.take(*whole_run("4", 3, [], ["out/part-0"]) * 2) == ["s3://b/out/"]
    late_start = [event("COMPLETE", "5", 5), event("START", "5", 4, [], ["out"])]
    assert receiver.take(*late_start * 2) == ["s3://b/out/"]


@pytest.mark.parametrize(
    ("settings", "namespace", "name", "table"),
    [
        ({"url": "postgresql://me@DB/shop"}, "postgres://db:5432", "shop.public.t", "t"),
        ({"url": "postgresql://db:6543/shop"}, "postgres://db:6543", "shop.sales.t", "sales.t"),
        ({"url": "postgresql://db/shop"}, "postgres://db:5432", "other.sales.t", None),
        ({"url": "postgresql://db/shop"}, "postgres://db:6543", "shop.sales.t", None),
        ({"url": "mysql://db/shop"}, "mysql://db:3306", "shop.t", "t"),
        ({"url": "snowflake://me@org-acct/dw"}, "snowflake://org-acct", "DW.SALES.T", "sales.t"),
        ({"url": "bigquery://acme"}, "bigquery", "acme.sales.t", "sales.t"),
        ({"aliases": ["hive://metastore"]}, "hive://metastore:9083", "sales.t", "sales.t"),
        ({"aliases": ["postgres://db:5432"]}, "postgres://db:5432", "shop.sales.t", "sales.t"),
        ({"aliases": ["postgres://db:5432"]}, "postgres://db", "shop.sales.t", "sales.t"),
        ({"aliases": ["postgres://db:6543"]}, "postgres://db", "shop.sales.t", None),
        ({"aliases": ["postgres://db/shop"]}, "postgres://db:5432", "shop.sales.t", "sales.t"),
        ({"aliases": ["postgres://db/shop"]}, "postgres://db:5432", "other.sales.t", None),
    ],
)
def test_a_table_is_known_by_its_connection(receiver, settings, namespace, name, table):
    receiver.define("connection", "dw", **settings)
    receiver.reader_of(f"db://dw/{table or 'sales.t'}")
    told = receiver.take(event("COMPLETE", "1", 0, [], [(namespace, name)]))
    assert told == ([f"db://dw/{table}"] if table else [])
    assert (f"etl > db://dw/{table}" in receiver.edges()) == bool(table)


def subset(name, condition):
    return dataset(("lake://x", name)) | {
        "outputFacets": {"subset": {"outputCondition": condition}}
    }


def partitions(*dimensions):
    return subset("t", {"type": "partition", "partitions": [{"dimensions": d} for d in dimensions]})


def compared(how, value):
    sides = {"left": {"type": "field", "field": "dt"}, "right": {"type": "literal", "value": value}}
    return subset("t", {"type": "compare", "comparison": how, **sides})


@pytest.mark.parametrize(
    ("keys", "output", "nominal", "expected"),
    [
        ("{date}", ("lake://x", "t/2024-01-05"), DAY, ["2024-01-05"]),
        ("{date}", ("lake://x", "t"), DAY, ["2024-02-01"]),
        ("{month}", ("lake://x", "t"), DAY, ["2024-02"]),
        ("{hour}", ("lake://x", "t"), DAY, []),
        ("{date}", ("lake://x", "t"), None, []),
        ("{date}/{region}", ("lake://x", "t"), DAY, []),
        ("{date}/{region}", partitions({"region": "eu"}), DAY, ["2024-02-01/region=eu"]),
        (
            "{date}",
            partitions({"dt": "20240105"}, {"dt": "2024-01-06"}),
            DAY,
            ["2024-01-05", "2024-01-06"],
        ),
        ("{date}", partitions({"year": 2024, "month": 1, "day": 5}), None, ["2024-01-05"]),
        ("{date}", partitions({"a": "2024-01-05", "b": "2024-01-06"}), DAY, []),
        ("{date}", compared("EQUAL", "2024-01-05"), DAY, ["2024-01-05"]),
        ("{date}", compared("GREATER_THAN", "2024-01-05"), DAY, []),
        (
            "{date}",
            subset("t", {"type": "location", "locations": ["lake://x/t/2024-01-05"]}),
            DAY,
            ["2024-01-05"],
        ),
    ],
)
def test_a_partition_fires_where_the_event_leaves_no_doubt(
    receiver, keys, output, nominal, expected
):
    receiver.reader_of(f"lake://x/t/{keys}", timezone="UTC")
    told = receiver.take(event("COMPLETE", "1", 0, [], [output], nominalTime=nominal))
    assert told == [f"lake://x/t/{keys} {each}" for each in expected]
    with receiver.workspace.store.read() as connection:
        assert bool(history.events(connection, kinds=["external.unclear"])) == (not expected)


def test_a_nominal_day_is_read_on_the_clock_of_its_reader(receiver):
    receiver.reader_of("lake://x/t/{date}", timezone="Asia/Seoul")
    day = {"nominalStartTime": "2024-02-01T15:00:00Z", "nominalEndTime": "2024-02-02T15:00:00Z"}
    told = receiver.take(event("COMPLETE", "1", 0, [], [("lake://x", "t")], nominalTime=day))
    assert told == ["lake://x/t/{date} 2024-02-02"]


def client_of(served, **how):
    auth = {"type": "api_key", "apiKey": served.token("reporter")}
    return OpenLineageClient(
        config={"transport": {"type": "http", "url": served.url, "auth": auth, **how}}
    )


def completion(topic):
    schema = schema_dataset.SchemaDatasetFacet([schema_dataset.SchemaDatasetFacetFields("id")])
    return event_v2.RunEvent(
        eventType=event_v2.RunState.COMPLETE,
        eventTime=when(0).isoformat(),
        run=event_v2.Run(str(uuid4())),
        job=event_v2.Job("flink", f"feed {topic}"),
        outputs=[event_v2.OutputDataset("kafka://broker:9092", topic, {"schema": schema})],
    )


def test_the_real_client_starts_a_job_once_also_across_a_restart(project):
    project.write("old.jsonl", json.dumps(event("COMPLETE", "1", 0, ["a"], ["b"])))
    project.define(
        {
            "orders": {"command": "true", "inputs": "kafka://broker:9092/orders"},
            "gather": {
                "command": "sched import openlineage old.jsonl",
                "inputs": "kafka://broker:9092/last",
            },
        }
    )
    served, first = Served(project), completion("orders")
    client_of(served).emit(first)
    served.until_states(orders="ok")
    served.stop()
    served.start_again()
    client_of(served, compression="gzip").emit(first)
    client_of(served, compression="gzip").emit(completion("last"))
    served.until_states(gather="ok")
    assert sorted(run["job"] for run in served.get("runs")) == ["gather", "orders"]
    assert served.get("impact", dataset="flink/feed orders")["jobs"] == ["orders"]
    assert served.get("impact", dataset="s3://b/a")["jobs"] == ["ns/etl"]

    packed = {"Content-Encoding": "gzip"}
    assert (
        served.send(
            "POST", "lineage", gzip.compress(b" " * (MAX_EVENT_BYTES + 1), 1), **packed
        ).status
        == 413
    )
    assert "not gzip" in served.send("POST", "lineage", b"{}", **packed).json["error"]
    assert served.send("POST", "lineage", b"{}", **{"Content-Encoding": "br"}).status == 415
    assert "eventTime" in served.post("lineage", 400)["error"]
    assert served.post("import/openlineage", files={"a": "{}"})["problem_count"] == 1
